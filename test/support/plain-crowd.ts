/**
 * The crowd as its manual describes it, with an object for each agent, lists of contacts and a log of messages. With the
 * compact engine it shares only the source of chance and the number of ties that each node receives.
 */
import { graphOf } from "../../engine/systems/crowd/graph.ts";
import type { Parameters } from "../../engine/systems/crowd/parameters.ts";
import { chance, Shuffle, subkey } from "../../engine/systems/crowd/shuffle.ts";
import { KEY } from "../../engine/systems/crowd/society.ts";
import type { Standing } from "../../engine/systems/crowd/standing.ts";

const NAMES = ["disagree", "neutral", "agree"];
const [DRAWS, DEEPEST] = [32_768, 15];

interface Agent {
  id: number;
  profile: number;
  standing: Standing;
  isInfluencer: boolean;
  contacts: Agent[];
  stance: number;
  depth: number;
  hasChanged: boolean;
}

interface Message {
  round: number;
  speaker: Agent;
  listener: Agent;
  told: number;
  held: number;
  ended: number;
  depth: number;
}

export interface PlainPlan {
  agents: number;
  seed: number;
  parameters: Parameters;
  profiles: Standing[];
  /** The weight of each stance after a message. */
  answer(profile: number, speaker: Standing, told: number, held: number): readonly number[];
}

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);
const shuffled = (count: number, seed: number) => {
  const shuffle = new Shuffle(count, seed);
  return upTo(count).map((place) => shuffle.at(place));
};

function matchedTies(nodes: number, network: Parameters["network"], seed: number): [number, number][] {
  const graph = graphOf(nodes, network, seed);
  const received = upTo(nodes).map((node) => graph.degreeOf(node) - network.ties);
  const ends = upTo(received[0]!).flatMap((layer) => upTo(nodes).filter((node) => received[node]! > layer));
  return shuffled(ends.length, seed).map((end, tie) => [Math.floor(tie / network.ties), ends[end]!]);
}

function ringTies(
  nodes: number,
  { ties, rewiring }: Parameters["network"],
  seed: number,
): [number, number][] {
  const seated = shuffled(nodes, subkey(seed, 1));
  const ring = seated.flatMap((node, seat) =>
    upTo(ties).map((step): [number, number] => [node, seated[(seat + step + 1) % nodes]!]),
  );
  const rewired = shuffled(ring.length, subkey(seed, 2)).slice(0, Math.round(ring.length * rewiring));
  const farEnds = rewired.map((tie) => ring[tie]![1]);
  for (const [place, tie] of rewired.entries()) ring[tie]![1] = farEnds[(place + 1) % rewired.length]!;
  return ring;
}

export class PlainCrowd {
  readonly agents: Agent[];
  readonly messages: Message[] = [];
  /** For each round, in order. */
  readonly speakers: Agent[][] = [];
  readonly #plan: PlainPlan;

  constructor(plan: PlainPlan) {
    const { agents, seed, parameters, profiles } = plan;
    const { network, spread, seeding } = parameters;
    const influencers = Math.max(1, Math.round(agents * spread.influencers));
    this.#plan = plan;
    this.agents = upTo(agents).map((id) => {
      const draw = chance(subkey(seed, KEY.stances), id);
      const drawn = draw < seeding.disagreeing ? 0 : draw < 1 - seeding.agreeing ? 1 : 2;
      const lot = seeding.among === "hubs" ? id / influencers : chance(subkey(seed, KEY.seeded), id);
      const isSeeded = id < influencers && seeding.side !== "random" && lot < seeding.share;
      return {
        id,
        profile: id % profiles.length,
        standing: profiles[id % profiles.length]!,
        isInfluencer: id < influencers,
        contacts: [],
        stance: isSeeded ? NAMES.indexOf(seeding.side) : drawn,
        depth: 0,
        hasChanged: false,
      };
    });
    const tiesOf = network.shape === "small-world" ? ringTies : matchedTies;
    for (const [a, b] of tiesOf(agents, network, subkey(seed, KEY.graph))) {
      if (a === b) continue;
      this.agents[a]!.contacts.push(this.agents[b]!);
      this.agents[b]!.contacts.push(this.agents[a]!);
    }
  }

