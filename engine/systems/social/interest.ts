import { STRONGEST } from "../../kernel/network.ts";
import type { World } from "../../kernel/world.ts";
import { attitude } from "../opinion/events.ts";
import { SUBJECT, SUBJECT_NAMES } from "./journals.ts";
import type { Message, Social } from "./state.ts";

export const WIDEST_GAP = attitude.range![1];
/** The rest of a post's interest is what it says. */
const SHARE_OF_CLOSENESS = 0.25;

export function drawTastes(world: World): Float32Array {
  const tastes = new Float32Array(world.people.size * SUBJECT_NAMES.length);
  for (let agent = 0; agent < world.people.size; agent++) {
    const random = world.trait("social.taste", agent);
    for (let subject = 0; subject < SUBJECT_NAMES.length; subject++)
      tastes[agent * SUBJECT_NAMES.length + subject] = random.next();
  }
  return tastes;
}

/** From 0 to 1: agreement with the message's view or else taste for its subject, and closeness to its author. */
export function interestIn(
  { world, tastes }: Social,
  agent: number,
  message: Message,
  view = message.view,
  tie = world.network.tieOf(agent, message.author),
): number {
  const appeal =
    view === null
      ? tastes[agent * SUBJECT_NAMES.length + SUBJECT[message.subject]]!
      : 1 - Math.abs(view - world.level(attitude, agent)!) / WIDEST_GAP;
  const closeness = (tie?.strength ?? 0) / STRONGEST;
  return (1 - SHARE_OF_CLOSENESS) * appeal + SHARE_OF_CLOSENESS * closeness;
}
