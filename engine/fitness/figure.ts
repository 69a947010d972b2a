import { count } from "../wording.ts";
import type { Grade } from "./grades.ts";
import type { Measure } from "./measure.ts";

/** `points` is a difference between two shares, and is stored as one. */
type Unit = "share" | "points" | "seconds" | "tokens a second";

interface Description {
  id: string;
  title: string;
  /** One plain sentence. */
  meaning: string;
  unit?: Unit;
  /** Only figures with a grade count toward the verdict. */
  grade?: Grade | null;
  /** A published figure to compare with. */
  people?: { value: number; source: string } | null;
}

export interface Figure extends Required<Description>, Measure {
  /** In words, so that the window, the terminal and a saved file agree. */
  shown: { estimate: string; interval: string; people: string };
}

const percent = (share: number) => String(Math.round(100 * share)).replace("-", "−");

const IN_WORDS: Record<Unit, (value: number) => string> = {
  share: (value) => `${percent(value)}%`,
  points: (value) => `${percent(value)} points`,
  seconds: (value) => `${value.toFixed(2)} s`,
  "tokens a second": (value) => `${count(value)} tokens/s`,
};

export function figureOf(description: Description, measure: Measure): Figure {
  const { unit = "share", grade = null, people = null } = description;
  const { estimate, low, high } = measure;
  const inWords = IN_WORDS[unit];
  const shown = {
    estimate: estimate === null ? "not measured" : inWords(estimate),
    interval: low === null || high === null ? "" : `${percent(low)} to ${percent(high)}`,
    people: people === null ? "" : inWords(people.value),
  };
  return { ...description, unit, grade, people, ...measure, shown };
}
