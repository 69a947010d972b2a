import tCdf from "@stdlib/stats-base-dists-t-cdf";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { mean, sampleStandardDeviation } from "simple-statistics";

export const UPPER_TAIL = 0.975;
/** For a spread, and so for an interval. */
export const FEWEST_REPLICATES = 2;
const ROUNDING = 1e-9;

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
  if (replicates < FEWEST_REPLICATES)
    return { estimate: values[0] ?? null, low: null, high: null, replicates };
  const estimate = mean(values);
  const critical = (criticalValues[replicates] ??= tQuantile(UPPER_TAIL, replicates - 1));
  const margin = (critical * sampleStandardDeviation(values)) / Math.sqrt(replicates);
  return { estimate, low: estimate - margin, high: estimate + margin, replicates };
}

/** Shares of a few agents often agree by chance, and then differ by no more than rounding. */
export function haveSpread(values: number[]): boolean {
  return values.some((value) => Math.abs(value - values[0]!) > ROUNDING * Math.abs(values[0]!));
}

/** The two-sided p-value of Student's test that the mean is 0. Equal values other than 0 cannot be tested. */
export function pValue(values: number[]): number | null {
  if (values.length < FEWEST_REPLICATES) return null;
  if (!haveSpread(values)) return values[0] === 0 ? 1 : null;
  const t = (Math.abs(mean(values)) * Math.sqrt(values.length)) / sampleStandardDeviation(values);
  return 2 * tCdf(-t, values.length - 1);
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
