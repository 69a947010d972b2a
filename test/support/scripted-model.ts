import { hash } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import type {
  CallOptions,
  LoadedModel,
  ModelSource,
  WeighRequest,
  WriteRequest,
} from "../../engine/minds/language-model.ts";

export interface Script {
  /** Each reply is late by up to this much, so replies come in a different order every time. */
  jitterMilliseconds?: number;
  weigh?: (request: WeighRequest) => number[];
  write?: (request: WriteRequest) => string | undefined;
  sha256?: string;
}

const bytesOf = (request: WeighRequest | WriteRequest) =>
  hash("sha256", JSON.stringify({ ...request, owner: null }), "buffer");

/** A model whose replies depend on the whole request and on nothing else. */
export function scriptedModel(
  script: Script = {},
): LoadedModel & { requests: (WeighRequest | WriteRequest)[] } {
  const requests: (WeighRequest | WriteRequest)[] = [];
  const receive = async (request: WeighRequest | WriteRequest, { signal }: CallOptions = {}) => {
    if (script.jitterMilliseconds)
      await delay(Math.random() * script.jitterMilliseconds, undefined, { signal });
    signal?.throwIfAborted();
    requests.push(request);
  };
  return {
    requests,
    identity: {
      name: "Scripted",
      sha256: script.sha256 ?? "0",
      device: "none",
      gpuLayers: 0,
      totalLayers: 0,
      sequences: 1,
    },
    meter: { reusedTokens: 0, readTokens: 0, readMilliseconds: 0, writtenTokens: 0, writeMilliseconds: 0 },
    keepsPrefixes: true,
    async weigh(request, options) {
      await receive(request, options);
      const hashed = request.labels.map(
        (_, index) => (1 + bytesOf(request)[index]!) / 256 / request.labels.length,
      );
      return { probabilities: script.weigh?.(request) ?? hashed };
    },
    async write(request, options) {
      await receive(request, options);
      const text = script.write?.(request) ?? `Message ${bytesOf(request).toString("hex", 0, 6)}.`;
      options?.onText?.(text);
      return { text, truncated: false };
    },
    dispose: async () => undefined,
  };
}

export function sourceOf(model: LoadedModel): ModelSource {
  return {
    check: async () => undefined,
    sha256Of: async () => model.identity.sha256,
    load: async () => model,
    loadEmbedder: () => Promise.reject(new Error("There is no scripted embedder")),
  };
}

export const SCRIPTED_MIND = { "mind.kind": "model", "mind.model": "scripted" };
