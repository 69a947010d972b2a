import { DEEPEST, LEVELS, STANCES } from "./stances.ts";

const KINDS = LEVELS.length ** 2;
const SIDES = STANCES.length;
const MOVES = SIDES ** 3;

/** Counts of what has happened. They are plain data, which hands send and checkpoints keep. */
export interface Tally {
  /** Messages by the speaker's kind and their move, and the same by the listener's. */
  bySpeaker: Float64Array;
  byListener: Float64Array;
  /** How many hold each stance, among everyone and among influencers. In a hand's tally, the gain or loss. */
  stances: Float64Array;
  influencers: Float64Array;
  changesByDepth: Float64Array;
  reached: Float64Array;
}

export const emptyTally = (): Tally => ({
  bySpeaker: new Float64Array(KINDS * MOVES),
  byListener: new Float64Array(KINDS * MOVES),
  stances: new Float64Array(SIDES),
  influencers: new Float64Array(SIDES),
  changesByDepth: new Float64Array(DEEPEST + 1),
  reached: new Float64Array(1),
});

export function addTo(total: Tally, tally: Tally): Tally {
  for (const name of Object.keys(total) as (keyof Tally)[])
    tally[name].forEach((value, index) => (total[name][index]! += value));
  return total;
}

export const slotOf = (kind: number, told: number, held: number, ended: number) =>
  ((kind * SIDES + told) * SIDES + held) * SIDES + ended;

export interface Move {
  kind: number;
  told: number;
  held: number;
  ended: number;
}

/** How many of the messages pass a test. */
export function countMessages(counts: Float64Array, isWanted: (move: Move) => boolean): number {
  const digit = (slot: number, place: number) => Math.floor(slot / SIDES ** place) % SIDES;
  return counts.reduce((sum, count, slot) => {
    if (count === 0) return sum;
    const move = {
      kind: Math.floor(slot / MOVES),
      told: digit(slot, 2),
      held: digit(slot, 1),
      ended: digit(slot, 0),
    };
    return isWanted(move) ? sum + count : sum;
  }, 0);
}
