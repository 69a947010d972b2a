import tCdf from "@stdlib/stats-base-dists-t-cdf";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { mean, sampleStandardDeviation } from "simple-statistics";

const UPPER_TAIL = 0.975;

const criticalValues: number[] = [];

export interface Interval {
  estimate: number | null;
  low: number | null;
  high: number | null;
  replicates: number;
}

/** The mean of one value per replicate, with Student's 95% interval. One replicate gives no interval. */
export function meanInterval(values: number[]): Interval {
  const replicates = values.length;
  if (replicates < 2) return { estimate: values[0] ?? null, low: null, high: null, replicates };
  const estimate = mean(values);
  const critical = (criticalValues[replicates] ??= tQuantile(UPPER_TAIL, replicates - 1));
  const margin = (critical * sampleStandardDeviation(values)) / Math.sqrt(replicates);
  return { estimate, low: estimate - margin, high: estimate + margin, replicates };
}

/** The two-sided p-value of Student's test that the mean is 0. It is below 0.05 just when the interval excludes 0. */
export function pValue(values: number[]): number | null {
  if (values.length < 2) return null;
  const size = Math.abs(mean(values));
  if (size === 0) return 1;
  const t = (size * Math.sqrt(values.length)) / sampleStandardDeviation(values);
  return Number.isFinite(t) ? 2 * tCdf(-t, values.length - 1) : 0;
}

/** Holm's adjusted p-values, in the order given. What was not tested is no part of the family. */
export function holm(pValues: (number | null)[]): (number | null)[] {
  const ascending = pValues.filter((p) => p !== null).sort((a, b) => a - b);
  const adjusted = new Map<number, number>();
  let highest = 0;
  for (const [rank, p] of ascending.entries()) {
    highest = Math.max(highest, Math.min(1, (ascending.length - rank) * p));
    adjusted.set(p, highest);
  }
  return pValues.map((p) => (p === null ? null : adjusted.get(p)!));
}

export const excludesZero = ({ low, high }: Interval) => low !== null && (low > 0 || high! < 0);
