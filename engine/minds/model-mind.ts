import pLimit from "p-limit";
import { PopulaceError } from "../errors.ts";
import type { Answer, AskedCase, Batch, DecisionCounts, Mind } from "../kernel/question.ts";
import { Random, SEED_RANGE } from "../kernel/random.ts";
import type { Relevance } from "../kernel/self/relevance.ts";
import type { LanguageModel } from "./language-model.ts";
import { keyOf, type Ledger, type LedgerEntry, type Referral } from "./ledger.ts";
import type { Narrator } from "./prompts/narrator.ts";
import { Phrasing } from "./prompts/phrasing.ts";
import { compose } from "./prompts/presentation.ts";
import { readChoice, readSpeech, type Asking } from "./reading.ts";
import { isRefusal } from "./refusals.ts";
import type { MindSettings } from "./settings.ts";

/** Enough to fill the model's parallel sequences, without building a whole city's prompts at once. */
const QUESTIONS_IN_FLIGHT = 64;
/** A wider model has as many waiting as it works on, so that it never waits for the next. */
const IN_FLIGHT_PER_WIDTH = 2;
const ANSWERS_BEFORE_JUDGING = 10;

/** After an error it asks no more, but waits for every question in flight, so that none outlives its run. */
export async function inFlight<Item, Reply>(
  items: Item[],
  ask: (item: Item) => Promise<Reply>,
  width = 0,
): Promise<Reply[]> {
  const limit = pLimit(Math.max(QUESTIONS_IN_FLIGHT, IN_FLIGHT_PER_WIDTH * width));
  const errors: unknown[] = [];
  const replies = await limit.map(items, (item) =>
    errors.length > 0 ? undefined : ask(item).catch((error: unknown) => void errors.push(error)),
  );
  if (errors.length > 0) throw errors[0];
  return replies as Reply[];
}

export interface ModelMindParts {
  model: LanguageModel;
  width?: number;
  settings: MindSettings;
  narrator: Narrator;
  relevance: Relevance;
  /** In place of those for playing a person. */
  instructions?: string;
  ledger: Ledger;
  cohort: string;
  onAnswer?: () => void;
}

export class ModelMind implements Mind {
  readonly #parts: ModelMindParts;
  /** Counted since this start or resume, so that the user can choose to go on past a pause. */
  #asked = 0;
  #failed = 0;

  constructor(parts: ModelMindParts) {
    this.#parts = parts;
  }

  answer(batch: Batch, counts: DecisionCounts): Promise<Answer[]> {
    return inFlight(batch.cases, (asked) => this.#answerOne(batch, asked, counts), this.#parts.width);
  }

  async #answerOne(batch: Batch, asked: AskedCase<unknown>, counts: DecisionCounts): Promise<Answer> {
    const { ledger, onAnswer } = this.#parts;
    const recorded = ledger.find(keyOf(batch, asked));
    if (recorded !== undefined) {
      counts[recorded.source] += 1;
      return recorded.answer;
    }
    const entry = await this.#consult(batch, asked, await compose(batch, asked, this.#parts));
    ledger.add(entry);
    counts[entry.source] += 1;
    onAnswer?.();
    this.#judge(entry.failure);
    return entry.answer;
  }

  /** Writes the prompt now, as the agent is, for the model to answer later. The answer does not enter the ledger. */
  async prepare(batch: Batch, asked: AskedCase<unknown>): Promise<() => Promise<LedgerEntry>> {
    const composed = await compose(batch, asked, this.#parts);
    return async () => {
      const entry = await this.#consult(batch, asked, composed);
      this.#judge(entry.failure);
      return entry;
    };
  }

  async #consult(
    batch: Batch,
    asked: AskedCase<unknown> & { referral?: Referral },
    { context, options, presentations }: Awaited<ReturnType<typeof compose>>,
  ): Promise<LedgerEntry> {
    const { model, settings, cohort, instructions = new Phrasing(settings).instructions } = this.#parts;
    const { question, parameters } = batch;
    const { agent, features, draw, referral } = asked;
    const opening = { instructions, context };
    const seed = Math.floor(draw * SEED_RANGE);
    const asking: Asking = { model, mind: settings, opening, owner: { cohort, agent }, seed };

    const drawn = () => presentations[new Random(seed, "order").below(presentations.length)]!;
    const isSpeech = question.form === "speech";
    const { readings, verdict, method } = isSpeech
      ? await readSpeech(asking, presentations[0]!, question.maxTokens(parameters, asked.features))
      : await readChoice(asking, settings.drawOneOrder ? [drawn()] : presentations);
    const origin = readings.every((reading) => reading.cached) ? "cache" : "model";
    const { answer } = verdict;
    const isRefused = isSpeech && question.isRefusable && typeof answer === "string" && isRefusal(answer);
    return {
      ...keyOf(batch, asked),
      ...verdict,
      answer: isRefused ? { refusal: answer } : answer,
      ...opening,
      source: verdict.failure === null ? origin : "failed",
      method,
      draw,
      features,
      options,
      readings,
      referral,
    };
  }

  #judge(failure: string | null): void {
    this.#asked += 1;
    if (failure === null) return;
    this.#failed += 1;
    const allowed = this.#parts.settings.maximumFailureShare * Math.max(this.#asked, ANSWERS_BEFORE_JUDGING);
    if (this.#failed <= allowed) return;
    throw new PopulaceError(
      "too-many-failures",
      `${this.#failed} of the model's last ${this.#asked} answers failed. ${failure} ` +
        "If it keeps failing, run a copy of the study with another model, way of reading a choice, or limit on failures.",
    );
  }
}
