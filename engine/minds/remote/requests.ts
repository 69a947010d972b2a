import type { ChatCompletionCreateParamsNonStreaming } from "openai/resources/chat/completions";
import { userMessage, type Prompt, type ReplyFormat, type ServerAbilities } from "../language-model.ts";

/** What a model that cannot be kept from thinking may spend on that. */
const THINKING_TOKENS = 2048;
const MOST_STOPS = 4;
const BYTES_PER_TOKEN = 3;
/** What a chat template adds. */
const FRAME_TOKENS = 20;

/** What a request can do without, from what is missed least. */
export const OPTIONAL_PARAMETERS = [
  "chat_template_kwargs",
  "min_p",
  "reasoning_effort",
  "stop",
  "seed",
  "top_p",
  "max_tokens",
  "temperature",
];

/** With the parameters that vLLM and llama-server add to OpenAI's. */
type Body = ChatCompletionCreateParamsNonStreaming & {
  min_p: number;
  chat_template_kwargs: { enable_thinking: false };
  continue_final_message?: true;
  add_generation_prompt?: false;
};

export interface Ask {
  /** Its lead is sent unless it is empty. */
  prompt: Prompt;
  maxTokens: number;
  temperature: number;
  topP: number;
  seed?: number;
  stopAt?: string[];
  format?: ReplyFormat;
  topLogprobs?: number;
}

export type Dialect = Pick<ServerAbilities, "refuses" | "thinks">;

function schemaOf(format: ReplyFormat) {
  const percent = { type: "integer", minimum: 0, maximum: 100 };
  const properties =
    "oneOf" in format
      ? { answer: { type: "string", enum: format.oneOf } }
      : Object.fromEntries(format.percentagesOf.map((label) => [label, percent]));
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

function messagesOf(prompt: Prompt, { refuses }: Dialect): Body["messages"] {
  const { instructions, lead } = prompt;
  const asked: Body["messages"] = refuses.includes("system")
    ? [{ role: "user", content: `${instructions}\n\n${userMessage(prompt)}` }]
    : [
        { role: "system", content: instructions },
        { role: "user", content: userMessage(prompt) },
      ];
  return lead === "" ? asked : [...asked, { role: "assistant", content: lead }];
}

const limitOf = ({ maxTokens }: Ask, { thinks }: Dialect) => maxTokens + (thinks ? THINKING_TOKENS : 0);

export function bodyOf(model: string, ask: Ask, dialect: Dialect): object {
  const { prompt, format, topLogprobs, stopAt = [] } = ask;
  const { refuses } = dialect;
  const body: Body = {
    model,
    messages: messagesOf(prompt, dialect),
    [refuses.includes("max_tokens") ? "max_completion_tokens" : "max_tokens"]: limitOf(ask, dialect),
    temperature: ask.temperature,
    top_p: ask.topP,
    // llama-server would otherwise never draw an answer that is under 5% as likely as the likeliest.
    min_p: 0,
    seed: ask.seed,
    reasoning_effort: "none",
    chat_template_kwargs: { enable_thinking: false },
    ...(stopAt.length > 0 && { stop: stopAt.slice(0, MOST_STOPS) }),
    ...(prompt.lead !== "" && { continue_final_message: true, add_generation_prompt: false }),
    ...(topLogprobs !== undefined && { logprobs: true, top_logprobs: topLogprobs }),
    ...(format && {
      response_format: {
        type: "json_schema",
        json_schema: { name: "answer", strict: true, schema: schemaOf(format) },
      },
    }),
  };
  return Object.fromEntries(Object.entries(body).filter(([name]) => !refuses.includes(name)));
}

/** On the high side, since most text has four characters to a token. */
export const tokensIn = (text: string) => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

/** What a request may take, before the server has counted. */
export function mostTokensOf(ask: Ask, dialect: Dialect) {
  const { instructions, context, ending, lead } = ask.prompt;
  return {
    inputTokens: FRAME_TOKENS + tokensIn(instructions + context + ending + lead),
    outputTokens: limitOf(ask, dialect),
  };
}
