import { isDeepStrictEqual } from "node:util";

export interface Difference {
  path: string;
  /** `null` where there was, or is, nothing. */
  was: unknown;
  now: unknown;
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function entriesById(list: unknown): Map<string, unknown> | undefined {
  if (!Array.isArray(list) || !list.every((entry) => isRecord(entry) && typeof entry.id === "string"))
    return undefined;
  return new Map((list as { id: string }[]).map((entry) => [entry.id, entry]));
}

/** Where two studies differ, by the shortest paths that say so. A list whose entries have moved gives their ids. */
export function differencesOf(was: unknown, now: unknown, path = ""): Difference[] {
  if (isDeepStrictEqual(was, now)) return [];
  const partsOf = (value: unknown) => (isRecord(value) ? new Map(Object.entries(value)) : entriesById(value));
  const [before, after] = [partsOf(was), partsOf(now)];
  if (before === undefined || after === undefined) return [{ path, was: was ?? null, now: now ?? null }];

  const within = [...new Set([...before.keys(), ...after.keys()])].flatMap((key) =>
    differencesOf(before.get(key), after.get(key), path === "" ? key : `${path}.${key}`),
  );
  const [wasOrder, nowOrder] = [before, after].map((side) =>
    [...side.keys()].filter((key) => before.has(key) && after.has(key)),
  );
  const hasMoved = Array.isArray(was) && !isDeepStrictEqual(wasOrder, nowOrder);
  return hasMoved ? [...within, { path, was: wasOrder, now: nowOrder }] : within;
}
