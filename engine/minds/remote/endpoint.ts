import { hostOf } from "./address.ts";
import {
  complaintIn,
  failureOfNetwork,
  failureOfStatus,
  isWebPage,
  quoted,
  ServerFailure,
} from "./failures.ts";
import { readCompletion, readModels, type Completion, type ServedModel } from "./replies.ts";

const LARGEST_REPLY_MEGABYTES = 8;
/** Some servers want any word for a key, and taking that out of replies would change what a model wrote. */
const SHORTEST_REAL_KEY = 8;
const HIDDEN = "[key]";

/** One address of an OpenAI-compatible API. Each call is one request, and no key is in what it returns or throws. */
export class Endpoint {
  readonly base: string;
  readonly host: string;
  readonly #key: string | undefined;
  readonly #timeoutSeconds: number;

  constructor(base: string, key: string | undefined, timeoutSeconds: number) {
    this.base = base;
    this.host = hostOf(base);
    this.#key = key;
    this.#timeoutSeconds = timeoutSeconds;
  }

  /** Nothing, if the server keeps no list. */
  async models(signal?: AbortSignal): Promise<ServedModel[] | undefined> {
    try {
      const models = readModels(await this.#request("/models", undefined, signal));
      if (models !== undefined) return models.map((model) => ({ ...model, id: this.#hide(model.id) }));
    } catch (error) {
      if (error instanceof ServerFailure && error.code === "server-wrong-path") return undefined;
      throw error;
    }
    throw new ServerFailure(
      "server-not-an-api",
      `${this.host} answers, but not as an OpenAI-compatible API.`,
    );
  }

  async complete(body: object, signal?: AbortSignal): Promise<Completion> {
    const json = await this.#request("/chat/completions", body, signal);
    const completion = readCompletion(json);
    if (completion !== undefined) {
      const { text, model } = completion;
      return { ...completion, text: this.#hide(text), model: model && this.#hide(model) };
    }
    const complaint = complaintIn(
      JSON.stringify((json as { choices?: unknown[] } | null)?.choices?.[0] ?? json),
    );
    throw new ServerFailure(
      "server-bad-reply",
      `${this.host} sent a reply that is no whole chat completion.${quoted(this.#hide(complaint, 1))}`,
    );
  }

  #hide(text: string, shortest = SHORTEST_REAL_KEY): string {
    const key = this.#key;
    return key === undefined || key.length < shortest ? text : text.replaceAll(key, HIDDEN);
  }

  async #request(path: string, body: object | undefined, signal: AbortSignal | undefined): Promise<unknown> {
    const { host } = this;
    const { response, text } = await this.#exchange(path, body, signal);
    if (!response.ok) {
      throw failureOfStatus({
        host,
        path: new URL(this.base).pathname,
        status: response.status,
        headers: response.headers,
        complaint: this.#hide(complaintIn(text), 1),
        hasKey: this.#key !== undefined,
      });
    }
    if (isWebPage(text))
      throw new ServerFailure("server-not-an-api", `${host} sent a web page, and is no API at this address.`);
    try {
      return JSON.parse(text);
    } catch {
      throw new ServerFailure("server-bad-reply", `${host} sent a reply that is cut short, or is not JSON.`);
    }
  }

  /** The time limit covers the body too, since a server may hang after its headers. */
  async #exchange(path: string, body: object | undefined, signal: AbortSignal | undefined) {
    signal?.throwIfAborted();
    const stop = new AbortController();
    const abort = () => stop.abort();
    const timer = setTimeout(abort, this.#timeoutSeconds * 1000);
    signal?.addEventListener("abort", abort);
    try {
      const response = await fetch(this.base + path, {
        headers: {
          accept: "application/json",
          ...(body && { "content-type": "application/json" }),
          ...(this.#key !== undefined && { authorization: `Bearer ${this.#key}` }),
        },
        ...(body && { method: "POST", body: JSON.stringify(body) }),
        redirect: "manual",
        signal: stop.signal,
      });
      return { response, text: await this.#bodyOf(response) };
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof ServerFailure) throw error;
      if (!stop.signal.aborted) throw failureOfNetwork(this.host, error);
      throw new ServerFailure(
        "server-timeout",
        `${this.host} did not answer within ${this.#timeoutSeconds} s.`,
      );
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }

  async #bodyOf({ body }: Response): Promise<string> {
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of body ?? []) {
      bytes += chunk.length;
      if (bytes > LARGEST_REPLY_MEGABYTES * 1e6) {
        throw new ServerFailure(
          "server-bad-reply",
          `${this.host} sent a reply of more than ${LARGEST_REPLY_MEGABYTES} MB.`,
        );
      }
      chunks.push(chunk);
    }
    return Buffer.concat(chunks).toString();
  }
}
