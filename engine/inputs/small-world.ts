import type { z } from "zod";
import { count, group, quantity, toggle } from "../kernel/parameters.ts";
import type { Ties } from "../kernel/people.ts";
import { Random } from "../kernel/random.ts";

export const networkSettings = group("Network", "Who knows whom: a small world after Watts and Strogatz.", {
  contacts: count({
    title: "Contacts per agent",
    description: "The mean number of ties, as far as there are enough agents.",
    min: 0,
    max: 200,
    default: 6,
  }),
  rewiring: quantity({
    title: "Share of random ties",
    description: "0 gives a ring of close-knit neighbours, and 1 a random network.",
    min: 0,
    max: 1,
    default: 0.1,
  }),
  fixed: toggle({
    title: "Same network in every replicate",
    description: "Off, each replicate draws a new network.",
    default: false,
  }),
});

/** Ties on a ring, nearest neighbours first. A last, partial round ties alternate agents. */
function ring(agents: number, contacts: number): [number, number][] {
  const wanted = Math.floor((agents * Math.min(contacts, agents - 1)) / 2);
  const edges: [number, number][] = [];
  for (let distance = 1; edges.length < wanted; distance++) {
    const isPartial = wanted - edges.length < agents;
    const stride = isPartial && 2 * distance < agents ? 2 : 1;
    for (let agent = 0; agent < agents && edges.length < wanted; agent += stride) {
      edges.push([agent, (agent + distance) % agents]);
    }
  }
  return edges;
}

export function smallWorld(agents: number, settings: z.output<typeof networkSettings>, seed: number): Ties {
  const contacts = Array.from({ length: agents }, () => new Set<number>());
  const tie = (a: number, b: number) => {
    contacts[a]!.add(b);
    contacts[b]!.add(a);
  };
  const edges = ring(agents, settings.contacts);
  for (const [agent, neighbour] of edges) tie(agent, neighbour);

  const random = new Random(seed, "network");
  for (const [agent, neighbour] of edges) {
    const known = contacts[agent]!;
    if (random.next() >= settings.rewiring || known.size === agents - 1) continue;
    let stranger = random.below(agents);
    while (stranger === agent || known.has(stranger)) stranger = random.below(agents);
    known.delete(neighbour);
    contacts[neighbour]!.delete(agent);
    tie(agent, stranger);
  }
  return contacts.map((known) => [...known].sort((a, b) => a - b));
}
