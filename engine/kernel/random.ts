import { firstWhere } from "./search.ts";

/** Seeds that are handed on, to a replicate or to a model, are whole numbers below this. */
export const SEED_RANGE = 2 ** 31;

const TWO_TO_32 = 2 ** 32;
const TWO_TO_53 = 2 ** 53;
export const GOLDEN_RATIO_32 = 0x9e3779b9;

/** MurmurHash3's finalizer: every input bit reaches every output bit. */
export function scramble(value: number): number {
  let hash = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

const roundOf = (half: number) => scramble((half + GOLDEN_RATIO_32) | 0);
const uniformOf = (high: number, low: number) => ((low >>> 11) * TWO_TO_32 + (high >>> 0)) / TWO_TO_53;

/** As `Random` absorbs a word, for many keys. Each next key's word is greater by `step`. */
function absorbInAll(highs: Int32Array, lows: Int32Array, word: number, step: number): void {
  for (let key = 0; key < highs.length; key++) {
    const low = lows[key]!;
    const high = highs[key]! ^ roundOf(low ^ (word + step * key));
    highs[key] = high;
    lows[key] = low ^ roundOf(high);
  }
}

const purposeCodes = new Map<string, number>();

function codeOf(purpose: string): number {
  let code = purposeCodes.get(purpose);
  if (code === undefined) {
    code = purpose.length;
    for (let i = 0; i < purpose.length; i++) code = scramble(code ^ purpose.charCodeAt(i));
    purposeCodes.set(purpose, code);
  }
  return code;
}

/**
 * The draws that belong to one key. Nothing is shared between keys, so an extra draw in one arm
 * never shifts the draws of another agent, moment or purpose, and arms stay paired.
 */
export class Random {
  #high = 0;
  #low = 0;

  constructor(seed: number, purpose: string, agent = 0, time = 0, occurrence = 0) {
    this.#absorb(seed);
    this.#absorb(codeOf(purpose));
    this.#absorb(agent);
    this.#absorb(time % TWO_TO_32);
    this.#absorb(Math.floor(time / TWO_TO_32));
    this.#absorb(occurrence);
  }

  /** The first draw of each agent's first occurrence, with no object made for any. */
  static firstOfEach(seed: number, purpose: string, agents: number, time: number): Float64Array {
    const [highs, lows] = [new Int32Array(agents), new Int32Array(agents)];
    for (const word of [seed, codeOf(purpose)]) absorbInAll(highs.subarray(0, 1), lows, word | 0, 0);
    highs.fill(highs[0]!);
    lows.fill(lows[0]!);
    absorbInAll(highs, lows, 0, 1);
    for (const word of [time % TWO_TO_32, Math.floor(time / TWO_TO_32), 0, 0])
      absorbInAll(highs, lows, word | 0, 0);
    const draws = new Float64Array(agents);
    for (let agent = 0; agent < agents; agent++) draws[agent] = uniformOf(highs[agent]!, lows[agent]!);
    return draws;
  }

  /** Two Feistel rounds, which keep all 64 bits of state distinct. */
  #absorb(word: number): void {
    this.#high ^= roundOf(this.#low ^ word);
    this.#low ^= roundOf(this.#high);
  }

  /** Uniform from 0 up to, but not including, 1. */
  next(): number {
    this.#absorb(0);
    return uniformOf(this.#high, this.#low);
  }

  below(count: number): number {
    return Math.floor(this.next() * count);
  }

  between(low: number, high: number): number {
    return low + this.next() * (high - low);
  }

  exponential(mean: number): number {
    return -mean * Math.log(1 - this.next());
  }

  /** Takes time in proportion to the mean. */
  poisson(mean: number): number {
    let count = 0;
    for (let time = this.exponential(1); time < mean; time += this.exponential(1)) count++;
    return count;
  }

  /** Distinct whole numbers below `size`, in random order. Costs `count`, however large `size` is. */
  sample(size: number, count: number): number[] {
    if (count === 1 && size > 0) return [this.below(size)];
    const moved = new Map<number, number>();
    const chosen: number[] = [];
    for (let i = 0; i < Math.min(size, count); i++) {
      const at = i + this.below(size - i);
      chosen.push(moved.get(at) ?? at);
      moved.set(at, moved.get(i) ?? i);
    }
    return chosen;
  }
}

/** The index on which a uniform draw falls when the weights are laid end to end. */
export function pick(weights: readonly number[], draw: number): number {
  let total = 0;
  for (const weight of weights) total += weight;
  if (!(total > 0)) throw new RangeError("A distribution needs some weight");

  let remaining = draw * total;
  for (let i = 0; i < weights.length; i++) {
    remaining -= weights[i]!;
    if (remaining < 0) return i;
  }
  return weights.findLastIndex((weight) => weight > 0);
}

/** Weights from which many draws are made, each in logarithmic time. */
export class Lottery {
  readonly total: number;
  readonly #runningTotals: Float64Array;

  constructor(weights: ArrayLike<number>) {
    let total = 0;
    this.#runningTotals = Float64Array.from(weights, (weight) => (total += weight));
    this.total = total;
  }

  /** As `pick` does. */
  pick(draw: number): number {
    const totals = this.#runningTotals;
    return firstWhere(totals.length - 1, (index) => totals[index]! > draw * this.total);
  }
}
