import { polygonContains } from "d3-polygon";
import Flatbush from "flatbush";
import type { Bounds, LonLat, Point } from "../kernel/city-map.ts";

export const KILOMETRE = 1000;
/** On a sphere of the Earth's mean radius. */
const METRES_PER_DEGREE = 111_195;
const DEGREE_DIGITS = 1e6;

/** Flat metres around an origin. Within 50 km of it and 60° of the equator, distances are off by under 2%. */
export class Projection {
  readonly origin: LonLat;
  readonly #metresPerDegreeEast: number;

  constructor(origin: LonLat) {
    this.origin = origin;
    this.#metresPerDegreeEast = METRES_PER_DEGREE * Math.cos((origin[1] * Math.PI) / 180);
  }

  static around([west, south, east, north]: Bounds): Projection {
    return new Projection([(west + east) / 2, (south + north) / 2]);
  }

  toPoint([longitude, latitude]: LonLat): Point {
    return [
      (longitude - this.origin[0]) * this.#metresPerDegreeEast,
      (latitude - this.origin[1]) * METRES_PER_DEGREE,
    ];
  }

  /** To about ten centimetres. */
  toLonLat([x, y]: Point): LonLat {
    const rounded = (degrees: number) => Math.round(degrees * DEGREE_DIGITS) / DEGREE_DIGITS;
    return [
      rounded(this.origin[0] + x / this.#metresPerDegreeEast),
      rounded(this.origin[1] + y / METRES_PER_DEGREE),
    ];
  }
}

export function distance(from: Point, to: Point): number {
  const east = to[0] - from[0];
  const north = to[1] - from[1];
  return Math.sqrt(east * east + north * north);
}

export function between(from: Point, to: Point, share: number): Point {
  return [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
}

/** Adding zero turns −0, which JSON cannot hold, into 0. */
export function toWholeMetres([x, y]: Point): Point {
  return [Math.round(x) + 0, Math.round(y) + 0];
}

export function boundsOf(points: Iterable<Point | LonLat>): Bounds {
  const bounds: Bounds = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    bounds[0] = Math.min(bounds[0], x);
    bounds[1] = Math.min(bounds[1], y);
    bounds[2] = Math.max(bounds[2], x);
    bounds[3] = Math.max(bounds[3], y);
  }
  return bounds;
}

export function overlap(a: Bounds, b: Bounds): boolean {
  return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
}

/** Width and height in metres, of bounds in degrees. */
export function extentOf(bounds: Bounds): Point {
  const [east, north] = Projection.around(bounds).toPoint([bounds[2], bounds[3]]);
  return [2 * east, 2 * north];
}

/** A ring inside another is a hole. */
export function isInside(rings: Point[][], point: Point): boolean {
  return rings.reduce((inside, ring) => inside !== polygonContains(ring, point), false);
}

/** Finds items by where they are. */
export class PointIndex<Item> {
  readonly #items: Item[];
  readonly #tree: Flatbush | undefined;

  constructor(items: Item[], pointOf: (item: Item) => Point) {
    this.#items = items;
    if (items.length === 0) return;
    this.#tree = new Flatbush(items.length);
    for (const item of items) this.#tree.add(...pointOf(item));
    this.#tree.finish();
  }

  /** Nearest first. */
  nearest([x, y]: Point, count = 1, withinMetres = Infinity): Item[] {
    return this.#tree?.neighbors(x, y, count, withinMetres).map((index) => this.#items[index]!) ?? [];
  }

  within([x, y]: Point, metres: number): Item[] {
    const isNear = (_index: number, itemX: number, itemY: number) =>
      (itemX - x) * (itemX - x) + (itemY - y) * (itemY - y) <= metres * metres;
    const found = this.#tree?.search(x - metres, y - metres, x + metres, y + metres, isNear);
    return found?.map((index) => this.#items[index]!) ?? [];
  }
}
