import { total } from "../../kernel/shares.ts";
import { answersOf, codingOf } from "./coding.ts";
import type { Lesson } from "./inputs.ts";
import { fit, predict, type Recipe } from "./surrogate.ts";

const FOLDS = 4;
const HIDDEN_UNITS = 16;
const REGRESSIONS = [1e-2, 2e-3, 4e-4, 5e-5].map((penalty) => ({ hidden: 0, penalty }));
const NETWORKS = [1e-3, 1e-4].map((penalty) => ({ hidden: HIDDEN_UNITS, penalty }));
const CLEARLY_WORSE = 1.05;
const SMALLEST_GROUP = 10;
const MOST_CROSSED = 6;

export interface Selection {
  recipe: Recipe;
  /** As `aggregateError` gives it, on people who were held out of the training. */
  error: number;
}

/**
 * The groups in which answers are added up: everyone, each condition, each value of a trait or a fact, each half of a
 * numeric fact, and each pair of values of the first few facts.
 */
function groupsOf(lessons: Lesson[]): number[][] {
  const { numbers } = codingOf(lessons).situations;
  const groups = new Map<string, number[]>();
  for (const [index, { situation }] of lessons.entries()) {
    const { persona, facts, condition } = situation;
    const halves = Array.from(facts.numbers, ([name, value]) => `${name} ${value > numbers.get(name)!.mean}`);
    const crossed = facts.flags.slice(0, MOST_CROSSED);
    const pairs = crossed.flatMap((flag, place) =>
      crossed.slice(0, place).map((other) => `${other} ${flag}`),
    );
    for (const name of [condition, ...persona.flags, ...facts.flags, ...halves, ...pairs]) {
      if (!groups.has(name)) groups.set(name, []);
      groups.get(name)!.push(index);
    }
  }
  const parts = groups.values().filter(({ length }) => length >= SMALLEST_GROUP && length < lessons.length);
  return [[...lessons.keys()], ...parts];
}

/**
 * How far the shares of the answers are off: the total variation distance between the summed predictions and the summed
 * answers of a group, as a root mean square over the groups. A surrogate that ignores its inputs would get the total right.
 */
export function aggregateError(lessons: Lesson[], predictions: number[][]): number {
  const coding = codingOf(lessons);
  const groups = groupsOf(lessons);
  const names = lessons.map(({ situation }) => answersOf(coding, situation));
  const squares = groups.map((group) => {
    const gaps = new Map<string, number>();
    for (const index of group) {
      for (const [option, name] of names[index]!.entries())
        gaps.set(
          name,
          (gaps.get(name) ?? 0) + predictions[index]![option]! - lessons[index]!.answer[option]!,
        );
    }
    return (gaps.values().reduce((sum, gap) => sum + Math.abs(gap), 0) / 2 / group.length) ** 2;
  });
  return Math.sqrt(total(squares) / groups.length);
}

/** One person's lessons stay together, unless there are too few people for that. */
function foldsOf(lessons: Lesson[]): number[] {
  const agents = new Map(
    [...new Set(lessons.map(({ agent }) => agent))].map((agent, index) => [agent, index]),
  );
  return lessons.map(({ agent }, index) => (agents.size >= FOLDS ? agents.get(agent)! : index) % FOLDS);
}

function tryOut(lessons: Lesson[], recipe: Recipe): Selection {
  const folds = foldsOf(lessons);
  const predictions: number[][] = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    const heldOut = [...lessons.keys()].filter((index) => folds[index] === fold);
    const surrogate = fit(
      lessons.filter((_, index) => folds[index] !== fold),
      recipe,
    );
    const predicted = predict(
      surrogate,
      heldOut.map((index) => lessons[index]!.situation),
    );
    for (const [place, index] of heldOut.entries()) predictions[index] = predicted[place]!;
  }
  return { recipe, error: aggregateError(lessons, predictions) };
}

/** Eases the penalty until that clearly raises the error. */
function bestOf(lessons: Lesson[], [strictest, ...others]: Recipe[]): Selection {
  let best = tryOut(lessons, strictest!);
  for (const recipe of others) {
    const next = tryOut(lessons, recipe);
    if (next.error > CLEARLY_WORSE * best.error) break;
    if (next.error < best.error) best = next;
  }
  return best;
}

/** The recipe with the least held-out error. Networks are tried only where no regression is within the tolerance. */
export function select(lessons: Lesson[], tolerance: number): Selection {
  const regression = bestOf(lessons, REGRESSIONS);
  if (regression.error <= tolerance) return regression;
  const network = bestOf(lessons, NETWORKS);
  return network.error < regression.error ? network : regression;
}
