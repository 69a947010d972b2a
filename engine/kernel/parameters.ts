import { z } from "zod";

/** A `column` is an ordered one, a `trait` any, and a `subject` a trait or a variable. */
export type Nameable =
  | "column"
  | "trait"
  | "variable"
  | "subject"
  | "character"
  | "topic"
  | "role"
  | "questionnaire"
  | "model"
  | "embedder"
  | "metric"
  | "population"
  | "city"
  | "network"
  | "area";

/**
 * A parameter is declared once, with these functions. Its type, validation, form field and line in
 * the manual all derive from the declaration.
 */
export interface Meaning {
  title: string;
  description: string;
  unit?: string;
  /** Which mind reads the value. Unset means both. Rules cannot read, so wording is `model`. */
  readBy?: "rules" | "model" | "mixture";
  /** The value names one of these, and the form offers the ones that exist. */
  names?: Nameable;
  /** The value belongs to the trait or state that a neighbouring setting names, and the form offers its labels. */
  labelOf?: string;
  /** Such a value may also be a range of numbers. */
  takesRange?: boolean;
  /** The value is used, and shown, only while a neighbouring setting has one of these values. */
  onlyWhen?: [setting: string, ...values: string[]];
  /** What to call the empty value, where the form offers names. */
  whenEmpty?: string;
  /** The value is a list of shapes on the study's map. */
  draws?: "areas" | "spots";
  /** Folded away in the form until asked for. */
  advanced?: boolean;
  /** What one entry of a list is called. */
  noun?: string;
}

interface Range extends Meaning {
  min: number;
  max: number;
  default: number;
}

const DEFAULT_TEXT_LIMIT = 200;
const LINE_LIMIT = 500;
const LARGEST_WEIGHT = 1e9;

function bounded(
  { min, max, default: initial, ...meaning }: Range,
  base: (error: string) => z.ZodNumber,
  noun: string,
) {
  const error = `must be ${noun} from ${min.toLocaleString("en")} to ${max.toLocaleString("en")}`;
  return base(error).min(min, error).max(max, error).default(initial).meta(meaning);
}

export function quantity(range: Range) {
  return bounded(range, z.number, "a number");
}

export function count(range: Range) {
  return bounded(range, z.int, "a whole number");
}

export function toggle({ default: initial, ...meaning }: Meaning & { default: boolean }) {
  return z.boolean("must be true or false").default(initial).meta(meaning);
}

export function text(declaration: Meaning & { default: string; limit?: number }) {
  const { default: initial, limit = DEFAULT_TEXT_LIMIT, ...meaning } = declaration;
  const schema = z.string("must be text").trim().max(limit, `must be at most ${limit} characters`);
  const mayBeEmpty = initial === "";
  return (mayBeEmpty ? schema : schema.min(1, "must not be empty")).default(initial).meta(meaning);
}

/** `options` maps each stored value to its label in the form. */
export function oneOf<Value extends string>(
  declaration: Meaning & { options: Record<Value, string>; default: NoInfer<Value> },
) {
  const { default: initial, ...meaning } = declaration;
  const values = Object.keys(meaning.options) as [Value, ...Value[]];
  const schema: z.ZodType<Value, Value> = z.enum(values, `must be one of ${values.join(", ")}`);
  return schema.default(initial as never).meta(meaning);
}

function listOf<Item extends z.ZodType>(item: Item, most: number) {
  return z.array(item, "must be a list").max(most, `must have at most ${most.toLocaleString("en")} entries`);
}

type ListMeaning<Item> = Meaning & { most: number; default?: Item[] };

/** Short names or whole numbers, typed on one line. */
export function words({ most, ...meaning }: ListMeaning<never>) {
  const word = z.union(
    [z.string().trim().min(1), z.int().nonnegative().transform(String)],
    "must be a name or a number",
  );
  return listOf(word, most).default([]).meta(meaning);
}

