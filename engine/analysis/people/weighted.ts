import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { effectiveSize } from "../../inputs/people/raking.ts";
import { clamp, total, totalVariation } from "../../kernel/shares.ts";
import { meanInterval, UPPER_TAIL } from "../intervals.ts";

/** Below this distance from uniform, people's answers leave nothing to score against. */
const LEAST_DISTANCE = 1e-9;

export interface Weighted {
  weight: number;
}

/** A respondent whom an agent played: 1 or 0 for their own answer, and the agents' share for it. */
export interface Predicted extends Weighted {
  own: number;
  predicted: number;
}

export const weightOf = (rows: Weighted[]) => total(rows.map(({ weight }) => weight));

export function weightedMean<Row extends Weighted>(rows: Row[], valueOf: (row: Row) => number): number {
  return total(rows.map((row) => row.weight * valueOf(row))) / weightOf(rows);
}

const sizeOf = (rows: Weighted[]) => effectiveSize(rows.map(({ weight }) => weight));

/** Of two weighted means, by linearisation. With equal weights it is the sample covariance over n. */
function covarianceOfMeans<Row extends Weighted>(rows: Row[], a: (row: Row) => number, b = a): number {
  const [meanA, meanB] = [weightedMean(rows, a), weightedMean(rows, b)];
  const products = total(rows.map((row) => row.weight ** 2 * (a(row) - meanA) * (b(row) - meanB)));
  return (products / weightOf(rows) ** 2) * (rows.length / (rows.length - 1));
}

function around(estimate: number, variance: number, rows: number) {
  if (rows < 2) return { estimate, low: null, high: null };
  const margin = tQuantile(UPPER_TAIL, rows - 1) * Math.sqrt(variance);
  return { estimate, low: clamp(estimate - margin), high: clamp(estimate + margin) };
}

/** With a 95% interval that allows for the weights, and not for strata or clusters. */
export function weightedShare<Row extends Weighted>(rows: Row[], valueOf: (row: Row) => number) {
  return around(weightedMean(rows, valueOf), covarianceOfMeans(rows, valueOf), rows.length);
}

/** The share over all rows together. Its 95% interval comes from the spread between replicates. */
export function shareOverReplicates<Row extends Weighted & { replicate: number }>(
  rows: Row[],
  isIn: (row: Row) => boolean,
) {
  const shareIn = (own: Row[]) => weightedMean(own, (row) => Number(isIn(row)));
  const across = meanInterval(Array.from(Map.groupBy(rows, ({ replicate }) => replicate).values(), shareIn));
  const estimate = shareIn(rows);
  if (across.high === null) return { estimate, low: null, high: null };
  const margin = across.high - across.estimate!;
  return { estimate, low: clamp(estimate - margin), high: clamp(estimate + margin) };
}

/**
 * The agents' share among those with no answer, corrected by the agents' error among those with one. λ, from 0 to 1, is
 * how much the agents are relied on: with useless predictions this falls back to the people alone.
 */
export function predictionPowered(labelled: Predicted[], unlabelled: Omit<Predicted, "own">[]) {
  const predicted = (row: Omit<Predicted, "own">) => row.predicted;
  const everyone = [...labelled, ...unlabelled];
  const [n, others] = [sizeOf(labelled), sizeOf(unlabelled)];
  const covariance = n * covarianceOfMeans(labelled, ({ own }) => own, predicted);
  const variance = sizeOf(everyone) * covarianceOfMeans(everyone, predicted);
  const lambda = variance > 0 ? clamp(covariance / ((1 + n / others) * variance)) : 0;
  const rectified = (row: Predicted) => row.own - lambda * row.predicted;
  const estimate = lambda * weightedMean(unlabelled, predicted) + weightedMean(labelled, rectified);
  const uncertainty =
    lambda ** 2 * covarianceOfMeans(unlabelled, predicted) + covarianceOfMeans(labelled, rectified);
  return { ...around(clamp(estimate), uncertainty, labelled.length), lambda };
}

/** 100 for the people's own shares, 0 for shares as far from them as even ones, and below 0 for worse. */
export function scoreOf(shares: number[], people: number[]): number | null {
  const ofUniform = totalVariation(
    people.map(() => 1 / people.length),
    people,
  );
  return ofUniform < LEAST_DISTANCE ? null : 100 * (1 - totalVariation(shares, people) / ofUniform);
}
