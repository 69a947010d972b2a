import { mean } from "simple-statistics";
import { meanInterval } from "../analysis/intervals.ts";
import { clamp } from "../kernel/shares.ts";

/** A number with its 95% interval. What could not be measured is `null`. */
export interface Measure {
  estimate: number | null;
  low: number | null;
  high: number | null;
  /** How many of the agents' answers it rests on. */
  answers: number;
}

/** Observations in one cluster are not independent: they come from one pair of agents, or one player. */
export interface Observation {
  cluster: number;
  value: number;
}

export const exactly = (estimate: number | null, answers: number): Measure => ({
  estimate,
  low: null,
  high: null,
  answers,
});

export const UNMEASURED = exactly(null, 0);

/** The mean of the clusters' means, with Student's interval cut to what is possible. */
export function overClusters(observations: Observation[], { answersEach = 1, least = 0 } = {}): Measure {
  const clusters = [...Map.groupBy(observations, ({ cluster }) => cluster).values()];
  const { estimate, low, high } = meanInterval(clusters.map((each) => mean(each.map(({ value }) => value))));
  return {
    estimate,
    low: low === null ? null : clamp(low, least),
    high: high === null ? null : clamp(high, least),
    answers: answersEach * observations.length,
  };
}

export function pooled(distributions: number[][]): number[] {
  return distributions[0]!.map((_, option) => mean(distributions.map((each) => each[option]!)));
}
