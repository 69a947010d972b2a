import { quantileSorted } from "simple-statistics";
import { subjectColumn, subjectValue } from "../kernel/audience.ts";
import { labelOf, type Attribute } from "../kernel/people.ts";
import type { OpenRun } from "./open-run.ts";

/** A number with more values than this is split into quarters. */
const MOST_NUMBERS_UNBANDED = 11;
export const MOST_GROUPS = 60;
const NO_VALUE = "No value";

export interface Group {
  value: Attribute;
  label: string | null;
}

/** Where each agent stood on a trait or state at a moment. */
export function groupOf(run: OpenRun, subject: string, time: number): (agent: number) => Group {
  const column = subjectColumn(run.stage.cast.people, subject);
  const society = run.societyAt(time, { withLevels: column === undefined });
  return (agent) => {
    const value = subjectValue(society, agent, subject);
    return { value, label: column?.labels || typeof value === "string" ? labelOf(column!, value) : null };
  };
}

/** Names each group, and lists the groups in order. */
export function grouping(groups: Group[]) {
  const numbers = groups
    .flatMap(({ value, label }) => (label === null && typeof value === "number" ? value : []))
    .sort((a, b) => a - b);
  const isBanded = new Set(numbers).size > MOST_NUMBERS_UNBANDED;
  const short = (value: number) => String(Number(value.toFixed(2)));
  const cuts = isBanded ? [...new Set([0.25, 0.5, 0.75].map((share) => quantileSorted(numbers, share)))] : [];
  const nameOf = ({ value, label }: Group) => {
    if (label !== null) return label;
    if (typeof value !== "number") return NO_VALUE;
    if (!isBanded) return short(value);
    const cut = cuts.findIndex((each) => value <= each);
    if (cut < 0) return `Over ${short(cuts.at(-1)!)}`;
    return cut === 0
      ? `Up to ${short(cuts[0]!)}`
      : `Over ${short(cuts[cut - 1]!)}, up to ${short(cuts[cut]!)}`;
  };
  const collator = new Intl.Collator("en");
  const ordered = groups
    .filter((group) => nameOf(group) !== NO_VALUE)
    .sort((a, b) => Number(a.value) - Number(b.value) || collator.compare(String(a.value), String(b.value)));
  return { nameOf, names: [...new Set(ordered.map(nameOf)), NO_VALUE] };
}
