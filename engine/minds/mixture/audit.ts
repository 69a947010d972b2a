import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { totalVariation } from "../../kernel/shares.ts";

const ALPHA = 0.05;
const FEWEST_IN_A_GROUP = 4;

/** Of a measure x over audits of weight w: the sums of wx, w²x and w²x². */
type Sums = [number, number, number];

/** Audits, added up. Each weighs as many decisions as it stands for, so sums of several runs add too. */
export interface Audits {
  count: number;
  weight: number;
  squaredWeight: number;
  /** The total variation distance between the surrogate's answer and the model's. */
  distance: Sums;
  /** By answer, the surrogate's probability minus the model's. */
  gaps: [answer: string, sums: Sums][];
  /** The same within some groups of decisions, whose errors may cancel in the whole. */
  groups?: [name: string, audits: Audits][];
}

export interface Estimate {
  estimate: number;
  /** A 95% interval, which takes two audits. */
  low: number | null;
  high: number | null;
}

export const noAudits = (): Audits => ({
  count: 0,
  weight: 0,
  squaredWeight: 0,
  distance: [0, 0, 0],
  gaps: [],
});

const plus = (a: Sums, b: Sums = [0, 0, 0]): Sums => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

export function pooled(a: Audits, b: Audits): Audits {
  const gaps = new Map(a.gaps);
  for (const [answer, sums] of b.gaps) gaps.set(answer, plus(sums, gaps.get(answer)));
  const groups = new Map(a.groups);
  for (const [name, audits] of b.groups ?? [])
    groups.set(name, pooled(groups.get(name) ?? noAudits(), audits));
  return {
    count: a.count + b.count,
    weight: a.weight + b.weight,
    squaredWeight: a.squaredWeight + b.squaredWeight,
    distance: plus(a.distance, b.distance),
    gaps: [...gaps],
    ...(groups.size > 0 && { groups: [...groups] }),
  };
}

/** One decision, which had this chance of being audited. `answers` names its options. */
export function auditOf(
  answers: string[],
  predicted: readonly number[],
  actual: readonly number[],
  chance: number,
  groups: string[] = [],
): Audits {
  const weight = 1 / chance;
  const sumsOf = (value: number): Sums => [weight * value, weight ** 2 * value, (weight * value) ** 2];
  const differences = predicted.map((probability, option) => probability - actual[option]!);
  const gaps = new Map<string, number>();
  for (const [option, answer] of answers.entries())
    gaps.set(answer, (gaps.get(answer) ?? 0) + differences[option]!);
  const audit: Audits = {
    count: 1,
    weight,
    squaredWeight: weight ** 2,
    distance: sumsOf(totalVariation(predicted, actual)),
    gaps: Array.from(gaps, ([answer, gap]) => [answer, sumsOf(gap)]),
  };
  return { ...audit, groups: groups.map((name) => [name, audit]) };
}

/** Hájek's weighted mean with its linearised variance, on the degrees of freedom of Kish's effective sample. */
function estimateOf(
  { count, weight, squaredWeight }: Audits,
  [wx, wwx, wwxx]: Sums,
  alpha: number,
): Estimate {
  const estimate = wx / weight;
  if (count < 2) return { estimate, low: null, high: null };
  const spread = Math.max(0, wwxx - 2 * estimate * wwx + estimate ** 2 * squaredWeight);
  const error = Math.sqrt((spread * count) / (count - 1)) / weight;
  const margin = error * tQuantile(1 - alpha / 2, Math.max(1, weight ** 2 / squaredWeight - 1));
  return { estimate, low: Math.max(-1, estimate - margin), high: Math.min(1, estimate + margin) };
}

/** Bonferroni's correction makes the intervals hold for all answers of these groups at once, so that the worst may be picked. */
function gapsIn(groups: [within: string | null, audits: Audits][]) {
  const alpha = ALPHA / groups.reduce((total, [, { gaps }]) => total + gaps.length, 0);
  return groups.flatMap(([within, audits]) =>
    audits.gaps.map(([answer, sums]) => ({ answer, within, ...estimateOf(audits, sums, alpha) })),
  );
}

/** How much of a gap is beyond chance. */
const certain = ({ low, high }: Estimate) => Math.max(0, low ?? 0, -(high ?? 0));

/** The answer whose share is furthest off. It is that of a group only where the group is further off beyond chance, and beyond the tolerance. */
function worstGap(audits: Audits, tolerance: number) {
  const overall = gapsIn([[null, audits]]);
  const groups = (audits.groups ?? []).filter(([, { count }]) => count >= FEWEST_IN_A_GROUP);
  const beyond = [...overall, ...gapsIn(groups)].filter((gap) => certain(gap) > tolerance);
  const sizeOf = beyond.length > 0 ? certain : ({ estimate }: Estimate) => Math.abs(estimate);
  return (beyond.length > 0 ? beyond : overall).reduce((worst, each) =>
    sizeOf(each) > sizeOf(worst) ? each : worst,
  );
}

/** How far a single answer is off, and how far a share is. */
export function errorOf(audits: Audits, tolerance: number) {
  if (audits.count === 0) return null;
  const { low, ...distance } = estimateOf(audits, audits.distance, ALPHA);
  return { distance: { ...distance, low: low && Math.max(0, low) }, gap: worstGap(audits, tolerance) };
}

export function showsDrift(audits: Audits, tolerance: number): boolean {
  return audits.count > 0 && certain(worstGap(audits, tolerance)) > tolerance;
}
