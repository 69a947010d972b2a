import tQuantile from "@stdlib/stats-base-dists-t-quantile";

const ALPHA = 0.05;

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
  return {
    count: a.count + b.count,
    weight: a.weight + b.weight,
    squaredWeight: a.squaredWeight + b.squaredWeight,
    distance: plus(a.distance, b.distance),
    gaps: [...gaps],
  };
}

/** One decision, which had this chance of being audited. `answers` names its options. */
export function auditOf(
  answers: string[],
  predicted: readonly number[],
  actual: readonly number[],
  chance: number,
): Audits {
  const weight = 1 / chance;
  const sumsOf = (value: number): Sums => [weight * value, weight ** 2 * value, (weight * value) ** 2];
  const differences = predicted.map((probability, option) => probability - actual[option]!);
  const gaps = new Map<string, number>();
  for (const [option, answer] of answers.entries())
    gaps.set(answer, (gaps.get(answer) ?? 0) + differences[option]!);
  return {
    count: 1,
    weight,
    squaredWeight: weight ** 2,
    distance: sumsOf(differences.reduce((sum, difference) => sum + Math.abs(difference), 0) / 2),
    gaps: Array.from(gaps, ([answer, gap]) => [answer, sumsOf(gap)]),
  };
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

/** Bonferroni's correction makes the intervals hold for all answers at once, so that the worst may be picked from them. */
const gapsIn = (audits: Audits) =>
  audits.gaps.map(([answer, sums]) => ({ answer, ...estimateOf(audits, sums, ALPHA / audits.gaps.length) }));

/** How far a single answer is off, and the answer whose share is furthest off. */
export function errorOf(audits: Audits) {
  if (audits.count === 0) return null;
  const { low, ...distance } = estimateOf(audits, audits.distance, ALPHA);
  return {
    distance: { ...distance, low: low && Math.max(0, low) },
    gap: gapsIn(audits).reduce((worst, each) =>
      Math.abs(each.estimate) > Math.abs(worst.estimate) ? each : worst,
    ),
  };
}

export function showsDrift(audits: Audits, tolerance: number): boolean {
  return gapsIn(audits).some(({ low, high }) => (low ?? 0) > tolerance || (high ?? 0) < -tolerance);
}
