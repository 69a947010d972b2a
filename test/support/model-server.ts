import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";

const CLOSED_TURN_TOKENS = 5;

export interface Chat {
  model: string;
  messages: { role: string; content: string }[];
  seed?: number;
  top_logprobs?: number;
  response_format?: { json_schema: { schema: { properties: Record<string, { enum?: string[] }> } } };
}

/** Answers in the server's place. `reply` is what it would have sent. */
export type Fault = (response: ServerResponse, reply: ReturnType<typeof replyTo>) => void;

export interface ServerScript {
  models?: string[];
  key?: string;
  /** Answers a request for the list of models. */
  listing?: (response: ServerResponse) => void;
  /** The most that it gives. 0 accepts the parameter and sends none. */
  logprobs?: number;
  /** Whether it goes on from an assistant's message, and repeats it as llama-server does. */
  continues?: boolean;
  rejects?: string[];
  thinks?: boolean;
  countsTokens?: boolean;
  latencyMilliseconds?: number;
  /** Called with each chat request, and its number from 0. */
  fault?: (chat: Chat, index: number) => Fault | undefined;
}

export function send(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export const failing =
  (status: number, message = "", retryAfter = "0"): Fault =>
  (response) =>
    send(response, status, { error: { message } }, { "retry-after": retryAfter });

export const FAULTS = {
  tooMany: failing(429, "Slow down"),
  crash: failing(500, "CUDA error"),
  hang: () => undefined,
  hangInBody: (response) => void response.writeHead(200).write("{"),
  truncated: (response, reply) => void response.end(JSON.stringify(reply).slice(0, 60)),
  dropped: (response) => void response.destroy(),
  noLogprobs: (response, reply) =>
    send(response, 200, { ...reply, choices: [{ ...reply.choices[0], logprobs: null }] }),
  oneLogprob: (response, reply) => {
    const logprobs = { content: [{ token: "2", top_logprobs: [{ token: "2", logprob: -1 }] }] };
    send(response, 200, { ...reply, choices: [{ ...reply.choices[0], logprobs }] });
  },
  brokenOff: (response, reply) =>
    send(response, 200, {
      ...reply,
      choices: [{ ...reply.choices[0], finish_reason: "error", error: { message: "Upstream died" } }],
    }),
} satisfies Record<string, Fault>;

/** Its tokenizer splits numbers into digits. After “1” comes “0” or the end. */
function candidatesAfter(lead: string, bytes: Buffer) {
  const tokens = lead.endsWith("1") ? ["0", "."] : "0123456789".split("").concat(" A", " B", " C", " D");
  return tokens.map((token, index) => ({
    token,
    logprob: Math.log((1 + bytes[index]!) / 256 / tokens.length),
  }));
}

/** It depends on the messages, the seed of a sample, and nothing else. */
function replyTo(chat: Chat, script: ServerScript) {
  const { logprobs = 20, continues = true, countsTokens = true, models = ["mock"] } = script;
  const last = chat.messages.at(-1)!;
  const lead = last.role === "assistant" ? last.content : "";
  const bytes = hash("sha256", JSON.stringify([chat.messages, chat.seed]), "buffer");
  const fields = Object.entries(chat.response_format?.json_schema.schema.properties ?? {}).map(
    ([name, { enum: allowed }], index) => [
      name,
      allowed ? allowed[bytes[0]! % allowed.length] : 1 + (bytes[index]! % 100),
    ],
  );
  const speech = `${continues ? lead : '"'}Message ${bytes.toString("hex", 0, 4)}." And so on.`;
  const candidates = candidatesAfter(lead, bytes).slice(0, Math.min(logprobs, chat.top_logprobs ?? 0));
  const words = chat.messages.flatMap(({ content }) => content.trim().split(/\s+/)).length;
  const content = fields.length > 0 ? JSON.stringify(Object.fromEntries(fields)) : speech;
  const usage = {
    prompt_tokens: words + (lead && !continues ? CLOSED_TURN_TOKENS : 0),
    completion_tokens: 3,
  };
  return {
    model: models.includes(chat.model) ? chat.model : models[0],
    choices: [
      {
        finish_reason: "stop",
        message: { content: script.thinks ? `<think>Hm, "well".</think>\n${content}` : content },
        logprobs: candidates.length > 0 ? { content: [{ token: "2", top_logprobs: candidates }] } : null,
      },
    ],
    usage: countsTokens ? usage : undefined,
  };
}

export async function listen(handle: (request: IncomingMessage, response: ServerResponse) => unknown) {
  const server = createServer((request, response) => void handle(request, response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = async () => {
    server.close().closeAllConnections();
  };
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { address, close, [Symbol.asyncDispose]: close };
}

/** An OpenAI-compatible server on loopback. Its script can be changed while it runs. */
export async function modelServer(script: ServerScript = {}) {
  const seen = { chats: [] as Chat[], headers: [] as IncomingMessage["headers"][], mostAtOnce: 0, tokens: 0 };
  let atOnce = 0;
  const server = await listen(async (request, response) => {
    const { key, models = ["mock"], rejects = [] } = script;
    const { authorization } = request.headers;
    seen.headers.push(request.headers);
    if (key !== undefined && authorization !== `Bearer ${key}`)
      return send(response, 401, { error: { message: `Incorrect API key: ${authorization}` } });
    if (request.url === "/v1/models" && script.listing) return script.listing(response);
    if (request.url === "/v1/models") return send(response, 200, { data: models.map((id) => ({ id })) });
    if (request.url !== "/v1/chat/completions") return send(response, 404, { detail: "Not Found" });

    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const chat = JSON.parse(body) as Chat;
    const rejected = rejects.find((name) => name in chat);
    if (rejected) return send(response, 400, { error: { message: `Unsupported parameter: '${rejected}'` } });
    const fault = script.fault?.(chat, seen.chats.length);
    seen.chats.push(chat);
    seen.mostAtOnce = Math.max(seen.mostAtOnce, ++atOnce);
    const waited = script.latencyMilliseconds && delay(script.latencyMilliseconds);
    const reply = replyTo(chat, script);
    await waited;
    atOnce -= 1;
    if (fault) return fault(response, reply);
    seen.tokens += (reply.usage?.prompt_tokens ?? 0) + (reply.usage?.completion_tokens ?? 0);
    send(response, 200, reply);
  });
  return { ...server, script, seen };
}
