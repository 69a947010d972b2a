import { graphOf, type Graph } from "./graph.ts";
import type { Parameters } from "./parameters.ts";
import { chance, Shuffle, subkey } from "./shuffle.ts";
import { AGREE, DISAGREE, NEUTRAL, STANCES } from "./stances.ts";
import type { Standing, Standings } from "./standing.ts";
import { cellOf, chancesIn, DRAWS, stanceAfter, type Transitions } from "./transitions.ts";

/** Each kind of draw has its own key, which follows from a seed and one of these. */
export const KEY = { graph: 1, stances: 2, seeded: 3, relays: 4, draws: 5, speakers: 6 };

/** With the seed of each round, all from which a run of a crowd follows. */
export interface Blueprint {
  agents: number;
  seed: number;
  parameters: Parameters;
  standings: Standings;
  transitions: Transitions;
}

/** Only then can a speaker's own stance have changed. */
export const canCascade = ({ spread }: Parameters) => spread.relaying > 0 || spread.influencersListen;

const someOf = (all: number, share: number) => Math.max(1, Math.round(all * share));

/** What follows from a blueprint for any one node, with no regard to the others' states. */
export class Society {
  readonly agents: number;
  /** They are the first nodes. */
  readonly influencers: number;
  readonly speakersPerRound: number;
  readonly graph: Graph;
  readonly #blueprint: Blueprint;
  readonly #stanceKey: number;
  readonly #seededKey: number;

  constructor(blueprint: Blueprint) {
    const { agents, seed, parameters } = blueprint;
    this.agents = agents;
    this.influencers = someOf(agents, parameters.spread.influencers);
    this.speakersPerRound = someOf(this.influencers, parameters.spread.speaking);
    this.graph = graphOf(agents, parameters.network, subkey(seed, KEY.graph));
    this.#blueprint = blueprint;
    this.#stanceKey = subkey(seed, KEY.stances);
    this.#seededKey = subkey(seed, KEY.seeded);
  }

  /** The profiles are in random order, so taking turns gives a node's profile nothing to do with its ties. */
  profileOf(node: number): number {
    return node % this.#blueprint.standings.ofProfile.length;
  }

  /** The index of the node's standing. */
  kindOf(node: number): number {
    return this.#blueprint.standings.ofProfile[this.profileOf(node)]!;
  }

  startingStance(node: number): number {
    const { side, share, among, agreeing, disagreeing } = this.#blueprint.parameters.seeding;
    if (node < this.influencers && side !== "random") {
      const lot = among === "hubs" ? node / this.influencers : chance(this.#seededKey, node);
      if (lot < share) return STANCES.indexOf(side);
    }
    const draw = chance(this.#stanceKey, node);
    if (draw < disagreeing) return DISAGREE;
    return draw < 1 - agreeing ? NEUTRAL : AGREE;
  }

  /** Whether a message along a tie is heard. An influencer heeds no listener. */
  reaches(speaker: number, contact: number): boolean {
    if (contact >= this.influencers) return contact !== speaker;
    return (
      this.#blueprint.parameters.spread.influencersListen && speaker < this.influencers && contact !== speaker
    );
  }

  standingOf(node: number): Standing {
    return this.#blueprint.standings.kinds[this.kindOf(node)]!;
  }

  #cellOf(listener: number, held: number, speakerKind: number, told: number): number {
    return cellOf(this.#blueprint.standings.kinds.length, this.profileOf(listener), speakerKind, told, held);
  }

  stanceAfter(listener: number, held: number, speakerKind: number, told: number, draw: number): number {
    return stanceAfter(this.#blueprint.transitions, this.#cellOf(listener, held, speakerKind, told), draw);
  }

  /** Of each stance. */
  chancesAfter(listener: number, held: number, speakerKind: number, told: number): number[] {
    return chancesIn(this.#blueprint.transitions, this.#cellOf(listener, held, speakerKind, told));
  }

  luckOf(roundSeed: number): Luck {
    return new Luck(this.influencers, this.#blueprint.parameters.spread.relaying, roundSeed);
  }
}

/** The draws of one round. */
export class Luck {
  /** The influencers, of whom the first few speak, in this order. */
  readonly speakers: Shuffle;
  readonly #relaying: number;
  readonly #relayKey: number;
  readonly #drawKey: number;

  constructor(influencers: number, relaying: number, seed: number) {
    this.speakers = new Shuffle(influencers, subkey(seed, KEY.speakers));
    this.#relaying = relaying;
    this.#relayKey = subkey(seed, KEY.relays);
    this.#drawKey = subkey(seed, KEY.draws);
  }

  /** If their stance changed in the round before. */
  wouldRelay(listener: number): boolean {
    return chance(this.#relayKey, listener) < this.#relaying;
  }

  /** Settles the listener's answer. */
  drawFor(speaker: number, listener: number): number {
    return Math.floor(chance(this.#drawKey, speaker, listener) * DRAWS);
  }
}
