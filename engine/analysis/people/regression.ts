import { setImmediate } from "node:timers/promises";
import { mean, standardDeviation } from "simple-statistics";
import type { Attribute } from "../../kernel/people.ts";
import { Random } from "../../kernel/random.ts";
import { logit, total } from "../../kernel/shares.ts";

const FOLDS = 5;
const MOST_TRAINING_ROWS = 20_000;
/** A column with more values is a quantity, or else free text, which predicts nothing. */
const MOST_CATEGORIES = 60;
const MOST_UNRANKED_NUMBERS = 11;
/** Each fit takes about this many steps, in whole passes over its rows. */
const STEPS = 80_000;
const LEARNING_RATE = 0.1;
/** A normal prior with a variance of 1 on each coefficient. */
const PRIOR_PRECISION = 1;

/** A column as one term of the model: which of its coefficients a row uses, and by what it is multiplied. */
interface Term {
  size: number;
  slots: Uint8Array;
  values: Float32Array;
}

/** Nothing, for free text. A missing value is a category of its own. */
export function termOf(cells: Attribute[], isQuantity: boolean): Term | undefined {
  const levels = new Map([...new Set(cells)].map((cell, slot) => [cell, slot]));
  if (isQuantity && levels.size > MOST_UNRANKED_NUMBERS) {
    const numbers = cells.filter((cell) => typeof cell === "number");
    const [centre, spread] = [mean(numbers), standardDeviation(numbers)];
    return {
      size: 2,
      slots: Uint8Array.from(cells, (cell) => Number(typeof cell !== "number")),
      values: Float32Array.from(cells, (cell) => (typeof cell === "number" ? (cell - centre) / spread : 1)),
    };
  }
  if (levels.size > MOST_CATEGORIES) return undefined;
  return {
    size: levels.size,
    slots: Uint8Array.from(cells, (cell) => levels.get(cell)!),
    values: new Float32Array(cells.length).fill(1),
  };
}

export interface Problem {
  terms: Term[];
  /** By row, the index of the answer, or `null` where there is none. */
  answers: (number | null)[];
  options: number;
  weights: ArrayLike<number>;
}

function chancesFor(row: number, terms: Term[], coefficients: Float64Array[], options: number): number[] {
  const utilities = Array<number>(options).fill(0);
  for (let term = 0; term < terms.length; term++) {
    const { slots, values } = terms[term]!;
    const [own, first, value] = [coefficients[term]!, slots[row]! * options, values[row]!];
    for (let option = 0; option < options; option++) utilities[option]! += own[first + option]! * value;
  }
  const weights = logit(utilities, 1);
  const sum = total(weights);
  return weights.map((weight) => weight / sum);
}

/** Weighted multinomial logit by AdaGrad. The first term is the intercept, which has no prior. */
async function fit(rows: number[], { terms, answers, options, weights }: Problem): Promise<Float64Array[]> {
  const coefficients = terms.map(({ size }) => new Float64Array(size * options));
  const squares = terms.map(({ size }) => new Float64Array(size * options).fill(1));
  const meanWeight = total(rows.map((row) => weights[row]!)) / rows.length;
  // A coefficient is only touched by its own rows, so they share its prior among them.
  const priors = terms.map(({ size, slots }, term) => {
    const uses = new Float64Array(size);
    for (const row of rows) uses[slots[row]!]! += 1;
    return uses.map((count) => (term === 0 ? 0 : PRIOR_PRECISION / count));
  });
  for (let steps = 0; steps < STEPS && rows.length > 0; steps += rows.length) {
    for (const row of rows) {
      const chances = chancesFor(row, terms, coefficients, options);
      const weight = weights[row]! / meanWeight;
      for (let term = 0; term < terms.length; term++) {
        const [slot, value] = [terms[term]!.slots[row]!, terms[term]!.values[row]!];
        const [own, ownSquares, prior] = [coefficients[term]!, squares[term]!, priors[term]![slot]!];
        for (let option = 0; option < options; option++) {
          const at = slot * options + option;
          const gradient =
            weight * (chances[option]! - Number(answers[row] === option)) * value + prior * own[at]!;
          ownSquares[at]! += gradient * gradient;
          own[at]! -= (LEARNING_RATE * gradient) / Math.sqrt(ownSquares[at]!);
        }
      }
    }
    // The engine answers the window on this thread.
    await setImmediate();
  }
  return coefficients;
}

/** Gives each row's chance of each answer, from a model that has not seen that row. */
export async function crossValidated(problem: Problem): Promise<(row: number) => number[]> {
  const { answers, options } = problem;
  const terms = [
    termOf(
      answers.map(() => 0),
      false,
    )!,
    ...problem.terms,
  ];
  const shuffled = new Random(0, "folds").sample(answers.length, answers.length);
  const foldOf = new Uint8Array(answers.length);
  for (const [place, row] of shuffled.entries()) foldOf[row] = place % FOLDS;
  const answered = shuffled.filter((row) => answers[row] !== null).slice(0, MOST_TRAINING_ROWS);

  const models: Float64Array[][] = [];
  for (let fold = 0; fold < FOLDS; fold++)
    models.push(
      await fit(
        answered.filter((row) => foldOf[row] !== fold),
        { ...problem, terms },
      ),
    );
  return (row) => chancesFor(row, terms, models[foldOf[row]!]!, options);
}
