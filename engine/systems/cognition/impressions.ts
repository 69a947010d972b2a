import type { World } from "../../kernel/world.ts";
import { NEUTRAL } from "./parameters.ts";

const EMPTY = -1;
/** How warmly agents think of those whom they know from the start, until they have talked. */
const WARMTH = { housemate: 7.5, contact: 6.5 };
const STEPS_PER_POINT = 10;

/** Each agent has the same number of slots, so that memory use is bounded. */
export interface StoredImpressions {
  slots: number;
  other: Int32Array;
  /** In tenths of a point. */
  warmth: Uint8Array;
  talkedAt: Uint32Array;
}

export function newImpressions(agents: number, mostKnown: number): StoredImpressions {
  const slots = Math.min(mostKnown, agents - 1);
  return {
    slots,
    other: new Int32Array(agents * slots).fill(EMPTY),
    warmth: new Uint8Array(agents * slots),
    talkedAt: new Uint32Array(agents * slots),
  };
}

/** Whom each agent knows, and what they think of them, from 0 to 10. Housemates and contacts are never forgotten. */
export class Impressions {
  readonly #world: World;
  readonly #stored: StoredImpressions;

  constructor(world: World, stored: StoredImpressions) {
    this.#world = world;
    this.#stored = stored;
  }

  #slotOf(agent: number, other: number): number | undefined {
    const { slots, other: others } = this.#stored;
    for (let slot = agent * slots; slot < (agent + 1) * slots; slot++) {
      if (others[slot] === other) return slot;
      if (others[slot] === EMPTY) break;
    }
    return undefined;
  }

  /** Nothing, for a stranger. */
  warmth(agent: number, other: number): number | undefined {
    const slot = this.#slotOf(agent, other);
    return slot === undefined ? this.usualWarmth(agent, other) : this.#stored.warmth[slot]! / STEPS_PER_POINT;
  }

  /** What their tie alone gives. Nothing, if they began as strangers. */
  usualWarmth(agent: number, other: number): number | undefined {
    const { people, network } = this.#world;
    if (people.householdOf(agent) === people.householdOf(other)) return WARMTH.housemate;
    return network.contactsOf(agent).includes(other) ? WARMTH.contact : undefined;
  }

  warmthOrNeutral(agent: number, other: number): number {
    return this.warmth(agent, other) ?? NEUTRAL;
  }

  secondsSinceTalk(agent: number, other: number): number {
    const slot = this.#slotOf(agent, other);
    return slot === undefined ? Infinity : this.#world.now - this.#stored.talkedAt[slot]!;
  }

  /** Returns the warmth as it is kept. */
  set(agent: number, other: number, warmth: number, { hasTalked }: { hasTalked: boolean }): number {
    const stored = this.#stored;
    const known = this.#slotOf(agent, other);
    const slot = known ?? this.#slotOf(agent, EMPTY) ?? this.#stalestSlot(agent);
    stored.other[slot] = other;
    stored.warmth[slot] = Math.round(warmth * STEPS_PER_POINT);
    if (hasTalked || known === undefined) stored.talkedAt[slot] = this.#world.now;
    return stored.warmth[slot] / STEPS_PER_POINT;
  }

  #stalestSlot(agent: number): number {
    const { slots, talkedAt } = this.#stored;
    const own = talkedAt.subarray(agent * slots, (agent + 1) * slots);
    return agent * slots + own.indexOf(Math.min(...own));
  }

  known(agent: number): number[] {
    const { people, network } = this.#world;
    const { slots, other } = this.#stored;
    const all = new Set([...people.households[people.householdOf(agent)]!, ...network.contactsOf(agent)]);
    for (let slot = agent * slots; slot < (agent + 1) * slots && other[slot] !== EMPTY; slot++)
      all.add(other[slot]!);
    all.delete(agent);
    return [...all];
  }
}
