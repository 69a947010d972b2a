import { max, mean, min } from "simple-statistics";
import type { Outcome } from "../design/schema.ts";

const SUMMARIES: Record<Outcome["summary"], (values: number[]) => number> = {
  final: (values) => values.at(-1)!,
  change: (values) => values.at(-1)! - values[0]!,
  mean,
  max,
  min,
};

/** One number per outcome, or `null` where its metric was never measured. */
export function summarize(outcomes: Outcome[], metrics: Map<string, { value: number }[]>) {
  const entries = outcomes.map(({ id, metric, summary }) => {
    const values = metrics.get(metric)?.map(({ value }) => value);
    return [id, values === undefined ? null : SUMMARIES[summary](values)] as const;
  });
  return Object.fromEntries(entries);
}
