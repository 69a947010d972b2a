import { isInside, Projection } from "../../../geo/geometry.ts";
import { nodePoint } from "../../../geo/streets.ts";
import type { CityMap, Point } from "../../../kernel/city-map.ts";
import type { DrawnArea } from "../../../kernel/drawings.ts";

export interface Closure {
  zone: string;
  until: number;
}

/** The zones that the user drew, by name. */
export class Zones {
  readonly #map: CityMap;
  readonly #outlines: Map<string, Point[]>;
  readonly #nodes = new Map<string, Uint8Array>();

  constructor(map: CityMap, areas: DrawnArea[]) {
    const projection = new Projection(map.origin);
    this.#map = map;
    this.#outlines = new Map(
      areas.map(({ name, outline }) => [name, outline.map((corner) => projection.toPoint(corner))]),
    );
  }

  /** One zone, or all of them for an empty name. */
  named(name: string): string[] {
    return name === "" ? [...this.#outlines.keys()] : [name];
  }

  contains(zone: string, point: Point): boolean {
    return isInside([this.#outlines.get(zone)!], point);
  }

  /** For each node of the street network, 1 if it lies in the zone. */
  nodesIn(zone: string): Uint8Array {
    const { streets } = this.#map;
    if (!this.#nodes.has(zone)) {
      this.#nodes.set(
        zone,
        Uint8Array.from(streets.nodeX, (_, node) => Number(this.contains(zone, nodePoint(streets, node)))),
      );
    }
    return this.#nodes.get(zone)!;
  }
}

/** The zones that are closed at one moment. */
export class Barriers {
  readonly #zones: Zones;
  readonly #closed: string[];

  constructor(zones: Zones, closures: Closure[], now: number) {
    this.#zones = zones;
    this.#closed = [...new Set(closures.filter(({ until }) => now < until).map(({ zone }) => zone))];
  }

  get exist(): boolean {
    return this.#closed.length > 0;
  }

  cover(point: Point): boolean {
    return this.#closed.some((zone) => this.#zones.contains(zone, point));
  }

  /** The nodes that a route must avoid. A zone lets people out, and residents in, so the route's own ends open it. */
  barring(...ends: number[]): ((node: number) => boolean) | undefined {
    const masks = this.#closed
      .map((zone) => this.#zones.nodesIn(zone))
      .filter((mask) => !ends.some((end) => mask[end]));
    return masks.length === 0 ? undefined : (node) => masks.some((mask) => mask[node] === 1);
  }
}
