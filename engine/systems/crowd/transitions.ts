import { STANCES } from "./stances.ts";

/** A message's draw is a whole number below this. */
export const DRAWS = 1 << 15;
const PAIRS = STANCES.length ** 2;

/** For each profile, kind of speaker, stance told and stance held: the draws below which it ends disagreeing, and not agreeing. */
export type Transitions = Uint16Array;

export function cellOf(kinds: number, profile: number, kind: number, told: number, held: number): number {
  return 2 * ((profile * kinds + kind) * PAIRS + told * STANCES.length + held);
}

/** A stance's index is the number of thresholds that the draw passes. */
export function stanceAfter(transitions: Transitions, cell: number, draw: number): number {
  return +(draw >= transitions[cell]!) + +(draw >= transitions[cell + 1]!);
}

export function chancesIn(transitions: Transitions, cell: number): number[] {
  const [disagreeing, notAgreeing] = [transitions[cell]!, transitions[cell + 1]!];
  return [disagreeing, notAgreeing - disagreeing, DRAWS - notAgreeing].map((draws) => draws / DRAWS);
}
