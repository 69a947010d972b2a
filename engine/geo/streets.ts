import type { Point, Streets } from "../kernel/city-map.ts";

export const streetOf = (link: number) => link >> 1;
export const reverseOf = (link: number) => link ^ 1;

export function linkEnd(streets: Pick<Streets, "linkStart">, link: number): number {
  return streets.linkStart[reverseOf(link)]!;
}

export function nodePoint(streets: Streets, node: number): Point {
  return [streets.nodeX[node]!, streets.nodeY[node]!];
}

export function lengthOf(streets: Streets, links: number[]): number {
  return links.reduce((metres, link) => metres + streets.metres[streetOf(link)]!, 0);
}

/** The points of a link in the direction of travel, with both ends. */
export function shapeOf({ shapeStart, shape }: Streets, link: number): Point[] {
  const street = streetOf(link);
  const points: Point[] = [];
  for (let at = shapeStart[street]!; at < shapeStart[street + 1]!; at += 2) {
    points.push([shape[at]!, shape[at + 1]!]);
  }
  return link % 2 === 0 ? points : points.reverse();
}

/** The links that one kind of traveller may take out of each node. */
export interface Exits {
  /** Those of node n are `links[first[n]]` up to, but not including, `links[first[n + 1]]`. */
  first: Uint32Array;
  links: Uint32Array;
}

export function exitsOf(nodes: number, linkStart: Uint32Array, isAllowed: (link: number) => boolean): Exits {
  const allowed = [...linkStart.keys()].filter(isAllowed);
  const first = new Uint32Array(nodes + 1);
  for (const link of allowed) first[linkStart[link]! + 1]! += 1;
  for (let node = 0; node < nodes; node++) first[node + 1]! += first[node]!;
  const filled = first.slice();
  const links = new Uint32Array(allowed.length);
  for (const link of allowed) links[filled[linkStart[link]!]!++] = link;
  return { first, links };
}
