import { isMutual, Network, type Tie, type TieKind } from "../../kernel/network.ts";
import type { People } from "../../kernel/people.ts";
import { Random } from "../../kernel/random.ts";
import { fellowMember, similarPerson } from "./likeness.ts";
import type { NetworkSettings } from "./settings.ts";
import { following, homophilous, scaleFree, smallWorld, type Graph } from "./shapes.ts";

/** AgentSociety's, but for followers. */
const STRENGTHS: Record<TieKind, [low: number, high: number]> = {
  family: [60, 90],
  colleague: [40, 70],
  friend: [30, 80],
  follower: [10, 30],
};
/** An institution that a file calls one household would otherwise have millions of ties. */
const LARGEST_FAMILY = 20;

/** A tie whose strength may be left to chance. */
export type Link = Omit<Tie, "strength"> & { strength?: number };

export interface Givens {
  /** The ties of an imported network, between agents. */
  imported?: Link[];
  /** Each agent's place of work or study, or a negative number. Unset, workplaces are modelled. */
  workplaces?: ArrayLike<number>;
}

/** A pair has the same strength whatever else the network holds, which keeps arms paired. */
export function withStrength({ a: one, b: other, kind, strength }: Link, seed: number): Tie {
  const [a, b] = isMutual({ kind }) && one > other ? [other, one] : [one, other];
  strength ??= Math.round(new Random(seed, "strength", a, b).between(...STRENGTHS[kind]));
  return { a, b, kind, strength };
}

function friendsOf(people: People, settings: NetworkSettings, random: Random): Graph {
  const { shape, contacts, homophily } = settings;
  switch (shape) {
    case "small-world":
      return smallWorld(people.size, contacts, settings.rewiring, random);
    case "scale-free":
      return scaleFree(people.size, contacts, random);
    case "random":
      return homophilous(people.size, contacts, random);
    case "communities":
      return homophilous(people.size, contacts, random, homophily, fellowMember(people, settings, random));
    case "similarity":
      return homophilous(people.size, contacts, random, homophily, similarPerson(people, random));
    case "imported":
      return [];
  }
}

/** Splits each group into circles of at most `size`, in which everyone is tied to everyone. */
function* circles(groups: Iterable<readonly number[]>, size: number, kind: TieKind): Iterable<Link> {
  for (const members of groups) {
    for (const [index, b] of members.entries())
      for (const a of members.slice(index - (index % size), index)) yield { a, b, kind };
  }
}

function staffOf(people: People, workplaces: Givens["workplaces"], random: Random): Iterable<number[]> {
  const occupationOf = (agent: number) => people.members[agent]!.occupation;
  const busy = random
    .sample(people.size, people.size)
    .filter((agent) => occupationOf(agent) !== "none" && (workplaces?.[agent] ?? 0) >= 0);
  return Map.groupBy(busy, (agent) => `${occupationOf(agent)} ${workplaces?.[agent]}`).values();
}

/** Two agents have one tie at most, or follow each other. Family comes before colleagues, and those before friends. */
export function drawNetwork(people: People, settings: NetworkSettings, seed: number, givens: Givens = {}) {
  const { family, colleagues, follows } = settings;
  const mutual = new Map<number, Tie>();
  const offer = (links: Iterable<Link>) => {
    for (const link of links) {
      const tie = withStrength(link, seed);
      const key = tie.a * people.size + tie.b;
      if (!mutual.has(key)) mutual.set(key, tie);
    }
  };
  if (family) offer(circles(people.households, LARGEST_FAMILY, "family"));
  if (colleagues > 0) {
    const staff = staffOf(people, givens.workplaces, new Random(seed, "colleagues"));
    offer(circles(staff, colleagues + 1, "colleague"));
  }
  offer(givens.imported?.filter(isMutual) ?? []);
  for (const [a, friends] of friendsOf(people, settings, new Random(seed, "network")).entries())
    offer(Array.from(friends, (b): Link => ({ a, b, kind: "friend" })).filter(({ b }) => a < b));

  const network = new Network(
    people.size,
    [...mutual.values()].sort((one, other) => one.a - other.a || one.b - other.b),
  );
  for (const link of givens.imported ?? [])
    if (!isMutual(link) && !network.contactsOf(link.a).includes(link.b))
      network.add(withStrength(link, seed));
  if (follows === 0) return network;
  const random = new Random(seed, "follows");
  for (const [a, accounts] of following(people.size, follows, random, (agent) =>
    network.sourcesOf(agent),
  ).entries()) {
    for (const b of accounts) network.add(withStrength({ a, b, kind: "follower" }, seed));
  }
  return network;
}
