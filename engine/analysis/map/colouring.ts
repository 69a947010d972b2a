import { quantileSorted } from "simple-statistics";
import { InputError } from "../../errors.ts";
import { labelOf, type Attribute, type Column } from "../../kernel/people.ts";
import type { Movements } from "./movements.ts";

const MOST_CLASSES = 12;
const QUANTILES = [0.2, 0.4, 0.6, 0.8];
const OCCUPATIONS = { worker: "Works", student: "Studies", none: "Neither" };

/** The classes in order, and the class of any value. */
function classesOf(column: Column, values: Attribute[]) {
  const groups = [
    ...Map.groupBy(
      values.filter((value) => value !== null),
      (value) => value,
    ),
  ];
  const isOrdered = column.middle !== undefined;
  if (isOrdered && groups.length > MOST_CLASSES) {
    const sorted = values.filter((value) => typeof value === "number").sort((a, b) => a - b);
    const limits = [...new Set(QUANTILES.map((share) => quantileSorted(sorted, share)))];
    const labels = [...limits.map((limit) => `Up to ${limit}`), `Over ${limits.at(-1)}`];
    return {
      isOrdered,
      labels,
      classOf: (value: Attribute) => limits.filter((limit) => Number(value) > limit).length,
    };
  }
  groups.sort(([a, ofA], [b, ofB]) => (isOrdered ? Number(a) - Number(b) : ofB.length - ofA.length));
  const kept = groups
    .slice(0, groups.length > MOST_CLASSES ? MOST_CLASSES - 1 : undefined)
    .map(([value]) => value);
  return {
    isOrdered: isOrdered && kept.length > 2,
    labels: kept.map((value) => labelOf(column, value)!),
    classOf: (value: Attribute) => kept.indexOf(value!),
  };
}

function valuesOf({ stage, residents }: Movements, by: string): { column: Column; values: Attribute[] } {
  const { people } = stage.cast;
  const modelled = (values: Attribute[]) => ({ column: { id: by, title: by }, values });
  if (by === ":car") return modelled(residents.map(({ hasCar }) => (hasCar ? "Car" : "No car")));
  if (by === ":district") return modelled(residents.map(({ district }) => district));
  if (by === ":occupation") return modelled(people.members.map(({ occupation }) => OCCUPATIONS[occupation]));
  const column = people.column(by);
  if (column === undefined) throw new InputError("bad-call", `The population has no column ${by}.`);
  return { column, values: people.members.map((_, agent) => people.attribute(agent, by)) };
}

/** Sorts the agents into a few classes by a column, or by `:car`, `:district` or `:occupation`. The rest get the code after the last. */
export function colouringOf(movements: Movements, by: string) {
  const { column, values } = valuesOf(movements, by);
  const { labels, isOrdered, classOf } = classesOf(column, values);
  const codes = Uint8Array.from(values, (value) =>
    value === null || classOf(value) < 0 ? labels.length : classOf(value),
  );
  return { by, labels, isOrdered, codes, hasRest: codes.includes(labels.length) };
}
