import type { Coding, Row, Sparse } from "./coding.ts";

/** So many of the commonest inputs of options can matter differently in each situation. The rest have one weight. */
const MOST_TASTES = 24;

/**
 * A conditional logit. A situation sets a taste for each input of an option, and an option's score is the sum of its inputs
 * times those tastes. With hidden units the tastes also get a layer of tanh, and with none this is softmax regression.
 *
 * The weights lie in one array: a bias for each input of options and each hidden unit, then for each hidden unit its
 * tastes, then for each input of situations its tastes and hidden units.
 */
export class Network {
  readonly size: number;
  readonly biases: number;
  /** Where the weights of the inputs of situations begin, and how many each has. */
  readonly firstRow: number;
  readonly width: number;
  readonly #tastes: number;
  readonly #hidden: number;
  /** Of the last row: its tastes and then its hidden units, and the same for their gradients. */
  readonly #units: Float64Array;
  readonly #slopes: Float64Array;
  readonly #zeros: number[];

  constructor({ situations, options }: Coding, hidden: number) {
    this.#tastes = Math.min(MOST_TASTES, options.size);
    this.#hidden = hidden;
    this.biases = options.size + hidden;
    this.width = this.#tastes + hidden;
    this.firstRow = this.biases + hidden * this.#tastes;
    this.size = this.firstRow + situations.size * this.width;
    this.#units = new Float64Array(this.width);
    this.#slopes = new Float64Array(this.width);
    this.#zeros = Array.from(this.#units);
  }

  /** Hidden units that all began at zero would stay there. */
  startsAtRandom(weight: number): boolean {
    if (weight < this.firstRow) return weight >= this.biases;
    return (weight - this.firstRow) % this.width >= this.#tastes;
  }

  /** What some inputs of a situation add to its tastes and hidden units. */
  project(weights: Float64Array, inputs: Sparse): number[] {
    const width = this.width;
    const sums = this.#zeros.slice();
    for (let at = 0; at < inputs.length; at += 2) {
      const row = this.firstRow + inputs[at]! * width;
      const value = inputs[at + 1]!;
      for (let unit = 0; unit < width; unit++) sums[unit]! += value * weights[row + unit]!;
    }
    return sums;
  }

  /** The probability of each option, from the projections of all parts of the situation. */
  predict(weights: Float64Array, projections: number[][], options: Sparse[]): number[] {
    const [units, tastes, hidden, width] = [this.#units.fill(0), this.#tastes, this.#hidden, this.width];
    for (const sums of projections) for (let unit = 0; unit < width; unit++) units[unit]! += sums[unit]!;
    for (let unit = 0; unit < hidden; unit++) {
      const level = Math.tanh(units[tastes + unit]! + weights[this.biases - hidden + unit]!);
      units[tastes + unit] = level;
      const row = this.biases + unit * tastes;
      for (let taste = 0; taste < tastes; taste++) units[taste]! += level * weights[row + taste]!;
    }
    const scores = options.map((option) => {
      let score = 0;
      for (let at = 0; at < option.length; at += 2) {
        const place = option[at]!;
        score += option[at + 1]! * (weights[place]! + (place < tastes ? units[place]! : 0));
      }
      return score;
    });
    const highest = Math.max(...scores);
    const odds = scores.map((score) => Math.exp(score - highest));
    const total = odds.reduce((sum, each) => sum + each, 0);
    return odds.map((each) => each / total);
  }

  /** Adds the gradient of the cross-entropy between the answer and the prediction. */
  addGradient(gradient: Float64Array, weights: Float64Array, row: Row, answer: readonly number[]): void {
    const predicted = this.predict(weights, [this.project(weights, row.situation)], row.options);
    const [slopes, tastes, hidden, width] = [this.#slopes.fill(0), this.#tastes, this.#hidden, this.width];
    for (const [index, option] of row.options.entries()) {
      const error = predicted[index]! - answer[index]!;
      for (let at = 0; at < option.length; at += 2) {
        const place = option[at]!;
        gradient[place]! += error * option[at + 1]!;
        if (place < tastes) slopes[place]! += error * option[at + 1]!;
      }
    }
    for (let unit = 0; unit < hidden; unit++) {
      const level = this.#units[tastes + unit]!;
      const first = this.biases + unit * tastes;
      let slope = 0;
      for (let taste = 0; taste < tastes; taste++) {
        gradient[first + taste]! += level * slopes[taste]!;
        slope += weights[first + taste]! * slopes[taste]!;
      }
      slopes[tastes + unit] = slope * (1 - level * level);
      gradient[this.biases - hidden + unit]! += slopes[tastes + unit]!;
    }
    const { situation } = row;
    for (let at = 0; at < situation.length; at += 2) {
      const first = this.firstRow + situation[at]! * width;
      const value = situation[at + 1]!;
      for (let unit = 0; unit < width; unit++) gradient[first + unit]! += value * slopes[unit]!;
    }
  }
}
