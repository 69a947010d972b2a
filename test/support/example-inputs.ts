import { z } from "zod";
import { placesIn } from "./mutations.ts";

type Schema = z.core.JSONSchema.JSONSchema;

function exampleOf(schema: Schema, known: Record<string, unknown>, key: string): unknown[] {
  if (key in known) return [known[key]];
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices)
    return choices.filter(({ type }) => type !== "null").flatMap((choice) => exampleOf(choice, known, ""));
  if (schema.const !== undefined || schema.enum) return [schema.const ?? schema.enum![0]];
  if (schema.type === "string") return ["text"];
  if (schema.type === "boolean") return [false];
  if (schema.type === "array") {
    const entries = schema.prefixItems ?? [schema.items ?? {}];
    return [entries.map((entry) => exampleOf(entry as Schema, known, "")[0])];
  }
  if (schema.type !== "object") return [1];
  const fields = Object.entries(schema.properties ?? {}).map(
    ([name, field]) => [name, exampleOf(field as Schema, known, name)] as const,
  );
  const first = Object.fromEntries(fields.map(([name, [value]]) => [name, value]));
  return [
    first,
    ...fields.flatMap(([name, [, ...others]]) => others.map((value) => ({ ...first, [name]: value }))),
  ];
}

/** Inputs with every field filled in, one for each alternative that a field has. `known` gives values by their field's name. */
export function examplesOf(input: z.ZodType, known: Record<string, unknown>): unknown[] {
  const schema = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
  return exampleOf(schema, known, "");
}

/** A copy of the input for each of its texts, with that one replaced. */
export function* withEachText(input: unknown, text: string): Generator {
  for (const [container, key] of placesIn(input)) {
    const own = container[key];
    if (typeof own !== "string") continue;
    container[key] = text;
    const copy = structuredClone(input);
    container[key] = own;
    yield copy;
  }
}
