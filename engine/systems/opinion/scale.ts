export const SCALE_MAX = 10;
export const NEUTRAL = SCALE_MAX / 2;

const STRENGTHS = ["slightly", "moderately", "strongly", "very strongly", "completely"];

interface Labels {
  lowLabel: string;
  highLabel: string;
}

/** Rounds halves away from neutral, so that the two sides of the scale are treated alike. */
export function wholePoint(view: number): number {
  return NEUTRAL + Math.sign(view - NEUTRAL) * Math.round(Math.abs(view - NEUTRAL));
}

export const isAcross = (view: number, other: number) => (view - NEUTRAL) * (other - NEUTRAL) < 0;

/**
 * Prompts give views in words and never as numbers, because the rating is also asked with the scale
 * reversed, where the numbers mean the opposite.
 */
export function viewInWords(view: number, { lowLabel, highLabel }: Labels): string {
  const lean = wholePoint(view) - NEUTRAL;
  if (lean === 0) return "undecided";
  return `${STRENGTHS[Math.abs(lean) - 1]} ${lean < 0 ? lowLabel : highLabel}`;
}

export type Shift = "morePolarized" | "moreModerate" | "flipped" | "unchanged";

export function shiftBetween(baseline: number, view: number): Shift {
  const before = wholePoint(baseline) - NEUTRAL;
  const after = wholePoint(view) - NEUTRAL;
  if (before === after) return "unchanged";
  if (before * after < 0) return "flipped";
  return Math.abs(after) > Math.abs(before) ? "morePolarized" : "moreModerate";
}
