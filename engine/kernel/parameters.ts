import { z } from "zod";

/**
 * A parameter is declared once, with these functions. Its type, validation, form field and line in
 * the manual all derive from the declaration.
 */
export interface Meaning {
  title: string;
  description: string;
  unit?: string;
  /** Which mind reads the value. Unset means both. Rules cannot read, so wording is `model`. */
  readBy?: "rules" | "model";
  /** The value names one of these, and the form offers the ones that exist. */
  names?: "column" | "model" | "metric" | "population" | "city" | "area";
  /** The value is used only while a neighbouring setting has this value. */
  onlyWhen?: [setting: string, value: string];
  /** What to call the empty value, where the form offers names. */
  whenEmpty?: string;
  /** The value is a list of shapes on the study's map. */
  draws?: "areas" | "spots";
  /** Folded away in the form until asked for. */
  advanced?: boolean;
}

interface Range extends Meaning {
  min: number;
  max: number;
  default: number;
}

const DEFAULT_TEXT_LIMIT = 200;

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
  type: "number" | "integer" | "string" | "boolean" | "list";
  default: unknown;
  min?: number;
  /** For text, the most characters. */
  max?: number;
  options?: Record<string, string>;
}

interface JsonSchema extends Partial<Meaning> {
  type?: string;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  options?: Record<string, string>;
  properties?: Record<string, JsonSchema>;
}

function flatten(node: JsonSchema, path: string[], around: Field["group"] = null): Field[] {
  const {
    title,
    description,
    unit,
    readBy,
    names,
    whenEmpty,
    onlyWhen,
    draws,
    advanced,
    options,
    properties,
  } = node;
  if (properties !== undefined) {
    const inner = title === undefined ? around : { title, description: description ?? "" };
    return Object.entries(properties).flatMap(([key, child]) => flatten(child, [...path, key], inner));
  }
  if (title === undefined || description === undefined) return [];
  const type = (node.type === "array" ? "list" : node.type) as Field["type"];
  const meaning = { title, description, unit, readBy, names, whenEmpty, onlyWhen, draws, advanced, options };
  const range = { default: node.default, min: node.minimum, max: node.maximum ?? node.maxLength };
  return [{ path: path.join("."), group: around, type, ...meaning, ...range }];
}

export function fieldsOf(schema: z.ZodType, ...prefix: string[]): Field[] {
  return flatten(z.toJSONSchema(schema, { io: "input" }) as JsonSchema, prefix);
}
