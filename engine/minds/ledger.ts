import { PopulaceError } from "../errors.ts";
import type { Answer, AskedCase, Batch, DecisionSource, Mind } from "../kernel/question.ts";
import type { Reading, Verdict } from "./reading.ts";
import type { MindSettings } from "./settings.ts";

export interface LedgerKey {
  question: string;
  agent: number;
  time: number;
  occurrence: number;
}

/** Why a mixture put a decision to the model. */
export interface Referral {
  reason: "focal" | "unfamiliar" | "audit" | "drift";
  /** For an audit, what the surrogate would have answered. */
  predicted?: readonly number[];
}

/** One decision by a model, with all that is needed to audit it. The run file names the model. */
export interface LedgerEntry extends LedgerKey, Verdict<Answer> {
  source: DecisionSource;
  method: MindSettings["reading"] | "text";
  draw: number;
  features: unknown;
  options: string[];
  instructions: string;
  context: string;
  readings: Reading[];
  referral?: Referral;
}

export type Recorded = Pick<LedgerEntry, "answer" | "source">;

/** Inference is not bit-stable, so an answer is written here before it applies, and never asked twice. */
export interface Ledger {
  find(key: LedgerKey): Recorded | undefined;
  add(entry: LedgerEntry): void;
}

/** For answers that are never replayed. */
export const NO_LEDGER: Ledger = { find: () => undefined, add: () => undefined };

export function keyOf({ question, time }: Batch, { agent, occurrence }: AskedCase<unknown>): LedgerKey {
  return { question: question.id, agent, time, occurrence };
}

/** Gives the recorded answers again, with no model. */
export function replayMind(
  recordOf: (batch: Batch, asked: AskedCase<unknown>) => Recorded | undefined,
): Mind {
  return {
    answer: (batch, counts) =>
      batch.cases.map((asked) => {
        const recorded = recordOf(batch, asked);
        if (recorded === undefined) {
          const what = `${batch.question.id} for agent ${asked.agent} at ${batch.time} s`;
          throw new PopulaceError("replay-differs", `The ledger has no answer to ${what}.`);
        }
        counts[recorded.source] += 1;
        return recorded.answer;
      }),
  };
}
