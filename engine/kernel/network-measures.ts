import { isMutual, type Network } from "./network.ts";
import type { Attribute, Column, People } from "./people.ts";

/** For each agent, everyone tied to them in either direction, once. */
export function neighboursOf(network: Network): number[][] {
  const neighbours = Array.from({ length: network.size }, (): number[] => []);
  for (const tie of network.ties) {
    const { a, b } = tie;
    if (!isMutual(tie) && a > b && network.tieOf(b, a)) continue;
    neighbours[a]!.push(b);
    neighbours[b]!.push(a);
  }
  return neighbours;
}

/** The mean local coefficient of Watts and Strogatz. Someone with fewer than two neighbours counts as 0. */
export function meanClustering(neighbours: readonly (readonly number[])[]): number {
  // Looking only toward those with more ties finds each triangle once, and keeps hubs cheap.
  const higher = neighbours.map((others, agent) =>
    others.filter((other) => (neighbours[other]!.length - others.length || other - agent) > 0),
  );
  const triangles = new Float64Array(neighbours.length);
  const markedBy = new Int32Array(neighbours.length).fill(-1);
  for (const [first, seconds] of higher.entries()) {
    for (const second of seconds) markedBy[second] = first;
    for (const second of seconds) {
      for (const third of higher[second]!) {
        if (markedBy[third] !== first) continue;
        triangles[first]!++;
        triangles[second]!++;
        triangles[third]!++;
      }
    }
  }
  let sum = 0;
  for (const [agent, { length }] of neighbours.entries())
    if (length > 1) sum += (2 * triangles[agent]!) / (length * (length - 1));
  return sum / neighbours.length;
}

/** Newman's correlation between the values at the two ends of a tie. It is 0 where they do not vary. */
export function assortativity(network: Network, values: readonly number[]): number {
  const { ends } = network.flat;
  let sum = 0;
  for (let at = 0; at < ends.length; at += 2) sum += values[ends[at]!]! + values[ends[at + 1]!]!;
  const mean = sum / ends.length;
  let covariance = 0;
  let variance = 0;
  for (let at = 0; at < ends.length; at += 2) {
    const one = values[ends[at]!]! - mean;
    const other = values[ends[at + 1]!]! - mean;
    covariance += 2 * one * other;
    variance += one * one + other * other;
  }
  return variance > Number.EPSILON ? covariance / variance : 0;
}

/** Each agent's group by a trait: their answer, or for an ordered column their side of its middle. */
export function groupsBy(people: People, { id, middle }: Column): Attribute[] {
  return people.members.map((_, agent) => {
    const value = people.attribute(agent, id);
    return value === null || middle === undefined ? value : Math.sign(Number(value) - middle);
  });
}

/**
 * The share of ties within a group, the share that chance would give, and Newman's coefficient from the two.
 * Ties of someone with no group are left out.
 */
export function homophily(network: Network, groups: readonly Attribute[]) {
  const ends = new Map<Attribute, number>();
  let [ties, alike] = [0, 0];
  for (const { a, b } of network.ties) {
    const [one, other] = [groups[a] ?? null, groups[b] ?? null];
    if (one === null || other === null) continue;
    ties++;
    alike += Number(one === other);
    for (const group of [one, other]) ends.set(group, (ends.get(group) ?? 0) + 1);
  }
  if (ends.size < 2) return null;
  const byChance = ends.values().reduce((sum, count) => sum + (count / (2 * ties)) ** 2, 0);
  return { within: alike / ties, byChance, coefficient: (alike / ties - byChance) / (1 - byChance) };
}
