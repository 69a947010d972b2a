import type { Random } from "../../kernel/random.ts";

/** For each agent, those to whom they are tied. */
export type Graph = Set<number>[];

/** A draw that keeps hitting existing ties gives way to a draw from everyone. */
const TRIES_AMONG_ONES_LIKE = 30;

const emptyGraph = (agents: number): Graph => Array.from({ length: agents }, () => new Set());
const tiesWanted = (agents: number, contacts: number) =>
  Math.floor((agents * Math.min(contacts, agents - 1)) / 2);

function join(graph: Graph, a: number, b: number): void {
  graph[a]!.add(b);
  graph[b]!.add(a);
}

function stranger(graph: Graph, agent: number, random: Random): number {
  for (;;) {
    const other = random.below(graph.length);
    if (other !== agent && !graph[agent]!.has(other)) return other;
  }
}

/** Ties on a ring, nearest neighbours first. A last, partial round ties alternate agents. */
function ring(agents: number, contacts: number): [number, number][] {
  const wanted = tiesWanted(agents, contacts);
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

/** Watts and Strogatz (1998). */
export function smallWorld(agents: number, contacts: number, rewiring: number, random: Random): Graph {
  const graph = emptyGraph(agents);
  const edges = ring(agents, contacts);
  for (const [agent, neighbour] of edges) join(graph, agent, neighbour);
  for (const [agent, neighbour] of edges) {
    if (random.next() >= rewiring || graph[agent]!.size === agents - 1) continue;
    const other = stranger(graph, agent, random);
    graph[agent]!.delete(neighbour);
    graph[neighbour]!.delete(agent);
    join(graph, agent, other);
  }
  return graph;
}

/** Barabási and Albert (1999). Newcomers bring as many ties as give the same total as the other shapes. */
export function scaleFree(agents: number, contacts: number, random: Random): Graph {
  const graph = emptyGraph(agents);
  const arrivals = random.sample(agents, agents);
  /** Each agent once for each of their ties. */
  const ends: number[] = [];
  let left = tiesWanted(agents, contacts);
  for (const [earlier, agent] of arrivals.entries()) {
    const wanted = Math.min(earlier, Math.ceil(left / (agents - earlier)));
    const chosen = new Set(wanted === earlier ? arrivals.slice(0, earlier) : []);
    while (chosen.size < wanted) chosen.add(ends[random.below(ends.length)]!);
    for (const other of chosen) {
      join(graph, agent, other);
      ends.push(agent, other);
    }
    left -= wanted;
  }
  return graph;
}

/**
 * Each tie starts at a random agent. With the chance `homophily` it goes to someone whom `alike` proposes, and else
 * to anyone. With no homophily this is the random graph of Erdős and Rényi (1959).
 */
export function homophilous(
  agents: number,
  contacts: number,
  random: Random,
  homophily = 0,
  alike = (agent: number) => agent,
): Graph {
  const graph = emptyGraph(agents);
  for (let left = tiesWanted(agents, contacts); left > 0;) {
    const agent = random.below(agents);
    const isNew = (other: number) => other !== agent && !graph[agent]!.has(other);
    let other = agent;
    if (random.next() < homophily)
      for (let tries = 0; tries < TRIES_AMONG_ONES_LIKE && !isNew(other); tries++) other = alike(agent);
    if (!isNew(other)) other = random.below(agents);
    if (!isNew(other)) continue;
    join(graph, agent, other);
    left--;
  }
  return graph;
}

/** Whom each agent follows, in the model of Price (1976): an account's pull is its followers plus one. */
export function following(
  agents: number,
  follows: number,
  random: Random,
  known: (agent: number) => readonly number[],
): number[][] {
  const lots = Array.from({ length: agents }, (_, agent) => agent);
  const followed = lots.map((): number[] => []);
  for (const agent of random.sample(agents, agents)) {
    const taken = new Set([agent, ...known(agent)]);
    while (followed[agent]!.length < follows && taken.size < agents) {
      const account = lots[random.below(lots.length)]!;
      if (taken.has(account)) continue;
      taken.add(account);
      followed[agent]!.push(account);
    }
    lots.push(...followed[agent]!);
  }
  return followed;
}
