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
