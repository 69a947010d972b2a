import { hash } from "node:crypto";
import { parse, stringify } from "devalue";
import { PopulaceError } from "../../errors.ts";
import type { Lesson } from "./inputs.ts";
import type { Selection } from "./selection.ts";
import type { Surrogate } from "./surrogate.ts";

export const SURROGATE_VERSION = 1;

/** What is known of one kind of question before a run begins. */
export interface Taught {
  lessons: Lesson[];
  /** Neither, where the rehearsal did not ask it often enough. */
  selection: Selection | null;
  surrogate: Surrogate | null;
  /** Decisions per person in each stretch of the rehearsal. */
  forecast: number[];
}

/** The surrogates from which all runs of some arms start. */
export interface Frozen {
  version: number;
  /** The hashes of the model's file, and of all the prompts that it answered. */
  key: { model: string; prompts: string };
  questions: Map<string, Taught>;
  /** Those that its lessons took, whether or not they came from the cache. */
  modelCalls: number;
}

export const pack = (frozen: Frozen) => stringify(frozen);

export const hashOf = (packed: string) => hash("sha256", packed);

export function unpack(packed: string): Frozen {
  const frozen = parse(packed) as Frozen;
  if (frozen.version > SURROGATE_VERSION)
    throw new PopulaceError(
      "newer-format",
      "This run's surrogate was made by a newer Populace. Update to resume it.",
    );
  return frozen;
}
