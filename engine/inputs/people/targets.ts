import { InputError } from "../../errors.ts";
import { codeOf, passes } from "../../kernel/audience.ts";
import type { Attribute, Column } from "../../kernel/people.ts";
import { count } from "../../wording.ts";
import type { Margin } from "./raking.ts";
import { rangeOf, type Sampling } from "./sampling.ts";

/** Published shares are rounded, so they may miss 100 by this many points. */
const ROUNDING_POINTS = 1.5;

/** A setting under `population` that leaves nobody to draw, or cannot be met. */
export class SamplingError extends InputError {
  readonly path: string;
  readonly problem: string;

  constructor(setting: string, problem: string) {
    super("invalid-study", `population.${setting} ${problem}.`);
    this.path = `population.${setting}`;
    this.problem = problem;
  }
}

type Target = Sampling["targets"][number] & { index: number };

export interface NamedMargin extends Margin {
  column: Column;
  labels: string[];
}

/** An answer may itself read like a range, and then comes first. */
export function rangeIn(column: Column, typed: string) {
  const isAnswer = Object.values(column.labels ?? {}).includes(typed);
  return column.middle === undefined || isAnswer ? undefined : rangeOf(typed);
}

function testOf(column: Column, { value }: Target): (own: Attribute) => boolean {
  const [range, code] = [rangeIn(column, value), codeOf(column, value)];
  return range
    ? (own) => Number(own) >= range[0] && Number(own) <= range[1]
    : (own) => passes(own, "equal", code);
}

/** Those whom no target names make a last group. */
function grouper(column: Column, targets: Target[]): (value: Attribute) => number {
  const tests = targets.map((target) => testOf(column, target));
  const known = new Map<Attribute, number>([[null, -1]]);
  return (value) => {
    if (!known.has(value)) {
      const [group = targets.length, second] = [...tests.keys()].filter((each) => tests[each]!(value));
      if (second !== undefined)
        throw new SamplingError(
          `targets.${targets[second]!.index}.value`,
          `overlaps the target “${targets[group]!.value}”`,
        );
      known.set(value, group);
    }
    return known.get(value)!;
  };
}

function marginOf(column: Column, targets: Target[], values: Attribute[]): NamedMargin {
  const groupOf = grouper(column, targets);
  const groups = Int32Array.from(values, groupOf);
  const empty = targets.find((_, group) => !groups.includes(group));
  if (empty)
    throw new SamplingError(
      `targets.${empty.index}.value`,
      "fits no respondent who has a weight and passes the filter, so it cannot have a share",
    );

  const others = groups.filter((group) => group === targets.length).length;
  const percents = targets.map(({ percent }) => percent);
  const sum = Number(percents.reduce((total, percent) => total + percent).toFixed(6));
  const wrongSum = (why: string) =>
    new SamplingError(
      `targets.${targets.at(-1)!.index}.percent`,
      `brings the targets for ${column.title} to ${sum}%, ${why}`,
    );
  if (others === 0 && Math.abs(sum - 100) > ROUNDING_POINTS) throw wrongSum("and they must add up to 100%");
  if (others > 0 && sum >= 100)
    throw wrongSum(
      `which leaves nothing for the ${count(others)} with other answers. Lower it, or filter them out`,
    );
  const labels = targets.map(({ value }) => value);
  if (others === 0) return { column, groups, labels, shares: percents.map((percent) => percent / sum) };
  const shares = [...percents, 100 - sum].map((percent) => percent / 100);
  return { column, groups, labels: [...labels, "Other answers"], shares };
}

/** One for each column that has targets. */
export function marginsOf(
  targets: Sampling["targets"],
  columns: Column[],
  valuesOf: (column: string) => Attribute[],
) {
  const byColumn = Map.groupBy(
    targets.map((target, index) => ({ ...target, index })),
    ({ column }) => column,
  );
  return [...byColumn].map(([id, own]) => {
    const column = columns.find((each) => each.id === id);
    if (!column)
      throw new SamplingError(`targets.${own[0]!.index}.column`, "must be a column of the population");
    return marginOf(column, own, valuesOf(id));
  });
}
