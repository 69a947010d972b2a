import { Random } from "../../kernel/random.ts";
import { asInputs, codingOf, rowOf, sparseOf, type Coding } from "./coding.ts";
import { familyOf, type Inputs, type Lesson, type Situation } from "./inputs.ts";
import { Network } from "./network.ts";
import { memoized } from "./memoized.ts";

const STEPS = 250;
const LESSONS_PER_STEP = 128;
const FIRST_RATE = 0.08;
const ADAM = { momentum: 0.9, memory: 0.99, floor: 1e-6 };
const STARTING_SPREAD = 0.15;

export interface Recipe {
  /** 0 is softmax regression. */
  hidden: number;
  /** On the absolute size of each weight. */
  penalty: number;
}

/** Plain data, so that it can be hashed and stored. */
export interface Surrogate {
  recipe: Recipe;
  coding: Coding;
  weights: Float64Array;
}

/** Biases and conditions go free, so that neither the level of an answer nor the effect of a treatment is shrunk. */
function penaltiesOf(
  network: Network,
  { situations, options, closed }: Coding,
  { penalty }: Recipe,
): Float64Array {
  const penalties = new Float64Array(network.size).fill(penalty, network.biases);
  for (const [flag, { place }] of situations.flags) {
    const first = network.firstRow + place * network.width;
    if (place >= 0 && familyOf(flag) === "condition") penalties.fill(0, first, first + network.width);
  }
  // Of an option's flags, only those with a few fixed values count as biases.
  const isBias = (family: string) =>
    family === "place" || (["option", "text"].includes(family) && closed.has(family));
  for (const [flag, { place }] of options.flags)
    if (place >= 0 && !isBias(familyOf(flag))) penalties[place] = penalty;
  return penalties;
}

/** Adam with a proximal step for the penalty. The same lessons always give the same weights. */
export function fit(lessons: Lesson[], recipe: Recipe): Surrogate {
  const coding = codingOf(lessons);
  const network = new Network(coding, recipe.hidden);
  const random = new Random(0, "surrogate");
  const rows = lessons.map(({ situation }) => rowOf(coding, situation));
  const order = random.sample(rows.length, rows.length);
  const penalties = penaltiesOf(network, coding, recipe);
  const weights = Float64Array.from(penalties, (_, weight) =>
    network.startsAtRandom(weight) ? random.between(-STARTING_SPREAD, STARTING_SPREAD) : 0,
  );
  const [gradient, momenta, squares] = [
    weights.slice().fill(0),
    weights.slice().fill(0),
    weights.slice().fill(0),
  ];

  const perStep = Math.min(LESSONS_PER_STEP, rows.length);
  const steps = Math.max(STEPS, Math.ceil(rows.length / 4));
  for (let step = 1; step <= steps; step++) {
    gradient.fill(0);
    for (let taken = 0; taken < perStep; taken++) {
      const index = order[(step * perStep + taken) % rows.length]!;
      network.addGradient(gradient, weights, rows[index]!, lessons[index]!.answer);
    }
    const rate = FIRST_RATE * (1 - (step - 1) / steps);
    const [momentumShare, memoryShare] = [1 - ADAM.momentum ** step, 1 - ADAM.memory ** step];
    for (let weight = 0; weight < weights.length; weight++) {
      const slope = gradient[weight]! / perStep;
      momenta[weight]! += (1 - ADAM.momentum) * (slope - momenta[weight]!);
      squares[weight]! += (1 - ADAM.memory) * (slope * slope - squares[weight]!);
      const stride = rate / (Math.sqrt(squares[weight]! / memoryShare) + ADAM.floor);
      const moved = weights[weight]! - (stride * momenta[weight]!) / momentumShare;
      weights[weight] = Math.sign(moved) * Math.max(0, Math.abs(moved) - stride * penalties[weight]!);
    }
  }
  return { recipe, coding, weights };
}

/** The probabilities of the options of each situation. Inputs that situations share are multiplied out once for the batch. */
export function predict({ recipe, coding, weights }: Surrogate, situations: Situation[]): number[][] {
  const network = new Network(coding, recipe.hidden);
  const projected = memoized((inputs: Inputs) =>
    network.project(weights, sparseOf(coding.situations, inputs)),
  );
  const coded = memoized((options: Inputs[]) => options.map((inputs) => sparseOf(coding.options, inputs)));
  const ofCondition = memoized(asInputs);
  return situations.map(({ persona, facts, hints, condition, options }) =>
    network.predict(weights, [persona, facts, hints, ofCondition(condition)].map(projected), coded(options)),
  );
}
