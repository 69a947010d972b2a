import { mean, standardDeviation } from "simple-statistics";
import type { Metric } from "../../kernel/metric.ts";
import { assortativity } from "../../kernel/network-measures.ts";
import type { World } from "../../kernel/world.ts";
import { attitude } from "./events.ts";
import { NEUTRAL, SCALE_MAX, shiftBetween, wholePoint, type Shift } from "./scale.ts";
import type { State } from "./state.ts";

function metric(name: string, title: string, unit: string, description: string, partOf?: string): Metric {
  return { id: `opinion.${name}`, title, unit, description, partOf };
}

const shift = (name: Shift, title: string, meaning: string) =>
  metric(name, title, "share", `Share of agents whose rounded view ${meaning}.`, "opinion.shift");

const shifts: Record<Shift, Metric> = {
  morePolarized: shift(
    "morePolarized",
    "More polarized",
    "is further from 5 than at the baseline, and has not flipped",
  ),
  moreModerate: shift(
    "moreModerate",
    "More moderate",
    "is closer to 5 than at the baseline, and has not flipped",
  ),
  flipped: shift("flipped", "Flipped", "is on the other side of 5 than at the baseline"),
  unchanged: shift("unchanged", "Unchanged", "equals their rounded baseline"),
};

const points = Array.from({ length: SCALE_MAX + 1 }, (_, point) =>
  metric(
    `at${point}`,
    `View ${point}`,
    "share",
    `Share of agents whose view rounds to ${point}.`,
    "opinion.distribution",
  ),
);

const extremity = metric("extremity", "Extremity", "points", "Mean distance of views from the neutral 5.");
const spread = metric("spread", "Spread of views", "points", "Standard deviation of views.");
const meanView = metric("mean", "Mean view", "points", "Mean of views, from 0 to 10.");
const drift = metric(
  "baselineDrift",
  "Drift before the baseline",
  "points",
  "Mean distance between the assigned view and the baseline, measured before any message.",
);

const alike = metric(
  "assortativity",
  "Assortativity of views",
  "correlation",
  "Correlation between the views at the two ends of a tie: 1 if only the like-minded are tied, and 0 if views make no difference.",
);
const twoCamps = metric(
  "bimodality",
  "Bimodality",
  "0 to 1",
  "Sarle's coefficient, (skewness² + 1) ÷ kurtosis: 0.33 for a bell, 0.56 for an even spread and 1 for two sharp camps.",
);
const crossCutting = metric(
  "crossCutting",
  "Cross-cutting exposure",
  "share",
  "Of all views heard so far, the share that were on the other side of 5 from the listener.",
);

/** It is 0 where all agree. */
export function bimodality(views: number[]): number {
  const centre = mean(views);
  const moment = (power: number) => mean(views.map((view) => (view - centre) ** power));
  const variance = moment(2);
  return variance < Number.EPSILON ? 0 : (moment(3) ** 2 / variance + variance ** 2) / moment(4);
}

export function measureEchoes(world: World, { views, viewsHeard, viewsAcross }: State): void {
  world.measure(alike, assortativity(world.network, views));
  world.measure(twoCamps, bimodality(views));
  if (viewsHeard > 0) world.measure(crossCutting, viewsAcross / viewsHeard);
}

export const METRICS = [
  extremity,
  spread,
  meanView,
  alike,
  twoCamps,
  crossCutting,
  ...Object.values(shifts),
  ...points,
  drift,
];

export function measureViews(world: World, baselines: readonly number[], views: number[]): void {
  world.measure(extremity, mean(views.map((view) => Math.abs(view - NEUTRAL))));
  world.measure(spread, standardDeviation(views));
  world.measure(meanView, mean(views));

  const counts = new Map([...Object.values(shifts), ...points].map((share) => [share, 0]));
  const add = (share: Metric) => counts.set(share, counts.get(share)! + 1);
  views.forEach((view, agent) => {
    add(shifts[shiftBetween(baselines[agent]!, view)]);
    add(points[wholePoint(view)]!);
  });
  for (const [share, agents] of counts) world.measure(share, agents / views.length);
}

export function measureDrift(world: World, assigned: readonly number[], baselines: readonly number[]): void {
  world.measure(drift, mean(assigned.map((view, agent) => Math.abs(view - baselines[agent]!))));
}

const shareOf = ({ id }: Metric, counts: (baseline: number, view: number) => boolean) =>
  [id, { variable: attitude.id, counts }] as const;

export const BEHIND = Object.fromEntries([
  ...Object.entries(shifts).map(([name, share]) =>
    shareOf(share, (baseline, view) => shiftBetween(baseline, view) === name),
  ),
  ...points.map((share, point) => shareOf(share, (_, view) => wholePoint(view) === point)),
]);
