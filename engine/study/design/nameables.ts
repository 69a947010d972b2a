import type { Issue } from "../../errors.ts";
import type { Catalogue } from "../../inputs/catalogue.ts";
import { codeOf, OCCUPATION } from "../../kernel/audience.ts";
import type { DrawnArea } from "../../kernel/drawings.ts";
import { partId } from "../../kernel/metric.ts";
import type { Field, Nameable } from "../../kernel/parameters.ts";
import type { Column } from "../../kernel/people.ts";
import { variablesOf } from "../../kernel/system.ts";
import { respondentsOf, type Respondents } from "../../inputs/people/respondents.ts";
import { rangeIn } from "../../inputs/people/targets.ts";
import { activeSystems, fieldsIn } from "./declarations.ts";
import { isUsed, siblingPath } from "./fields.ts";
import { valueAt } from "./paths.ts";
import type { Study } from "./schema.ts";

type Named = [id: string, title: string];

const MOST_LABELS = 60;
const MOST_LISTED = 30;
/** What a setting must be, for those whose names the study itself decides. */
const NOUNS = {
  column: "an ordered column of the population",
  trait: "a column of the population",
  variable: "a state of a system that is on",
  subject: "a column of the population, or a state",
  character: "the id of a character",
  topic: "the id of one of cognition's topics",
  role: "the id of one of the meeting's roles",
  questionnaire: "the id of a questionnaire",
  area: "a zone that is drawn on the map",
} satisfies Partial<Record<Nameable, string>>;

function columnsOf(study: Study, catalogue: Catalogue): Column[] {
  return catalogue.list("population").find(({ id }) => id === study.population.source)?.columns ?? [];
}

/** Each metric, or each of its parts where they are known beforehand. */
export function measurables(study: Study): Named[] {
  return activeSystems(study).flatMap(({ system, parameters }) => {
    const ofStudy = system.parts?.(parameters, study.timeline) ?? {};
    return system.metrics.flatMap(({ id, title, by }): Named[] => {
      if (by === undefined) return [[id, title]];
      const parts = by.parts?.map((part): Named => [part, part]) ?? ofStudy[id] ?? [];
      return parts.map(([part, name]) => [partId(id, part), `${title}: ${name}`]);
    });
  });
}

/** What the settings of one arm's study can name. */
export function namesIn(study: Study, catalogue: Catalogue, fields = fieldsIn(study)) {
  const titled = ({ id, title }: { id: string; title: string }): Named => [id, title];
  const listed = <Entry>(isWanted: (field: Field) => boolean) =>
    fields.filter(isWanted).flatMap(({ path }) => valueAt(study, path) as Entry[]);
  const entries = (wanted: string) => listed<Record<string, string>>(({ noun }) => noun === wanted);
  const columns = columnsOf(study, catalogue);
  const variable = variablesOf(activeSystems(study)).map((each) => titled(each.variable));
  return {
    column: columns.filter(({ middle }) => middle !== undefined).map(titled),
    trait: columns.map(titled),
    variable,
    subject: [...[...columns, OCCUPATION].map(titled), ...variable],
    character: entries("character").map(({ id, name }): Named => [id!, name!]),
    topic: entries("topic").map(({ id, text }): Named => [id!, text!]),
    role: entries("role").map(({ id }): Named => [id!, id!]),
    questionnaire: entries("questionnaire").map(({ id, title }): Named => [id!, title!]),
    area: listed<DrawnArea>(({ draws }) => draws === "areas").map(({ name }): Named => [name, name]),
    metric: measurables(study),
  };
}

const isQuantity = ({ labels, middle, role }: Column) =>
  !labels && (middle !== undefined || (role && role !== "household"));

/** Reads the values of a column with no labels, up to one more than can be chosen from. */
function textReader(study: Study, catalogue: Catalogue) {
  let respondents: Respondents | undefined;
  return ({ id }: Column): string[] => {
    respondents ??= respondentsOf(catalogue.get("population", study.population.source));
    return respondents.distinct(id, MOST_LABELS).map(String).sort();
  };
}

