import type { LlamaContext } from "node-llama-cpp";
import pLimit from "p-limit";

interface NativeContext {
  sampleToken(...args: unknown[]): Promise<unknown>;
}

/**
 * Makes a context sample its sequences one at a time. node-llama-cpp samples them on several threads at once, and the
 * first reading of a batch's logits has llama.cpp put them in order, with no lock. Two threads that both do so
 * leave sequences with each other's logits, so one agent gets another's word or probabilities.
 *
 * It reaches into the library, whose version is pinned, and throws if that has changed.
 */
export function sampleOneAtATime(context: LlamaContext): LlamaContext {
  const native = (context as unknown as { _ctx: NativeContext })._ctx;
  const sample = native.sampleToken.bind(native);
  const inTurn = pLimit(1);
  Object.defineProperty(native, "sampleToken", {
    value: (...args: unknown[]) => inTurn(() => sample(...args)),
  });
  return context;
}