  play(seed: number): void {
    const { speaking, relaying, influencersListen } = this.#plan.parameters.spread;
    const influencers = this.agents.filter(({ isInfluencer }) => isInfluencer);
    const drawn = shuffled(influencers.length, subkey(seed, KEY.speakers))
      .slice(0, Math.max(1, Math.round(influencers.length * speaking)))
      .map((index) => influencers[index]!);
    const relays = this.agents.filter(
      ({ id, isInfluencer, hasChanged }) =>
        !isInfluencer && hasChanged && chance(subkey(seed, KEY.relays), id) < relaying,
    );
    const speeches = [...drawn, ...relays].map((speaker) => ({
      speaker,
      told: speaker.stance,
      depth: Math.min(DEEPEST, speaker.depth + 1),
    }));
    const round = this.speakers.push([...drawn, ...relays]);
    for (const agent of this.agents) agent.hasChanged = false;

    for (const { speaker, told, depth } of speeches) {
      for (const listener of speaker.contacts) {
        if (listener.isInfluencer && !(influencersListen && speaker.isInfluencer)) continue;
        const held = listener.stance;
        const weights = this.#plan.answer(listener.profile, speaker.standing, told, held);
        const ended = drawFrom(weights, chance(subkey(seed, KEY.draws), speaker.id, listener.id));
        this.messages.push({ round, speaker, listener, told, held, ended, depth });
        if (ended !== held) Object.assign(listener, { stance: ended, depth, hasChanged: true });
      }
    }
  }

  /** By the names under which a run records them. A share of nothing is left out. */
  metrics(): Record<string, number> {
    const { agents, messages } = this;
    const changes = messages.filter(({ held, ended }) => held !== ended);
    const dissent = messages.filter(({ held, told }) => held !== told);
    const found: Record<string, number> = {
      messages: messages.length / agents.length,
      reach: new Set(messages.map(({ listener }) => listener)).size / agents.length,
      depth: changes.reduce((most, { depth }) => Math.max(most, depth), 0),
    };
    const share = <Item>(name: string, all: Item[], counts: (item: Item) => boolean) => {
      if (all.length > 0) found[name] = all.filter(counts).length / all.length;
    };
    share("changeRate", messages, ({ held, ended }) => held !== ended);
    const listeners = agents.filter(({ isInfluencer }) => !isInfluencer);
    for (const [index, name] of NAMES.entries()) {
      share(`share:${name}`, agents, ({ stance }) => stance === index);
      share(`listenerShare:${name}`, listeners, ({ stance }) => stance === index);
      for (const to of NAMES.filter((other) => other !== name)) {
        const flow = changes.filter(({ held, ended }) => held === index && NAMES[ended] === to);
        found[`flow:${name} to ${to}`] = flow.length / agents.length;
      }
    }
    for (let step = 1; step <= found.depth!; step++)
      share(`atDepth:${step}`, changes, ({ depth }) => depth === step);
    for (const [trait, title] of [
      ["education", "Education"],
      ["income", "Income"],
    ] as const) {
      for (const level of ["low", "middle", "high", "unknown"]) {
        share(
          `influenceBy${title}:${level}`,
          dissent.filter(({ speaker }) => speaker.standing[trait] === level),
          ({ told, held, ended }) => Math.abs(told - ended) < Math.abs(told - held),
        );
        share(
          `resistanceBy${title}:${level}`,
          dissent.filter(({ listener }) => listener.standing[trait] === level),
          ({ held, ended }) => held === ended,
        );
      }
    }
    return Object.fromEntries(Object.entries(found).map(([name, value]) => [`crowd.${name}`, value]));
  }
}

/** Chances are rounded to one part in 32,768. */
function drawFrom(weights: readonly number[], draw: number): number {
  const total = weights[0]! + weights[1]! + weights[2]!;
  const lot = Math.floor(draw * DRAWS);
  if (lot < Math.round((DRAWS * weights[0]!) / total)) return 0;
  return lot < Math.round((DRAWS * (weights[0]! + weights[1]!)) / total) ? 1 : 2;
}
