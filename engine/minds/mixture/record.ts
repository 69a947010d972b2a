import type { Referral } from "../ledger.ts";
import type { Audits } from "./audit.ts";
import type { Selection } from "./selection.ts";

/** Decisions by the model, for each reason, by the surrogate, and speech in a rule's stock words. */
export type Answered = Record<Referral["reason"] | "surrogate" | "stock", number>;

export const noAnswers = (): Answered => ({
  focal: 0,
  unfamiliar: 0,
  audit: 0,
  drift: 0,
  surrogate: 0,
  stock: 0,
});

/** How one run's mixture dealt with one kind of question. */
export interface QuestionRecord {
  answered: Answered;
  /** The model's answers behind the frozen surrogate. */
  training: number;
  /** Neither, for speech. */
  selection: Selection | null;
  audits: Audits | null;
  retrainings: number;
  drifts: number;
}

export interface MixtureRecord {
  /** The hash of the frozen surrogate, and the model calls that taught it. Runs that start from the same one share those. */
  surrogate: string;
  trainingCalls: number;
  /** By kind of question. */
  questions: Record<string, QuestionRecord>;
}
