import type { z } from "zod";
import type { Self } from "./self/selves.ts";
import type { Treatment } from "./treatments.ts";

/** A kind of decision that a system puts to agents. Any mind can answer it. */
interface QuestionBase<Features, Parameters> {
  id: string;
  title: string;
  /** All that the decision may depend on, besides the agent's persona and memories. */
  features: z.ZodType<Features>;
  /** A Mustache template, filled from `words`. The mind adds the answer format. */
  prompt: string;
  words(features: Features, parameters: Parameters): Record<string, string | boolean>;
  /** The rule in a sentence, shown wherever rules made the decisions. */
  ruleInWords: string;
  /** Its prompt says how the agent stands on every variable, as an interview's does. */
  isAboutTheSelf?: boolean;
}

export interface ChoiceQuestion<Features, Parameters> extends QuestionBase<Features, Parameters> {
  form: "choice";
  /** At most 26. */
  options(features: Features, parameters: Parameters): string[];
  /** A weight for each option. */
  rule(features: Features, parameters: Parameters): readonly number[];
}

export interface Scale {
  min: number;
  max: number;
  minLabel: string;
  maxLabel: string;
  /** Its points count something, such as tenths of a sum, so its ends cannot change places. */
  isAmount?: boolean;
}

export interface RatingQuestion<Features, Parameters> extends QuestionBase<Features, Parameters> {
  form: "rating";
  scale(parameters: Parameters, features: Features): Scale;
  /** A point on the scale, which may be fractional, or a weight for each whole point. */
  rule(features: Features, parameters: Parameters): number | readonly number[];
}

/** What an utterance means travels beside it as typed data. Nothing ever parses its wording. */
export interface SpeechQuestion<Features, Parameters> extends QuestionBase<Features, Parameters> {
  form: "speech";
  maxTokens(parameters: Parameters, features: Features): number;
  /** A model may decline to write it. The mind then answers with a `Refusal`. */
  isRefusable?: boolean;
  rule(features: Features, parameters: Parameters): string;
}

export type Question<Features = unknown, Parameters = unknown> =
  | ChoiceQuestion<Features, Parameters>
  | RatingQuestion<Features, Parameters>
  | SpeechQuestion<Features, Parameters>;

/** One agent's instance of a question. */
export interface Case<Features> {
  agent: number;
  features: Features;
  /** Keys the draw in place of time and occurrence, so that the same thing gets the same draw whenever it is asked. */
  round?: number;
}

export interface AskedCase<Features> extends Case<Features> {
  /** How often this agent has had this question at this time already. */
  occurrence: number;
  /** The keyed uniform draw that settles a distribution, and seeds any text. */
  draw: number;
}

export interface Batch<Features = unknown, Parameters = unknown> {
  question: Question<Features, Parameters>;
  parameters: Parameters;
  time: number;
  cases: AskedCase<Features>[];
  /** Not for an outsider. */
  selfOf: (agent: number) => Self;
  /** The interventions so far. */
  treatments?: readonly Treatment[];
}

/** What a model wrote in place of what it was asked for. */
export interface Refusal {
  refusal: string;
}

/** A point on a scale, a distribution, or wording. `null` is a failed answer. */
export type Answer = number | readonly number[] | string | Refusal | null;

export type DecisionSource = "rules" | "model" | "cache" | "surrogate" | "failed";
export type DecisionCounts = Record<DecisionSource, number>;

export function noDecisions(): DecisionCounts {
  return { rules: 0, model: 0, cache: 0, surrogate: 0, failed: 0 };
}

export function totalDecisions(counts: DecisionCounts): number {
  return Object.values(counts).reduce((sum, value) => sum + value, 0);
}

export interface Mind {
  /** Answers in the order of the cases, and adds each to `counts`. Rules return no promise. */
  answer(batch: Batch, counts: DecisionCounts): Answer[] | Promise<Answer[]>;
}
