import { hash } from "node:crypto";
import type { LanguageModel, WeighRequest, WriteRequest } from "./language-model.ts";

export interface AnswerCache {
  find(key: string): string | undefined;
  add(key: string, replyJson: string): void;
}

/**
 * Reuses a reply only for exactly the same model and request, because arms may differ by one word.
 * A request to write includes its seed, so that replicates do not become copies.
 * Runs that go side by side share `underWay`, so that arms with the same prompt get one answer, paid for once.
 */
export function withCache(
  model: LanguageModel,
  modelHash: string,
  cache: AnswerCache,
  underWay?: Map<string, Promise<unknown>>,
): LanguageModel {
  async function through<Reply extends object>(
    request: WeighRequest | WriteRequest,
    ask: () => Promise<Reply>,
  ) {
    const key = hash("sha256", JSON.stringify([modelHash, { ...request, owner: undefined }]));
    while (underWay?.has(key)) await underWay.get(key);
    const found = cache.find(key);
    if (found !== undefined) return { ...(JSON.parse(found) as Reply), cached: true };
    const asking = ask().then((reply) => {
      // A server in trouble may send nothing, and that should not outlast the trouble.
      if (!("text" in reply && reply.text === "")) cache.add(key, JSON.stringify(reply));
      return reply;
    });
    const forget = () => underWay?.delete(key);
    underWay?.set(key, asking.then(forget, forget));
    return asking;
  }

  return {
    weigh: (request, options) => through(request, () => model.weigh(request, options)),
    write: (request, options) => through(request, () => model.write(request, options)),
  };
}
