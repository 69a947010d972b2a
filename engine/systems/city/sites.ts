import { distance, Projection, toWholeMetres } from "../../geo/geometry.ts";
import { PLACE_KINDS, type CityMap, type Place, type Point } from "../../kernel/city-map.ts";
import type { People } from "../../kernel/people.ts";
import { atlasOf } from "./atlas.ts";
import type { Parameters } from "./parameters.ts";

export const NOWHERE = -1;

export interface Refuge {
  site: number;
  name: string;
  isExit: boolean;
  point: Point;
}

export function firstHomeSite({ places }: CityMap, { drawn }: Parameters): number {
  return places.length + drawn.shelters.length + drawn.exits.length;
}

/** Wherever an agent can stay, under one numbering: the map's places, then shelters and exits, then homes. */
export class Sites {
  readonly refuges: Refuge[];
  readonly #map: CityMap;
  readonly #people: People;
  readonly #homes: { x: Int32Array; y: Int32Array };
  readonly #firstHome: number;
  readonly #nodes: Record<"walk" | "drive", Int32Array>;

  constructor(map: CityMap, parameters: Parameters, people: People, homes: { x: Int32Array; y: Int32Array }) {
    const { shelters, exits } = parameters.drawn;
    const projection = new Projection(map.origin);
    this.refuges = [...shelters, ...exits].map(({ name, at }, index) => ({
      site: map.places.length + index,
      name,
      isExit: index >= shelters.length,
      point: toWholeMetres(projection.toPoint(at)),
    }));
    this.#map = map;
    this.#people = people;
    this.#homes = homes;
    this.#firstHome = firstHomeSite(map, parameters);
    const unknown = () => new Int32Array(this.#firstHome + homes.x.length).fill(NOWHERE);
    this.#nodes = { walk: unknown(), drive: unknown() };
  }

  homeOf(agent: number): number {
    return this.#firstHome + this.#people.householdOf(agent);
  }

  place(site: number): Place | undefined {
    return site < this.#map.places.length ? this.#map.places[site] : undefined;
  }

  point(site: number): Point {
    const household = site - this.#firstHome;
    if (household >= 0) return [this.#homes.x[household]!, this.#homes.y[household]!];
    const place = this.place(site);
    return place ? [place.x, place.y] : this.refuges[site - this.#map.places.length]!.point;
  }

  /** In a straight line. */
  metresBetween(from: number, to: number): number {
    return distance(this.point(from), this.point(to));
  }

  /** Where the site's door joins the network. */
  node(site: number, access: "walk" | "drive"): number {
    const nodes = this.#nodes[access];
    if (nodes[site] === NOWHERE)
      nodes[site] = atlasOf(this.#map).routers[access].nearestNode(this.point(site))!;
    return nodes[site]!;
  }

  /** As this agent would say it. */
  name(site: number, agent: number): string {
    if (site === this.homeOf(agent)) return "home";
    return this.publicName(site);
  }

  publicName(site: number): string {
    const household = site - this.#firstHome;
    if (household >= 0) return `the home of ${this.#people.name(this.#people.households[household]![0]!)}`;
    const place = this.place(site);
    return place ? place.name || PLACE_KINDS[place.kind] : this.refuges[site - this.#map.places.length]!.name;
  }
}
