import type { z } from "zod";
import { messageOf } from "../errors.ts";
import { count } from "../wording.ts";
import { badFile, readText, type InputFile } from "./files.ts";

const DEEPEST_NESTING = 200;
const MOST_CONTAINERS = 15e6;
const MOST_VALUES = 60e6;
/** V8 all but stops on an object with several million keys. */
const MOST_KEYS = 1e6;

const [QUOTE, ESCAPE, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,:[]{}');

/**
 * Has zod stop at the first wrong entry of a list. It would otherwise describe each of millions, in a hundred times the
 * file's size. Zod does not promise this option, so the tests of oversized input hold it to it.
 */
export const STOP_EARLY: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };

/** Why a text must not be parsed, if there is a reason. Two bytes of JSON can take fifty of memory. */
export function excessIn(json: string): string | undefined {
  const keysAtEachLevel: number[] = [];
  let [containers, values] = [0, 0];
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) {
      while (++at < json.length && json.charCodeAt(at) !== QUOTE) if (json.charCodeAt(at) === ESCAPE) at++;
    } else if (code === COMMA) {
      if (++values > MOST_VALUES) return `has more than the limit of ${count(MOST_VALUES)} values`;
    } else if (code === COLON && keysAtEachLevel.length > 0) {
      if (++keysAtEachLevel[keysAtEachLevel.length - 1]! > MOST_KEYS)
        return `has an object with more than the limit of ${count(MOST_KEYS)} keys`;
    } else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (keysAtEachLevel.push(0) > DEEPEST_NESTING)
        return `nests deeper than the limit of ${DEEPEST_NESTING} levels`;
      if (++containers > MOST_CONTAINERS)
        return `has more than the limit of ${count(MOST_CONTAINERS)} lists and objects`;
    } else if (code === CLOSE_LIST || code === CLOSE_OBJECT) keysAtEachLevel.pop();
  }
  return undefined;
}

export function requireNoExcess(file: Pick<InputFile, "name">, json: string): void {
  const excess = excessIn(json);
  if (excess !== undefined) throw badFile(file, `${excess}.`);
}

export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((member) => isDeeperThan(member, levels - 1));
}

export function readJsonFile(file: InputFile, mostBytes: number, format = "JSON"): unknown {
  const text = readText(file, mostBytes);
  requireNoExcess(file, text);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badFile(file, `is not ${format}: ${messageOf(error)}.`);
  }
}
