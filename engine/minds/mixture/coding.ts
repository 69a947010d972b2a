import { familyOf, type Inputs, type Lesson, type Situation } from "./inputs.ts";

/** Nothing general can be learnt from a flag that came up once. */
export const FEWEST_SIGHTINGS = 2;
const MOST_DEVIATIONS = 4;
/** A family is open, as names are, if more than this share of its sightings were of values seen once. */
const OPEN_ABOVE = 0.1;
/** It is open too if most of its values, and more than these, were seen once, as where most are at home and the rest anywhere. */
const MOST_RARE_VALUES = 2;

export interface Input {
  /** Its place among the weights, or −1 if it is of no use. */
  place: number;
  sightings: number;
  /** The rest is for a number. */
  mean: number;
  deviation: number;
  low: number;
  high: number;
}

export interface Vocabulary {
  flags: Map<string, Input>;
  numbers: Map<string, Input>;
  /** How many have a place. The most often seen come first. */
  size: number;
}

/** How a surrogate's inputs are numbered and scaled. It follows from the lessons. */
export interface Coding {
  situations: Vocabulary;
  options: Vocabulary;
  /** The families of flags whose values the lessons seem to have exhausted. */
  closed: Set<string>;
}

/** Places and their values, in turn. */
export type Sparse = number[];

export interface Row {
  situation: Sparse;
  options: Sparse[];
}

function sight(inputs: Map<string, Input>, name: string, value: number): void {
  let input = inputs.get(name);
  if (input === undefined)
    inputs.set(name, (input = { place: -1, sightings: 0, mean: 0, deviation: 0, low: value, high: value }));
  // Welford's update. Until all are in, `deviation` holds the sum of squares.
  const step = value - input.mean;
  input.mean += step / ++input.sightings;
  input.deviation += step * (value - input.mean);
  input.low = Math.min(input.low, value);
  input.high = Math.max(input.high, value);
}

function vocabularyOf(all: Inputs[]): Vocabulary {
  const [flags, numbers] = [new Map<string, Input>(), new Map<string, Input>()];
  for (const inputs of all) {
    for (const flag of inputs.flags) sight(flags, flag, 1);
    for (const [name, value] of inputs.numbers) sight(numbers, name, value);
  }
  for (const input of numbers.values()) input.deviation = Math.sqrt(input.deviation / input.sightings);
  const useful = [
    ...numbers.values().filter(({ low, high }) => low < high),
    ...flags.values().filter(({ sightings }) => sightings >= FEWEST_SIGHTINGS),
  ];
  for (const [place, input] of useful.sort((a, b) => b.sightings - a.sightings).entries())
    input.place = place;
  return { flags, numbers, size: useful.length };
}

export const asInputs = (condition: string): Inputs => ({ flags: [condition], numbers: new Map() });

const partsOf = ({ persona, facts, hints, condition }: Situation) => [
  persona,
  facts,
  hints,
  asInputs(condition),
];

export function codingOf(lessons: Lesson[]): Coding {
  const situations = vocabularyOf(lessons.flatMap(({ situation }) => partsOf(situation)));
  const options = vocabularyOf(lessons.flatMap(({ situation }) => situation.options));
  const closed = new Set<string>();
  for (const [family, members] of Map.groupBy([...situations.flags, ...options.flags], ([flag]) =>
    familyOf(flag),
  )) {
    const all = members.reduce((sum, [, { sightings }]) => sum + sightings, 0);
    const single = members.filter(([, { sightings }]) => sightings === 1).length;
    const isMostlySingle = single > Math.max(MOST_RARE_VALUES, members.length / 2);
    if (single <= OPEN_ABOVE * all && !isMostlySingle) closed.add(family);
  }
  return { situations, options, closed };
}

export function sparseOf(vocabulary: Vocabulary, { flags, numbers }: Inputs): Sparse {
  const sparse: Sparse = [];
  for (const flag of flags) {
    const place = vocabulary.flags.get(flag)?.place ?? -1;
    if (place >= 0) sparse.push(place, 1);
  }
  for (const [name, value] of numbers) {
    const input = vocabulary.numbers.get(name);
    if (input === undefined || input.place < 0) continue;
    const standard = (value - input.mean) / input.deviation;
    sparse.push(input.place, Math.max(-MOST_DEVIATIONS, Math.min(MOST_DEVIATIONS, standard)));
  }
  return sparse;
}

export function rowOf({ situations, options }: Coding, situation: Situation): Row {
  return {
    situation: partsOf(situation).flatMap((inputs) => sparseOf(situations, inputs)),
    options: situation.options.map((inputs) => sparseOf(options, inputs)),
  };
}

/**
 * What each option counts as when answers are added up: its whole text, or that without its numbers where those keep changing,
 * or its place where options hardly ever repeat.
 */
export function answersOf({ closed }: Coding, { options }: Situation): string[] {
  const names = options.map(({ flags: [kind, second = ""] }, place) => {
    const flag = familyOf(second) === "text" && closed.has("text") ? second : closed.has("option") && kind!;
    return flag ? flag.slice(flag.indexOf("=") + 1) : `Option ${place + 1}`;
  });
  return names.map((name, place) =>
    names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} (option ${place + 1})`,
  );
}
