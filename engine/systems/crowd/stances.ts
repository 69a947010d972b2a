/** Toward the topic's statement, however it is framed. A stance is known by its index here. */
export const STANCES = ["disagree", "neutral", "agree"] as const;
export const [DISAGREE, NEUTRAL, AGREE] = [0, 1, 2];

/** Of education or of income, among the profiles. */
export const LEVELS = ["low", "middle", "high", "unknown"] as const;
export type Level = (typeof LEVELS)[number];

/** Longer chains count as this long. */
export const DEEPEST = 15;

/** A node's whole state is one byte: two bits of stance, two flags, and four bits of depth. */
export const STANCE_BITS = 0b11;
/** It has heard a message. */
export const REACHED = 0b100;
/** It has changed its stance in this round. */
export const STIRRED = 0b1000;
const DEPTH_SHIFT = 4;

/** How many changes of mind lie between a starting stance and this one. */
export const depthIn = (state: number) => state >>> DEPTH_SHIFT;

export const withDepth = (state: number, depth: number) => state | (depth << DEPTH_SHIFT);
