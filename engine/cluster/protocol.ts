/** What passes between the app and its workers. Both ends run the same release, so only `presence` must stay readable by others. */
import { z } from "zod";
import type { Settled } from "../errors.ts";
import type { Input, RunInputs } from "../inputs/input.ts";
import type { WeighRequest, WriteRequest } from "../minds/language-model.ts";
import type { Study } from "../study/design/schema.ts";

export const PREFIX = "populace";

export const keyOf = (...parts: string[]) => [PREFIX, ...parts].join(":");
export const runsQueue = (release: string) => `runs-${release}`;
export const questionsQueue = (worker: string) => `questions-${worker}`;
export const requestsKey = (job: string) => keyOf("requests", job);
export const answersChannel = (asker: string) => keyOf("answers", asker);

const word = z.string().regex(/^[\w.-]{1,300}$/);
const text = z.string().max(2000);
const whole = z.int().nonnegative();
const failure = z.object({ code: text, message: z.string(), badInput: z.boolean() });

export function settledOf<Value>(value: z.ZodType<Value>): z.ZodType<Settled<Value>> {
  return z.union([z.object({ value }), z.object({ error: failure })]);
}

/** Nothing, if the text is not of that form. */
export function readAs<Value>(schema: z.ZodType<Value>, json: string | null): Value | undefined {
  try {
    return schema.parse(JSON.parse(json ?? ""));
  } catch {
    return undefined;
  }
}

/** What a worker says of itself, for as long as it lives. */
export const presence = z.object({
  id: word,
  name: text,
  release: text,
  hardware: text.catch(""),
  /** What a model runs on. */
  device: text.catch(""),
  jobs: whole.catch(0),
  model: text.nullable().catch(null),
  /** Why it last turned work down. */
  refusal: z.string().nullable().catch(null),
  runsInHand: whole.catch(0),
  groupsInHand: whole.catch(0),
  runsDone: whole.catch(0),
  answersGiven: whole.catch(0),
  decisionsPerSecond: z.number().catch(0),
  answersPerSecond: z.number().catch(0),
});
export type Presence = z.output<typeof presence>;

type Named<Given> =
  Given extends Input<infer Description> ? { description: Description; content: string } : Given;

/** What the runs of one arm start from. Each large part is named by its hash, and fetched only by workers that lack it. */
export interface Kit {
  study: Study;
  inputs: { [Kind in keyof RunInputs]: Named<RunInputs[Kind]> };
  /** For a branch, its parent's run file. */
  parent?: string;
}

export const sha256 = z.hash("sha256");

export const runJob = z.object({
  study: word,
  id: word,
  run: z.object({ arm: word, replicate: whole, seed: whole }),
  kit: sha256,
  /** It takes all of a computer's cores. */
  isLarge: z.boolean(),
});
export type RunJob = z.output<typeof runJob>;

export const wantedModel = z.object({
  reference: z.string(),
  name: z.string(),
  sha256: z.string(),
  contextTokens: whole,
});
export type WantedModel = z.output<typeof wantedModel>;

export type Request = { weigh: WeighRequest } | { write: WriteRequest };

export const questionJob = z.object({ asker: word, model: wantedModel });
/** A job's group. One that is empty only has the worker load the model. */
export const groupOfRequests = z.array(z.custom<Request>());
export type QuestionJob = z.output<typeof questionJob>;

const identity = z.object({
  name: text,
  sha256: text,
  device: text,
  gpuLayers: whole,
  totalLayers: whole,
  sequences: whole,
});
const reply = z.union([
  // JSON turns NaN into null. It must reach the mind, which records a failed answer.
  z.object({ probabilities: z.array(z.number().catch(NaN)) }),
  z.object({ text: z.string(), truncated: z.boolean() }),
]);
export type Reply = z.output<typeof reply>;

/** An error in `answered` means that the worker cannot serve the model at all. */
export const answers = z.object({
  job: word,
  answered: settledOf(z.object({ identity, replies: z.array(settledOf(reply)) })).catch({
    error: { code: "bad-delivery", message: "Its answers cannot be read.", badInput: false },
  }),
});
export type Answers = z.output<typeof answers>;
