import { InputError } from "../../errors.ts";
import type { TieKind } from "../../kernel/network.ts";
import type { People } from "../../kernel/people.ts";
import { Random } from "../../kernel/random.ts";
import type { Input, RunInputs } from "../input.ts";
import { respondentsOf, type Respondents } from "../people/respondents.ts";
import type { Link } from "./draw.ts";

const VERSION = 1;
/** Fewer of a network's ids than this in a population are a coincidence. */
const SHARE_TO_MATCH = 0.5;

/** Programs that number their nodes keep the real id in one of these, which therefore come before the number. */
export const ALIASES = ["source_id", "name", "label"] as const;
/** An earlier way of naming nodes gives way only to one that matches clearly more. */
const SHARE_OF_THE_BEST = 0.9;

export interface NetworkDescription {
  id: string;
  title: string;
  counts: Record<"nodes" | "edges" | "directed" | "selfLoops" | "duplicates" | "unknownIds", number>;
  meanDegree: number;
  clustering: number;
}

export interface StoredNetwork {
  nodes: string[];
  /** By attribute, what else the file calls each node. */
  aliases: Partial<Record<(typeof ALIASES)[number], (string | null)[]>>;
  /** The ends are places in `nodes`. */
  edges: [a: number, b: number, kind: TieKind, strength: number | null][];
}

export const packNetwork = (network: StoredNetwork) =>
  Buffer.from(JSON.stringify({ version: VERSION, ...network }));

let last: { id: string; network: StoredNetwork } | undefined;

function unpackNetwork({ description: { id, title }, content }: Input<NetworkDescription>): StoredNetwork {
  if (last?.id === id) return last.network;
  const { version, ...network } = JSON.parse(new TextDecoder().decode(content)) as StoredNetwork & {
    version: number;
  };
  if (version > VERSION)
    throw new InputError("newer-format", `${title} was stored by a newer Populace. Update to use it.`);
  last = { id, network };
  return network;
}

/** Ids are compared without regard to letter case, to the kind of space or accent, or to how pandas and R spell a whole number. */
export const idKey = (id: string) =>
  /^(\d{1,15}\.0+|\de\+0\d)$/.test(id)
    ? String(Number(id))
    : id.normalize().replaceAll(/\s+/g, " ").toLowerCase();

const knownKeys = new WeakMap<Respondents, Set<string>>();

function keysOf(respondents: Respondents): Set<string> {
  if (!knownKeys.has(respondents)) knownKeys.set(respondents, new Set(respondents.ids.map(idKey)));
  return knownKeys.get(respondents)!;
}

/** Which of a network's nodes the population has, by the attribute that fits best, and whether those are enough to match by. */
export function matchOf(network: Input<NetworkDescription>, population: RunInputs["population"]) {
  const known = keysOf(respondentsOf(population));
  const { nodes, aliases } = unpackNetwork(network);
  const matches = [...ALIASES, "id" as const].map((attribute) => {
    const names = attribute === "id" ? nodes : (aliases[attribute] ?? []);
    /** The node of each id. Of namesakes, the first. */
    const found = new Map<string, number>();
    for (const [node, name] of names.entries())
      if (name && known.has(idKey(name)) && !found.has(idKey(name))) found.set(idKey(name), node);
    return { attribute, names, found };
  });
  const most = Math.max(...matches.map(({ found }) => found.size));
  const { attribute, names, found } = matches.find((each) => each.found.size >= SHARE_OF_THE_BEST * most)!;
  const placed = new Set(found.values());
  const unknown = nodes.flatMap((id, node) => (placed.has(node) ? [] : [(most > 0 && names[node]) || id]));
  return { attribute, found, unknown, isMatched: found.size >= SHARE_TO_MATCH * nodes.length };
}

/** The nodes in the order of a search that spreads from a random one, so that any first few hang together. */
function snowball({ nodes, edges }: StoredNetwork, random: Random): number[] {
  const neighbours = nodes.map((): number[] => []);
  for (const [a, b] of edges) {
    neighbours[a]!.push(b);
    neighbours[b]!.push(a);
  }
  const reached = new Set<number>();
  for (const start of random.sample(nodes.length, nodes.length)) {
    const queue = reached.has(start) ? [] : [start];
    reached.add(start);
    for (const node of queue) {
      for (const next of neighbours[node]!) {
        if (!reached.has(next)) queue.push(next);
        reached.add(next);
      }
    }
  }
  return [...reached];
}

/**
 * The ties between the agents who stand at the network's nodes. Unless they are matched by id, agent 0 takes the first
 * node of the file, and so on; with too few agents, they take a snowball sample of it.
 */
export function linksOf(
  input: Input<NetworkDescription>,
  people: People,
  nodeOf: Map<string, number> | undefined,
  seed: number,
): Link[] {
  const network = unpackNetwork(input);
  const { nodes, edges } = network;
  let agentAt: (number | undefined)[];
  if (nodeOf) {
    agentAt = [];
    for (const [agent, { sourceId }] of people.members.entries()) {
      const node = nodeOf.get(idKey(sourceId));
      // Of the agents who play one respondent, the first.
      if (node !== undefined) agentAt[node] ??= agent;
    }
  } else {
    const order =
      people.size < nodes.length ? snowball(network, new Random(seed, "snowball")) : [...nodes.keys()];
    const agents = new Map(order.slice(0, people.size).map((node, agent) => [node, agent]));
    agentAt = nodes.map((_, node) => agents.get(node));
  }
  return edges.flatMap(([from, to, kind, strength]) => {
    const [a, b] = [agentAt[from], agentAt[to]];
    return a === undefined || b === undefined ? [] : [{ a, b, kind, strength: strength ?? undefined }];
  });
}
