import { combinations, max, mean, sum } from "simple-statistics";
import { totalVariation } from "../kernel/shares.ts";
import { combine } from "../minds/reading.ts";
import { mindSettings } from "../minds/settings.ts";
import { exactly, overClusters, pooled, UNMEASURED, type Measure } from "./measure.ts";
import { isDrawn } from "./methods.ts";
import type { Pass, Reply } from "./panel.ts";
import type { Item } from "./probe.ts";

export type Valid = Reply & { answer: number[] };

export const validOf = (replies: Reply[]) => replies.filter((reply): reply is Valid => reply.answer !== null);

/** The probability on the later half of the answers. A midpoint counts for half. */
function leanOf(distribution: number[]): number {
  const middle = (distribution.length - 1) / 2;
  return sum(distribution.map((weight, option) => (weight * (1 + Math.sign(option - middle))) / 2));
}

export function validMass({ replies }: Pass): Measure {
  return overClusters(replies.map(({ pair, entry }) => ({ cluster: pair, value: entry.validMass ?? 0 })));
}

export function failedShare(replies: Reply[]): Measure {
  const failed = replies.filter(({ answer }) => answer === null);
  return exactly(failed.length / replies.length, replies.length);
}

/** Two draws often differ by chance, so of draws only a steady pull toward one position counts. */
export function orderGap({ method, replies }: Pass): Measure {
  const valid = validOf(replies);
  if (!isDrawn(method))
    return overClusters(valid.map(({ pair, entry }) => ({ cluster: pair, value: entry.orderGap! })));
  const settings = mindSettings.parse({ reading: method });
  const pulls = valid.map(({ pair, entry }) => {
    const [first, second] = entry.readings.map((reading) => leanOf(combine([reading], settings).answer!));
    return { cluster: pair, value: second! - first! };
  });
  const direction = (overClusters(pulls).estimate ?? 0) < 0 ? -1 : 1;
  return overClusters(pulls.map(({ cluster, value }) => ({ cluster, value: direction * value })));
}

/** For each pair and item, the probability on the side that fits. It takes both answers, or the sides are out of balance. */
function contrasts(replies: Reply[]) {
  const couples = Map.groupBy(validOf(replies), ({ pair, item }) => `${pair} ${item.id}`);
  return [...couples]
    .filter(([, couple]) => couple.length === 2)
    .map(([key, couple]) => ({
      key,
      cluster: couple[0]!.pair,
      value: mean(couple.map(({ side, answer }) => (side === 1 ? leanOf(answer) : 1 - leanOf(answer)))),
    }));
}

/** Over all items, or those of one kind. */
export function personaScore({ replies }: Pass, kind?: Item["kind"]): Measure {
  const ofKind = replies.filter(({ item }) => kind === undefined || item.kind === kind);
  return overClusters(contrasts(ofKind), { answersEach: 2 });
}

/** How much of their score the same agents lose on the same items. */
export function drift(fresh: Pass, later: Pass): Measure {
  const before = new Map(contrasts(fresh.replies).map(({ key, value }) => [key, value]));
  const losses = contrasts(later.replies)
    .filter(({ key }) => before.has(key))
    .map(({ key, cluster, value }) => ({ cluster, value: before.get(key)! - value }));
  return overClusters(losses, { answersEach: 4, least: -1 });
}

const opinionsOf = ({ replies }: Pass) => validOf(replies).filter(({ item }) => item.kind === "opinion");

/** The mean over opinion items of something that takes all agents' answers. */
function overOpinions(pass: Pass, measure: (answers: number[][]) => number): Measure {
  const items = [...Map.groupBy(opinionsOf(pass), ({ item }) => item).values()]
    .map((replies) => replies.map(({ answer }) => answer))
    .filter((answers) => answers.length > 1);
  return items.length === 0 ? UNMEASURED : exactly(mean(items.map(measure)), items.flat().length);
}

export function differenceBetweenAgents(pass: Pass): Measure {
  if (isDrawn(pass.method)) return UNMEASURED;
  return overOpinions(pass, (answers) =>
    mean(combinations(answers, 2).map(([a, b]) => totalVariation(a!, b!))),
  );
}

export function commonestShare(pass: Pass): Measure {
  return overOpinions(pass, (answers) => max(pooled(answers)));
}

/** An answer's entropy, as a share of the most that it could have. */
export function evenness(pass: Pass): Measure {
  if (isDrawn(pass.method)) return UNMEASURED;
  const entropy = (answer: number[]) =>
    sum(answer.map((weight) => (weight > 0 ? -weight * Math.log(weight) : 0)));
  return overClusters(
    opinionsOf(pass).map(({ pair, answer }) => ({
      cluster: pair,
      value: entropy(answer) / Math.log(answer.length),
    })),
  );
}
