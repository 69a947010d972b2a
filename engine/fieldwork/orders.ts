import type { DataOf } from "../kernel/system.ts";
import type { TimelineEntry } from "../kernel/timeline.ts";
import type { LedgerEntry } from "../minds/ledger.ts";
import type { Exchange } from "../store/transcripts.ts";
import type { answered } from "../systems/survey/events.ts";
import type { Questionnaire } from "../systems/survey/questionnaire.ts";

interface Sample extends Pick<TimelineEntry, "who" | "share"> {
  run: string;
  time: number;
}

/** Open answers to one question: of a wave or a round, under the question's key. */
export interface AnswerSource {
  source: string;
  key: string;
}

/** What the user asked for. `model` is `null` for rules. */
export type RoundOrder =
  | (Sample & { kind: "survey"; questionnaire: Questionnaire; model: string | null })
  | (Sample & { kind: "interview"; questions: string[]; model: string })
  | { kind: "comparison"; runs: string[]; agent: number; time: number; questions: string[]; model: string }
  | (AnswerSource & { kind: "coding"; themes: string[]; model: string });

export type Order<Kind extends RoundOrder["kind"]> = Extract<RoundOrder, { kind: Kind }>;

export interface OpenAnswer {
  run: string;
  time: number;
  agent: number;
  question: string;
  text: string;
}

/** What a round stores, by kind of row. */
export interface RoundRows {
  response: { agent: number } & Omit<DataOf<typeof answered>, "wave">;
  decision: LedgerEntry;
  exchange: Exchange;
  /** Runs from the most believable answer to the least. */
  ranking: { question: string; runs: string[] };
  /** `theme` is `null` where the answer failed. */
  label: OpenAnswer & { theme: string | null; probability: number | null };
}

/** A wave is named by its id, which cannot begin so. */
export const roundSource = (round: number) => `round:${round}`;

export function roundOf(source: string): number | undefined {
  return /^round:\d+$/.test(source) ? Number(source.slice("round:".length)) : undefined;
}
