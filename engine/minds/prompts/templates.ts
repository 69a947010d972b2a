import Mustache from "mustache";
import { sum } from "simple-statistics";
import { messageOf } from "../../errors.ts";

const DEEPEST_NESTING = 5;
/** What is said of each fact is repeated for hundreds of columns. */
const LONGEST_REPEATED = 500;
const MOST_LISTED = 40;
/** The one variable that is a list, and what each of its entries has. */
const LIST = { name: "facts", members: ["title", "label"] };

/** Sees only a view's own values, so no name leads to a prototype, and a column's id may have dots in it. */
class OwnValues extends Mustache.Context {
  override push(view: unknown): OwnValues {
    return new OwnValues(view, this);
  }

  override lookup(name: string): unknown {
    const view: unknown = this.view;
    const isHere = typeof view === "object" && view !== null && Object.hasOwn(view, name);
    return isHere ? (view as Record<string, unknown>)[name] : this.parent?.lookup(name);
  }
}

/** Prompts are plain text, so nothing is escaped, and a value is never read as a template. */
export function fill(template: string, values: object): string {
  return Mustache.render(template, new OwnValues(values), undefined, { escape: String });
}

interface Tag {
  type: string;
  name: string;
  /** The sections around it, outermost first. */
  within: string[];
  /** Of a section, the characters in it. */
  length: number;
}

function* tagsAmong(spans: Mustache.TemplateSpans, within: string[]): Iterable<Tag> {
  for (const [type, name, , opens, inner, closes] of spans) {
    if (type === "text" || type === "!") continue;
    yield { type, name, within, length: Array.isArray(inner) ? closes! - opens : 0 };
    if (Array.isArray(inner) && within.length <= DEEPEST_NESTING) yield* tagsAmong(inner, [...within, name]);
  }
}

/** By a writer of its own, since the shared one would keep every draft that is typed. */
const tagsOf = (template: string) => [
  ...tagsAmong(new Mustache.Writer().parse(template) as Mustache.TemplateSpans, []),
];

const isOfList = ({ name, within }: Tag) => LIST.members.includes(name) && within.includes(LIST.name);

/** The variables that a sound template names, in order. */
export function variablesIn(template: string): string[] {
  return [...new Set(tagsOf(template).flatMap((tag) => (isOfList(tag) ? [] : tag.name)))];
}

function tagProblem(tag: Tag, variables: Set<string>): string | undefined {
  const { type, name, within } = tag;
  const isSection = type === "#" || type === "^";
  if (type === ">" || type === "=") return `has {{${type}…}}, which prompts do not support`;
  if (!variables.has(name) && !isOfList(tag)) return `has the unknown variable “${name}”`;
  if (isSection && within.length >= DEEPEST_NESTING) return `nests more than ${DEEPEST_NESTING} sections`;
  if (name !== LIST.name) return undefined;
  if (within.includes(name)) return `has “${name}” inside itself`;
  return isSection ? undefined : `must use “${name}” as in {{#facts}}{{title}}: {{label}}.{{/facts}}`;
}

function firstProblem(template: string, variables: Set<string>): string | undefined {
  try {
    const tags = tagsOf(template);
    const repeated = sum(tags.map(({ name, length }) => (name === LIST.name ? length : 0)));
    if (repeated > LONGEST_REPEATED) return `has more than ${LONGEST_REPEATED} characters inside “facts”`;
    return tags.map((tag) => tagProblem(tag, variables)).find(Boolean);
  } catch (error) {
    return `is no sound template (${messageOf(error).replace(/ at \d+$/, "")})`;
  }
}

/** Why a user's template cannot be filled from these variables, if it cannot. */
export function templateProblem(template: string, variables: string[]): string | undefined {
  const problem = firstProblem(template, new Set(variables));
  if (problem === undefined) return undefined;
  if (variables.length === 0) return `${problem}. It can have no variables`;
  const more = variables.length > MOST_LISTED ? `, and ${variables.length - MOST_LISTED} more` : "";
  return `${problem}. The variables are ${variables.slice(0, MOST_LISTED).join(", ")}${more}`;
}
