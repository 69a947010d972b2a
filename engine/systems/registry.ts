import type { AnySystem } from "../kernel/system.ts";
import * as registered from "./registered.ts";

/** The order in which systems start is part of every digest, so these keep theirs. */
const FIRST: AnySystem[] = [
  registered.opinion,
  registered.economy,
  registered.city,
  registered.cognition,
  registered.social,
  registered.games,
  registered.meeting,
  registered.commons,
  registered.crowd,
  registered.survey,
  registered.agents,
];

const ALL: AnySystem[] = Object.values(registered);

/** Every system, in the order in which they start at one instant: those above, and then any other by its id. */
export const SYSTEMS = [...new Set([...FIRST, ...ALL.toSorted((a, b) => (a.id < b.id ? -1 : 1))])];
