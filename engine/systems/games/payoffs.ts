import type { Parameters } from "./parameters.ts";

export const TENTHS = 10;
const CENTS = 100;

export type Game = Pick<Parameters, "game" | "stake" | "multiplier">;

/** The dollars that leave the first mover, and that reach the second. */
export function transferOf({ game, stake, multiplier }: Game, sent: number) {
  const given = Math.round((CENTS * stake * sent) / TENTHS);
  return { given: given / CENTS, arrives: Math.round(given * (game === "trust" ? multiplier : 1)) / CENTS };
}

/**
 * Both players' dollars, to the cent. `sent` is in tenths of the stake. `reply` is the tenths of what arrived that are
 * returned in the trust game, and 1 for an offer that is accepted or 0 for one that is refused.
 */
export function payoffsOf(game: Game, sent: number, reply: number): [first: number, second: number] {
  if (game.game === "offer" && reply === 0) return [0, 0];
  const { given, arrives } = transferOf(game, sent);
  const returned = game.game === "trust" ? Math.round((CENTS * arrives * reply) / TENTHS) / CENTS : 0;
  const toTheCent = (value: number) => Math.round(CENTS * value) / CENTS;
  return [toTheCent(game.stake - given + returned), toTheCent(arrives - returned)];
}

export interface Tastes {
  envy: number;
  guilt: number;
}

export function utilityOf(own: number, other: number, { envy, guilt }: Tastes): number {
  return own - envy * Math.max(0, other - own) - guilt * Math.max(0, own - other);
}
