import { hash } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { Random } from "../../../engine/kernel/random.ts";
import type { LoadedModel, WeighRequest, WriteRequest } from "../../../engine/minds/language-model.ts";
import { scriptedModel } from "../scripted-model.ts";

const MALFORMED_SHARE = 0.08;
const LATE_MILLISECONDS = 2;
const STRAGGLERS = { share: 0.02, milliseconds: 25 };

const BAD_WEIGHTS: ((weights: number[]) => number[])[] = [
  () => [],
  (weights) => weights.map(() => 0),
  (weights) => weights.slice(1),
  (weights) => [...weights, 0.5],
  (weights) => weights.with(0, NaN),
  (weights) => weights.with(0, Infinity),
  (weights) => weights.map((_, label) => (label === 0 ? -0.1 : 0.6)),
];
const BAD_TEXTS = ["", " \n", '{"A": 4', "\u0000\u001B[2J", "Half a pair \uD83D", "word ".repeat(200)];

export const LOST = "The reply was lost.";

interface Manners {
  /** Settles which replies are malformed, and how. */
  seed: number;
  /** Settles how late each reply is. Without it, all come at once and in order. */
  lateness?: number;
  /** The request with this number gets an error, as from a server whose retries are used up. */
  lost?: number;
}

/**
 * A malformed reply is recorded as a failed answer and not asked again, so it is part of what a digest covers. Which replies
 * are malformed therefore follows from the request alone. When they come, and which is lost, must make no difference.
 */
export function unrulyModel({ seed, lateness, lost }: Manners): LoadedModel {
  const model = scriptedModel();
  let received = 0;
  /** Waits as long as the reply is late, and gives its fault if it has one. */
  async function faultOf<Fault>(request: WeighRequest | WriteRequest, faults: Fault[]) {
    if (received++ === lost) throw new Error(LOST);
    const key = hash("sha256", JSON.stringify({ ...request, owner: null }), "buffer").readInt32LE();
    if (lateness !== undefined) {
      const timing = new Random(lateness, "lateness", key);
      const isStraggler = timing.next() < STRAGGLERS.share;
      await delay(isStraggler ? STRAGGLERS.milliseconds : timing.between(0, LATE_MILLISECONDS));
    }
    const random = new Random(seed, "fault", key);
    return random.next() < MALFORMED_SHARE ? faults[random.below(faults.length)] : undefined;
  }
  return {
    ...model,
    async weigh(request, options) {
      const spoil = await faultOf(request, BAD_WEIGHTS);
      const { probabilities } = await model.weigh(request, options);
      return { probabilities: spoil?.(probabilities) ?? probabilities };
    },
    async write(request, options) {
      // An interview with no answer is an error, and not a recorded failure.
      if (options?.onText) return model.write(request, options);
      const text = await faultOf(request, BAD_TEXTS);
      return text === undefined ? model.write(request, options) : { text, truncated: false };
    },
  };
}