/** The answers that each column has, where they are few enough to choose from. */
export function labelsIn(study: Study, catalogue: Catalogue): Record<string, string[]> {
  const columns = [...columnsOf(study, catalogue), OCCUPATION].filter((column) => !isQuantity(column));
  const textsIn = textReader(study, catalogue);
  const answers = (column: Column) => (column.labels ? Object.values(column.labels) : textsIn(column));
  return Object.fromEntries(
    columns
      .map((column) => [column.id, answers(column)] as const)
      .filter(([, all]) => all.length <= MOST_LABELS),
  );
}

function listing(ids: string[]): string {
  return ids.slice(0, MOST_LISTED).join(", ") + (ids.length > MOST_LISTED ? ", …" : "") || "there is none";
}

/** Why a typed value cannot belong to the trait or state that its neighbour names. */
function valueProblem(
  study: Study,
  catalogue: Catalogue,
  { path, labelOf, takesRange }: Field,
): string | undefined {
  const subject = valueAt(study, siblingPath(path, labelOf!)) as string;
  const column = [...columnsOf(study, catalogue), OCCUPATION].find(({ id }) => id === subject);
  if (takesRange && column && rangeIn(column, valueAt(study, path) as string)) return undefined;
  const code = codeOf(column, valueAt(study, path) as string);
  const test = valueAt(study, siblingPath(path, "is")) as string | undefined;
  if (column?.labels && !Object.hasOwn(column.labels, code!))
    return `must be one of: ${Object.values(column.labels).slice(0, MOST_LABELS).join("; ")}`;
  if (typeof code === "number") return undefined;
  if (column === undefined || isQuantity(column))
    return `must be a number${takesRange ? ", or a range such as 18-29 or 65+" : ""}`;
  if (test === "atLeast" || test === "atMost")
    return `cannot be compared by size, since ${column.title} has no order`;
  const known = (test || takesRange) && !column.labels ? textReader(study, catalogue)(column) : [];
  if (known.length === 0 || known.length > MOST_LABELS) return undefined;
  const isKnown = known.some((label) => label.toLowerCase() === code!.toLowerCase());
  return isKnown ? undefined : `must be one of: ${listing(known)}`;
}

/** Templates name the built-in population's columns, which is the likeliest reason for a column to be unknown. */
function columnAdvice(study: Study, catalogue: Catalogue, id: string): string {
  const populations = catalogue.list("population");
  const has = ({ columns }: (typeof populations)[number]) => columns.some((column) => column.id === id);
  const own = populations.find((each) => each.id === study.population.source)!;
  if (has(own))
    return `. “${id}” has no order${own.packed ? ", which Edit mapping under Data can give it" : ""}`;
  const other = populations.find(has);
  return other ? `. “${id}” is a column of ${other.title}, which ${own.title} lacks` : "";
}

/** Settings that name what the study does not have, and lists that repeat an id. */
export function* nameIssues(study: Study, catalogue: Catalogue): Iterable<Issue> {
  const fields = fieldsIn(study).filter((field) => isUsed(field, study));
  const names = namesIn(study, catalogue, fields);
  for (const field of fields) {
    const { path, names: kind, whenEmpty, labelOf, members } = field;
    const value = valueAt(study, path);
    if (kind !== undefined && kind in NOUNS && !(value === "" && whenEmpty)) {
      const ids = names[kind as keyof typeof NOUNS].map(([id]) => id);
      const message = `must be ${whenEmpty ? "empty, or " : ""}${NOUNS[kind as keyof typeof NOUNS]}: ${listing(ids)}`;
      const isColumn = kind === "column" || kind === "trait" || kind === "subject";
      if (!ids.includes(value as string))
        yield { path, message: message + (isColumn ? columnAdvice(study, catalogue, value as string) : "") };
    }
    const problem = labelOf && valueProblem(study, catalogue, field);
    if (problem) yield { path, message: problem };
    const ids = members ? (value as { id?: string }[]).map(({ id }) => id) : [];
    for (const [index, id] of ids.entries()) {
      if (id !== undefined && ids.indexOf(id) < index)
        yield { path: `${path}.${index}.id`, message: `repeats the id “${id}”` };
    }
  }
}
