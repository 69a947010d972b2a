/** Past this size a number counts by its logarithm, so that one rich household does not set the scale. */
const LINEAR_UP_TO = 10;

/** What a surrogate is told, by name. A flag reads `family=value`. */
export interface Inputs {
  flags: string[];
  numbers: Map<string, number>;
}

/** One decision as a surrogate sees it. */
export interface Situation {
  /** Shared by all of one person's situations. */
  persona: Inputs;
  /** The question's declared features, and the kinds of event in mind. A new value here is unfamiliar. */
  facts: Inputs;
  /** Whatever else may help. */
  hints: Inputs;
  /** The first flag of each is its kind. */
  options: Inputs[];
  /** Names the treatments under which it is asked, and the study's own texts in it. */
  condition: string;
}

/** A situation with the model's answer. */
export interface Lesson {
  agent: number;
  situation: Situation;
  answer: readonly number[];
}

export const noInputs = (): Inputs => ({ flags: [], numbers: new Map() });

/** Where there is nothing to add it is the first itself, so that situations go on sharing it. */
export function joined(first: Inputs, { flags, numbers }: Inputs): Inputs {
  if (flags.length + numbers.size === 0) return first;
  return {
    flags: [...first.flags, ...flags],
    numbers: numbers.size === 0 ? first.numbers : new Map([...first.numbers, ...numbers]),
  };
}

export const familyOf = (flag: string) => flag.slice(0, flag.indexOf("="));

export function tamed(value: number): number {
  const size = Math.abs(value);
  return size <= LINEAR_UP_TO ? value : Math.sign(value) * LINEAR_UP_TO * (1 + Math.log(size / LINEAR_UP_TO));
}

/** Adds any plain value. A list gives its length, the flags of its entries and the means of their numbers. */
export function addValue(inputs: Inputs, path: string, value: unknown): void {
  if (typeof value === "number") {
    if (Number.isFinite(value)) inputs.numbers.set(path, tamed(value));
  } else if (Array.isArray(value)) {
    inputs.numbers.set(`${path}#`, tamed(value.length));
    const flags = new Set<string>();
    for (const entry of value) {
      const ofEntry = noInputs();
      addValue(ofEntry, path, entry);
      for (const flag of ofEntry.flags) flags.add(flag);
      for (const [name, number] of ofEntry.numbers)
        inputs.numbers.set(name, (inputs.numbers.get(name) ?? 0) + number / value.length);
    }
    for (const flag of flags) inputs.flags.push(flag);
  } else if (typeof value === "object" && value !== null) {
    for (const [key, entry] of Object.entries(value))
      addValue(inputs, path === "" ? key : `${path}.${key}`, entry);
  } else {
    inputs.flags.push(`${path}=${String((value ?? null) as string | boolean | null)}`);
  }
}