/** Texts, typed one to a line. */
export function lines({ most, default: initial = [], ...meaning }: ListMeaning<string>) {
  const line = z.string("must be text").trim().min(1, "must not be empty");
  return listOf(line.max(LINE_LIMIT, `must be at most ${LINE_LIMIT} characters`), most)
    .default(initial)
    .meta(meaning);
}

/** Weights, typed on one line. */
export function weights({ most, default: initial = [], ...meaning }: ListMeaning<number>) {
  const error = "must be numbers from 0 up";
  return listOf(z.number(error).min(0, error).max(LARGEST_WEIGHT, "must be at most a billion"), most)
    .default(initial)
    .meta(meaning);
}

/** A list of like groups of parameters. Paths name an entry by its `id`, where it has one. */
export function entries<Shape extends z.ZodRawShape>(
  { most, default: initial = [], ...meaning }: ListMeaning<object> & { noun: string },
  shape: Shape,
) {
  const list = listOf(z.strictObject(shape), most);
  return list.default(list.parse(initial)).meta(meaning);
}

export const ENTRY_ID = /^[A-Za-z][\w-]{0,39}$/;

export function entryId(description: string) {
  const error = "must be up to 40 letters, digits, hyphens and underscores, starting with a letter";
  return z.string("is missing, or is not text").regex(ENTRY_ID, error).meta({ title: "Id", description });
}

/** Parameters that belong together. Left out, the group takes its members' defaults. */
export function group<Shape extends z.ZodRawShape>(title: string, description: string, shape: Shape) {
  return z
    .strictObject(shape)
    .prefault({} as never)
    .meta({ title, description });
}

/** One declared value, flattened for forms and checks. */
export interface Field extends Meaning {
  /** Dotted path from the top of the declaration. */
  path: string;
  /** The innermost group around it. */
  group: { title: string; description: string } | null;
  type: "number" | "integer" | "string" | "boolean" | "list" | "lines" | "weights" | "entries";
  default: unknown;
  min?: number;
  /** For text, the most characters. */
  max?: number;
  options?: Record<string, string>;
  /** The fields of one of its entries, with paths from there. */
  members?: Field[];
  /** It belongs to an entry of a list, which its group names. */
  isMember?: boolean;
  /** The ids of systems beside which it means nothing. */
  ignoredBy?: string[];
}

interface JsonSchema extends Partial<Meaning> {
  type?: string;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  options?: Record<string, string>;
  properties?: Record<string, JsonSchema>;
  items?: JsonSchema;
}

function typeOf({ type, items, noun }: JsonSchema): Field["type"] {
  if (type !== "array") return type as Field["type"];
  if (noun !== undefined) return "entries";
  if (items?.type === "number") return "weights";
  return items?.maxLength === LINE_LIMIT ? "lines" : "list";
}

function flatten(node: JsonSchema, path: string[], around: Field["group"] = null): Field[] {
  const { title, description, properties } = node;
  if (properties !== undefined) {
    const inner = title === undefined ? around : { title, description: description ?? "" };
    return Object.entries(properties).flatMap(([key, child]) => flatten(child, [...path, key], inner));
  }
  if (title === undefined || description === undefined) return [];
  const { unit, readBy, names, labelOf, whenEmpty, onlyWhen, draws, advanced, noun, options } = node;
  const meaning = {
    title,
    description,
    unit,
    readBy,
    names,
    labelOf,
    takesRange: node.takesRange,
    whenEmpty,
    onlyWhen,
    draws,
    advanced,
    noun,
    options,
  };
  const members = noun === undefined ? undefined : flatten(node.items!, []);
  const range = { default: node.default, min: node.minimum, max: node.maximum ?? node.maxLength };
  return [{ path: path.join("."), group: around, type: typeOf(node), members, ...meaning, ...range }];
}

export function fieldsOf(schema: z.ZodType, ...prefix: string[]): Field[] {
  return flatten(z.toJSONSchema(schema, { io: "input" }) as JsonSchema, prefix);
}
