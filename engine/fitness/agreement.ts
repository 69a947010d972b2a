import { mean, quantile } from "simple-statistics";
import { pick, Random } from "../kernel/random.ts";
import { clamp, totalVariation } from "../kernel/shares.ts";
import { exactly, pooled, UNMEASURED, type Measure } from "./measure.ts";
import { isDrawn } from "./methods.ts";
import type { Pass } from "./panel.ts";
import { validOf, type Valid } from "./scores.ts";

const REDRAWS = 400;
const COVERAGE = 0.95;
/** A smaller gap between two methods is taken for agreement. */
const NOTABLE_GAP = 0.15;

type Matched = { reference: Valid; other: Valid };

/** The mean distance between two methods' shares, over the groups of agents who should answer alike. */
function gapOver(groups: Matched[][], otherAnswer: (matched: Matched) => number[]): number {
  const gapIn = (group: Matched[]) =>
    totalVariation(pooled(group.map(({ reference }) => reference.answer)), pooled(group.map(otherAnswer)));
  return mean(groups.map(gapIn));
}

/** What sampling would have given, had it drawn from the reference's own distribution. */
function redrawn({ reference: { answer }, other }: Matched, random: Random): number[] {
  const draws = other.entry.readings.map(() => pick(answer, random.next()));
  return answer.map((_, option) => draws.filter((draw) => draw === option).length / draws.length);
}

/**
 * How far apart two methods put the answers of the same agents. Draws lie apart even from the distribution
 * that they come from, so that distance is simulated and taken off.
 */
export function disagreement(a: Pass, b: Pass): Measure {
  if (isDrawn(a.method) && !isDrawn(b.method)) return disagreement(b, a);
  const matched = a.replies.flatMap((reply, index) => {
    const [reference, other] = validOf([reply, b.replies[index]!]);
    return reference && other ? [{ reference, other }] : [];
  });
  if (matched.length === 0) return UNMEASURED;
  const groups = [...Map.groupBy(matched, ({ other }) => `${other.item.id} ${other.side}`).values()];
  const gap = gapOver(groups, ({ other }) => other.answer);
  const answers = 2 * matched.length;
  if (!isDrawn(b.method)) return exactly(gap, answers);

  const random = new Random(0, "fitness.redraws");
  const noise = Array.from({ length: REDRAWS }, () => gapOver(groups, (each) => redrawn(each, random)));
  // The true gap differs from the one seen by no more than the draws lie from their own distribution.
  const margin = quantile(noise, COVERAGE);
  return { estimate: clamp(gap - mean(noise)), low: clamp(gap - margin), high: clamp(gap + margin), answers };
}

/** Whether a disagreement is large, and more than sampling explains. */
export function isNotable({ estimate, low }: Measure): boolean {
  return estimate !== null && estimate > NOTABLE_GAP && low !== 0;
}
