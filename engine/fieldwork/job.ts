import { setImmediate } from "node:timers/promises";
import { InputError } from "../errors.ts";
import { count } from "../wording.ts";
import type { RoundOrder, RoundRows } from "./orders.ts";

const MOST_ANSWERS = { rules: 2_000_000, model: 100_000 };
/** Answers are stored, and the window gets its turn, after this many agents. */
const AGENTS_AT_A_TIME = { rules: 500, model: 8 };

export interface Sheet {
  signal: AbortSignal;
  add<Kind extends keyof RoundRows>(this: void, kind: Kind, rows: RoundRows[Kind][]): void;
}

/** A round that has been checked, and is ready to start. */
export interface Job {
  study: string;
  order: RoundOrder;
  /** How many answers it is to get. */
  total: number;
  work: (sheet: Sheet) => Promise<void>;
}

export function refuseTooMany(answers: number, mind: keyof typeof MOST_ANSWERS): number {
  if (answers <= MOST_ANSWERS[mind]) return answers;
  const limit = count(MOST_ANSWERS[mind]);
  throw new InputError(
    "too-many-answers",
    `That is ${count(answers)} answers, and a round may have ${limit}. Ask a share of the agents.`,
  );
}

export async function inParts<Item>(
  items: Item[],
  mind: keyof typeof AGENTS_AT_A_TIME,
  { signal }: Sheet,
  work: (part: Item[]) => Promise<void>,
) {
  for (let first = 0; first < items.length; first += AGENTS_AT_A_TIME[mind]) {
    signal.throwIfAborted();
    await work(items.slice(first, first + AGENTS_AT_A_TIME[mind]));
    await setImmediate();
  }
}
