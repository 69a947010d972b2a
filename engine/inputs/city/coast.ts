import { polygonArea } from "d3-polygon";
import { between, boundsOf, type Projection } from "../../geo/geometry.ts";
import type { Bounds, Point } from "../../kernel/city-map.ts";
import { isClosed, joinLines } from "../osm/features.ts";
import type { OsmData } from "../osm/osm-data.ts";

/** A coastline is a fragment if its ends are further from the map's edge than this share of how far it reaches. */
const NEAR_THE_EDGE = 0.5;
const SIDES = 4;
/** The sea is carried on to this many times the map's size, so that it does not end in view. */
const OUT_TO_SEA = 5;

/** Where a point meets the edge, counted in sides clockwise from the north-west corner. */
function onEdge([west, south, east, north]: Bounds, [x, y]: Point) {
  const clamp = (share: number) => Math.min(1, Math.max(0, share));
  const across = clamp((x - west) / (east - west));
  const up = clamp((y - south) / (north - south));
  const sides = [
    { gap: 1 - up, turn: across, point: [x, north] },
    { gap: 1 - across, turn: 2 - up, point: [east, y] },
    { gap: up, turn: 3 - across, point: [x, south] },
    { gap: across, turn: 3 + up, point: [west, y] },
  ] satisfies { gap: number; turn: number; point: Point }[];
  return sides.reduce((nearest, side) => (side.gap < nearest.gap ? side : nearest));
}

/**
 * The sea as polygons. OpenStreetMap draws only the coastline, with the water on its right, so each
 * stretch is closed by going clockwise along the edge of the map to where the next one begins.
 */
export function seaOf(data: OsmData, projection: Projection, edge: Bounds): Point[][][] {
  const ways = [...data.ways.values()].filter(({ tags }) => tags.natural === "coastline");
  const chains = joinLines(
    ways.flatMap((way) => data.stretchesOf(way)),
    false,
  );
  const pointsOf = (chain: number[]) => chain.map((node) => projection.toPoint(data.position(node)!));
  const islands = chains.filter(isClosed).map(pointsOf);
  const unused = new Set(
    chains
      .filter((chain) => !isClosed(chain))
      .map(pointsOf)
      .map((points) => ({ points, first: onEdge(edge, points[0]!), last: onEdge(edge, points.at(-1)!) }))
      .filter(({ points, first, last }) => {
        const [west, south, east, north] = boundsOf(points);
        const reach = Math.max((east - west) / (edge[2] - edge[0]), (north - south) / (edge[3] - edge[1]));
        return Math.max(first.gap, last.gap) < NEAR_THE_EDGE * reach;
      }),
  );
  const [west, south, east, north] = edge;
  const corners: Point[] = [
    [west, north],
    [east, north],
    [east, south],
    [west, south],
  ];

  const beyond = (point: Point) => between([(west + east) / 2, (south + north) / 2], point, OUT_TO_SEA);

  const seas: Point[][] = [];
  for (const start of unused) {
    let ring: Point[] = [];
    let coast = start;
    do {
      unused.delete(coast);
      const { turn } = coast.last;
      const ahead = ({ first }: typeof start) => (first.turn - turn + SIDES) % SIDES;
      const next = [start, ...unused].reduce((best, other) => (ahead(other) < ahead(best) ? other : best));
      ring = ring.concat([beyond(coast.first.point), coast.first.point], coast.points, [
        coast.last.point,
        beyond(coast.last.point),
      ]);
      for (let corner = Math.ceil(turn); corner < turn + ahead(next); corner++)
        ring.push(beyond(corners[corner % SIDES]!));
      coast = next;
    } while (coast !== start);
    seas.push([...ring, ring[0]!]);
  }
  seas.sort((a, b) => Math.abs(polygonArea(b)) - Math.abs(polygonArea(a)));
  return seas.map((ring, index) => (index === 0 ? [ring, ...islands] : [ring]));
}
