import { z } from "zod";
import { STOP_EARLY } from "../../inputs/json.ts";
import type { ReplyFormat } from "../language-model.ts";
import { shortName } from "./address.ts";

export const LONGEST_MODEL_NAME = 500;
const OPENING_QUOTE = /^["“«「]\s*/;
const THOUGHT = /^\s*<think>(?:.*?<\/think>\s*|.*)/s;

const tokens = z.int().nonnegative();
const modelName = z.string().max(LONGEST_MODEL_NAME);
/** JSON has no minus infinity, so a server may write null. */
const candidate = z.object({ token: z.string(), logprob: z.number().nullable() });

/** A service may end a reply in an error after it has sent the status 200. What it has by then is only a fragment. */
const BROKEN_OFF = ["error", "abort"];

const choice = z.object({
  finish_reason: z
    .string()
    .refine((reason) => !BROKEN_OFF.includes(reason))
    .nullish(),
  error: z.null().optional(),
  message: z.object({
    content: z.string().nullish(),
    refusal: z.string().nullish(),
    reasoning_content: z.unknown().optional(),
    reasoning: z.unknown().optional(),
  }),
  logprobs: z
    .object({ content: z.array(z.object({ token: z.string(), top_logprobs: z.array(candidate).min(1) })) })
    .optional()
    .catch(undefined),
});

const completion = z.object({
  model: modelName.optional().catch(undefined),
  choices: z.array(choice).min(1),
  usage: z
    .object({
      prompt_tokens: tokens.positive(),
      completion_tokens: tokens,
      completion_tokens_details: z.object({ reasoning_tokens: tokens }).optional().catch(undefined),
    })
    .optional()
    .catch(undefined),
});

const models = z.object({
  data: z
    .array(
      z.object({
        id: modelName,
        root: modelName.optional().catch(undefined),
        meta: z.object({ n_params: z.number(), size: z.number() }).optional().catch(undefined),
      }),
    )
    .nullable(),
});

/** One token of a reply, with the likeliest that could have stood there. */
export interface Position {
  token: string;
  candidates: { token: string; probability: number }[];
}

export interface Completion {
  model: string | undefined;
  /** Without any thought that came before it. */
  text: string;
  truncated: boolean;
  hasThought: boolean;
  /** Empty, if the server gave no log-probabilities. */
  positions: Position[];
  usage: { inputTokens: number; outputTokens: number } | undefined;
}

export interface ServedModel {
  id: string;
  /** What else the server tells of the weights: llama-server their number and size, and vLLM where they came from. */
  build: string;
}

export function readModels(json: unknown): ServedModel[] | undefined {
  const { data: parsed } = models.safeParse(Array.isArray(json) ? { data: json } : json, STOP_EARLY);
  if (parsed === undefined) return undefined;
  return (parsed.data ?? []).map(({ id, root, meta }) => ({
    id,
    build: meta ? `${meta.n_params} parameters in ${meta.size} bytes` : root ? shortName(root) : "",
  }));
}

/** Some servers give a token as the vocabulary spells it, with a mark for the space. */
const spelled = (token: string) => token.replace(/^[▁Ġ]/, " ");

export function readCompletion(json: unknown): Completion | undefined {
  const { data: parsed } = completion.safeParse(json, STOP_EARLY);
  if (parsed === undefined) return undefined;
  const { model, choices, usage } = parsed;
  const { message, finish_reason: reason, logprobs } = choices[0]!;
  const content = reason === "content_filter" ? "" : (message.content ?? message.refusal ?? "");
  const thoughtApart =
    message.reasoning_content || message.reasoning || usage?.completion_tokens_details?.reasoning_tokens;
  return {
    model,
    text: content.replace(THOUGHT, ""),
    truncated: reason === "length",
    hasThought: Boolean(thoughtApart) || THOUGHT.test(content),
    positions: (logprobs?.content ?? []).map((position) => ({
      token: spelled(position.token),
      candidates: position.top_logprobs.map(({ token, logprob }) => ({
        token: spelled(token),
        probability: Math.min(1, Math.exp(logprob ?? -Infinity)),
      })),
    })),
    usage: usage && { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens },
  };
}

/** llama-server repeats the words that were written for the model, and a model may come up with them itself. */
export function afterLead(text: string, lead: string): string {
  const [start, words] = [text.trimStart(), lead.trim()];
  return start.startsWith(words) ? start.slice(words.length).trimStart() : start;
}

/** The label or the JSON in a reply. Anything else comes back as it is, and then fails as an answer. */
export function answerIn(text: string, lead: string, format: ReplyFormat): string {
  const bare = text.trim().replace(/^```(?:json)?(.*)```$/s, "$1");
  if ("percentagesOf" in format) return bare.trim();
  let answer: unknown;
  try {
    answer = (JSON.parse(bare) as { answer?: unknown }).answer;
  } catch {
    answer = undefined;
  }
  const given = typeof answer === "string" || typeof answer === "number" ? String(answer) : undefined;
  const label = given ?? /^[*"]*([^\s*"]+?)[*".)]*$/.exec(afterLead(bare, lead))?.[1];
  return label !== undefined && format.oneOf.includes(label) ? label : text;
}

/** What was said, up to the first of `stopAt`. Where no quotation was opened, a quotation mark does not end it. */
export function speechIn(text: string, lead: string, stopAt: string[], wasLed: boolean) {
  const isOpened = lead === "" || wasLed || OPENING_QUOTE.test(text.trimStart());
  const said = lead === "" ? text.trimStart() : afterLead(text, lead).replace(OPENING_QUOTE, "");
  const ends = stopAt
    .filter((stop) => isOpened || stop.trim() === "")
    .map((stop) => said.indexOf(stop))
    .filter((at) => at >= 0);
  return { text: said.slice(0, Math.min(...ends)), isEnded: ends.length > 0 };
}
