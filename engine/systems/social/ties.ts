import { z } from "zod";
import { STRONGEST, TIE_KINDS, type TieKind } from "../../kernel/network.ts";
import type { Social } from "./state.ts";

/** How much each act does to a tie, where a direct message does 1. */
const WEIGHTS = { talk: 2, direct: 1, comment: 0.5, repost: 0.25, like: 0.25, dislike: -0.25 };
const KINDS: Record<TieKind, string> = {
  family: "a member of your family",
  friend: "a friend",
  colleague: "a colleague",
  follower: "someone you follow",
};

/** Returns the new strength, or nothing between strangers. */
export function touch(
  { world, parameters }: Social,
  act: keyof typeof WEIGHTS,
  agent: number,
  other: number,
  isCurt = false,
): number | null {
  const tie = world.network.tieOf(agent, other);
  if (tie === undefined) return null;
  const change = parameters.contact.change * WEIGHTS[act] * (isCurt ? -1 : 1);
  world.network.setStrength(
    tie,
    tie.strength + change * (change > 0 ? STRONGEST - tie.strength : tie.strength),
  );
  return tie.strength;
}

/** As in “a friend to whom you are close”. */
export function tieInWords(kind: TieKind | null, strength: number): string {
  if (kind === null) return "a stranger";
  if (kind === "follower") return KINDS[kind];
  return `${KINDS[kind]} to whom you are ${["not close", "fairly close", "very close"][Math.min(2, Math.floor((3 * strength) / STRONGEST))]}`;
}

/** What a question knows of the tie by which the agent hears from the other. */
export function relationTo({ world }: Social, agent: number, other: number) {
  const tie = world.network.tieOf(agent, other);
  return { name: world.people.name(other), kind: tie?.kind ?? null, strength: tie?.strength ?? 0 };
}

export const relation = {
  name: z.string(),
  kind: z.enum(TIE_KINDS).nullable(),
  strength: z.number().describe("Of the tie, from 0 to 100"),
};
