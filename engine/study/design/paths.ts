import { InputError } from "../../errors.ts";

/**
 * Dotted paths into a study, as in `systems.opinion.topic`. An entry of a list is named by its id or
 * its index. This file has no other dependency, so that the form can share it.
 */
type Container = Record<string, unknown>;

export const DEEPEST_NESTING = 32;
const FORBIDDEN_KEYS = ["__proto__", "constructor", "prototype"];

const isContainer = (value: unknown): value is Container => typeof value === "object" && value !== null;

function keyIn(container: Container, segment: string): string | undefined {
  if (!Array.isArray(container))
    return segment === "" || FORBIDDEN_KEYS.includes(segment) ? undefined : segment;
  const index = /^\d+$/.test(segment)
    ? Number(segment)
    : container.findIndex((entry) => isContainer(entry) && entry.id === segment);
  return index >= 0 && index < container.length ? String(index) : undefined;
}

export function valueAt(document: unknown, path: string): unknown {
  let value = document;
  for (const segment of path.split(".")) {
    if (!isContainer(value)) return undefined;
    const key = keyIn(value, segment);
    value = key === undefined ? undefined : value[key];
  }
  return value;
}

/** The same path with each entry of a list named by its index, or by its id where it has one of its own. */
export function renamed(document: unknown, path: string, by: "index" | "id"): string {
  let value = document;
  const segments = path.split(".").map((segment) => {
    const container = value;
    const key = isContainer(container) ? keyIn(container, segment) : undefined;
    value = key === undefined ? undefined : (container as Container)[key];
    if (!Array.isArray(container) || key === undefined) return segment;
    const id = isContainer(value) ? value.id : undefined;
    return by === "id" &&
      typeof id === "string" &&
      /^[A-Za-z][\w-]*$/.test(id) &&
      keyIn(container as never, id) === key
      ? id
      : key;
  });
  return segments.join(".");
}

/** A copy with the value set. `null` removes a field, which restores its default or switches a system off. */
export function withValue<Document>(document: Document, path: string, value: unknown): Document {
  const segments = path.split(".");
  if (segments.length > DEEPEST_NESTING)
    throw new InputError("bad-path", `A path may have at most ${DEEPEST_NESTING} parts.`);
  const set = (container: unknown, depth: number): Container => {
    const key = isContainer(container) ? keyIn(container, segments[depth]!) : undefined;
    if (!isContainer(container) || key === undefined) {
      const parent = segments.slice(0, depth).join(".") || "the study";
      throw new InputError("bad-path", `${path} cannot be set: ${parent} has no “${segments[depth]}”.`);
    }
    const copy = (Array.isArray(container) ? [...container] : { ...container }) as Container;
    if (depth < segments.length - 1) copy[key] = set(container[key] ?? {}, depth + 1);
    else if (value !== null) copy[key] = value;
    else if (Array.isArray(copy)) copy.splice(Number(key), 1);
    else delete copy[key];
    return copy;
  };
  return set(document, 0) as Document;
}

export function withValues<Document>(document: Document, values: Record<string, unknown>): Document {
  return Object.entries(values).reduce((result, [path, value]) => withValue(result, path, value), document);
}
