import { hash } from "node:crypto";
import type { LanguageModel, WeighRequest, WriteRequest } from "./language-model.ts";

export interface AnswerCache {
  find(key: string): string | undefined;
  add(key: string, replyJson: string): void;
}

/**
 * Reuses a reply only for exactly the same model and request, because arms may differ by one word.
 * A request to write includes its seed, so that replicates do not become copies.
 */
export function withCache(model: LanguageModel, modelHash: string, cache: AnswerCache): LanguageModel {
  async function through<Reply extends object>(
    request: WeighRequest | WriteRequest,
    ask: () => Promise<Reply>,
  ) {
    const key = hash("sha256", JSON.stringify([modelHash, { ...request, owner: undefined }]));
    const found = cache.find(key);
    if (found !== undefined) return { ...(JSON.parse(found) as Reply), cached: true };
    const reply = await ask();
    cache.add(key, JSON.stringify(reply));
    return reply;
  }

  return {
    weigh: (request, options) => through(request, () => model.weigh(request, options)),
    write: (request, options) => through(request, () => model.write(request, options)),
  };
}
