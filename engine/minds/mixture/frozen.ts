import { hash } from "node:crypto";
import { parse, stringify } from "devalue";
import { z } from "zod";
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

const list = z.array(z.unknown());
const outline = z.object({ questions: z.map(z.string(), z.object({ lessons: list, forecast: list })) });

function parsed(packed: string): Frozen | undefined {
  try {
    return parse(packed) as Frozen;
  } catch {
    return undefined;
  }
}

export function unpack(packed: string): Frozen {
  const frozen = parsed(packed);
  if (typeof frozen?.version === "number" && frozen.version > SURROGATE_VERSION)
    throw new PopulaceError(
      "newer-format",
      "This run's surrogate was made by a newer Populace. Update to resume it.",
    );
  if (z.validate(outline, frozen)) return frozen;
  throw new PopulaceError("unreadable-file", "This run's surrogate is damaged.");
}
