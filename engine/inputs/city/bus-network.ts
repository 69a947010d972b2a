import { costsBy, Router, type Costs } from "../../geo/router.ts";
import type { Point, Streets } from "../../kernel/city-map.ts";

/** A stop further than this from any street that buses may use is off the map. */
const FURTHEST_STOP_METRES = 200;

/** The streets that buses may use, on which lines are laid. */
export class BusNetwork {
  readonly streets: Streets;
  readonly router: Router;
  /** Buses keep to larger streets where they can. */
  readonly costs: Costs;
  readonly #hops = new Map<string, number[]>();

  constructor(streets: Streets) {
    this.streets = streets;
    this.router = new Router(streets, "bus");
    this.costs = costsBy(streets, (street) => 1 + 1 / (1 + streets.rank[street]! ** 2));
  }

  stopAt(point: Point): number | undefined {
    return this.router.nearestNode(point, FURTHEST_STOP_METRES);
  }

  hopsAlong(stops: number[]): number[][] {
    return stops.slice(1).map((to, index) => {
      const key = `${stops[index]} ${to}`;
      if (!this.#hops.has(key)) this.#hops.set(key, this.router.route(stops[index]!, to, this.costs)!);
      return this.#hops.get(key)!;
    });
  }
}
