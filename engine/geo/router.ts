import FlatQueue from "flatqueue";
import { ACCESS, type Access, type Point, type Streets } from "../kernel/city-map.ts";
import { PointIndex } from "./geometry.ts";
import { exitsOf, linkEnd, nodePoint, type Exits } from "./streets.ts";

/** Keeps the straight-line bound below the true cost, although lengths are rounded. */
const BOUND_MARGIN = 0.9999;

export interface Costs {
  byLink: Float64Array;
  /** No link costs less than this for each metre of its length. */
  leastPerMetre: number;
}

/** Finds cheapest routes for one kind of traveller, by A*. */
export class Router {
  readonly nodes: number[];
  readonly #streets: Streets;
  readonly #exits: Exits;
  readonly #index: PointIndex<number>;
  readonly #frontier = new FlatQueue<number>();
  readonly #cost: Float64Array;
  readonly #arrivedBy: Uint32Array;
  /** The number of the search that last reached or settled each node, which saves clearing between searches. */
  readonly #reachedIn: Uint32Array;
  readonly #settledIn: Uint32Array;
  #search = 0;

  constructor(streets: Streets, access: Access) {
    const count = streets.nodeX.length;
    this.#streets = streets;
    this.#exits = exitsOf(count, streets.linkStart, (link) => (streets.access[link]! & ACCESS[access]) !== 0);
    const { first } = this.#exits;
    this.nodes = [...streets.nodeX.keys()].filter((node) => first[node + 1]! > first[node]!);
    this.#index = new PointIndex(this.nodes, (node) => nodePoint(streets, node));
    this.#cost = new Float64Array(count);
    this.#arrivedBy = new Uint32Array(count);
    this.#reachedIn = new Uint32Array(count);
    this.#settledIn = new Uint32Array(count);
  }

  nearestNode(point: Point, withinMetres?: number): number | undefined {
    return this.#index.nearest(point, 1, withinMetres)[0];
  }

  /** The links from one node to another, or `null` if barred nodes cut them apart. */
  route(from: number, to: number, costs: Costs, isBarred?: (node: number) => boolean): number[] | null {
    const streets = this.#streets;
    const { nodeX, nodeY } = streets;
    const { first, links } = this.#exits;
    const [cost, frontier, search] = [this.#cost, this.#frontier, ++this.#search];
    const boundPerMetre = BOUND_MARGIN * costs.leastPerMetre;
    frontier.clear();
    frontier.push(from, 0);
    cost[from] = 0;
    this.#reachedIn[from] = search;

    while (frontier.length > 0) {
      const node = frontier.pop()!;
      if (node === to) return this.#linksBetween(from, to);
      if (this.#settledIn[node] === search) continue;
      this.#settledIn[node] = search;
      for (let exit = first[node]!; exit < first[node + 1]!; exit++) {
        const link = links[exit]!;
        const next = linkEnd(streets, link);
        const total = cost[node]! + costs.byLink[link]!;
        if ((this.#reachedIn[next] === search && total >= cost[next]!) || isBarred?.(next)) continue;
        this.#reachedIn[next] = search;
        this.#arrivedBy[next] = link;
        cost[next] = total;
        const east = nodeX[next]! - nodeX[to]!;
        const north = nodeY[next]! - nodeY[to]!;
        frontier.push(next, total + boundPerMetre * Math.sqrt(east * east + north * north));
      }
    }
    return null;
  }

  #linksBetween(from: number, to: number): number[] {
    const links: number[] = [];
    for (let node = to; node !== from; node = this.#streets.linkStart[links.at(-1)!]!) {
      links.push(this.#arrivedBy[node]!);
    }
    return links.reverse();
  }
}

/** Costs that follow from each street alone. `perMetre` must be above zero. */
export function costsBy(streets: Streets, perMetre: (street: number) => number): Costs {
  const byLink = new Float64Array(streets.linkStart.length);
  let leastPerMetre = Infinity;
  for (const [street, metres] of streets.metres.entries()) {
    const rate = perMetre(street);
    byLink.fill(metres * rate, 2 * street, 2 * street + 2);
    leastPerMetre = Math.min(leastPerMetre, rate);
  }
  return { byLink, leastPerMetre };
}
