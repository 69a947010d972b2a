import { quantileSorted } from "simple-statistics";
import { Projection } from "../../geo/geometry.ts";
import { shapeOf } from "../../geo/streets.ts";
import type { CityDescription } from "../../inputs/city/city.ts";
import { packShapes, type Scenery } from "../../inputs/city/scenery.ts";
import type { Bounds, CityMap, Point, Streets } from "../../kernel/city-map.ts";

const OUTLYING_SHARE = 0.005;
const MARGIN_METRES = 200;
const MOST_HOMES_DRAWN = 100_000;

/** Joins the pieces of each street again, so that its name has room. */
function roadsOf(streets: Streets) {
  const roads: { name: string; rank: number; points: Point[] }[] = [];
  for (const [street, name] of streets.names.entries()) {
    const [rank, last, points] = [streets.rank[street]!, roads.at(-1), shapeOf(streets, 2 * street)];
    const continues = streets.linkStart[2 * street] === streets.linkStart[2 * street - 1];
    if (continues && last?.name === name && last.rank === rank) last.points.push(...points.slice(1));
    else roads.push({ name, rank, points });
  }
  return {
    shapes: packShapes(roads.map(({ points }) => [points])),
    names: roads.map(({ name }) => name),
    ranks: Uint8Array.from(roads, ({ rank }) => rank),
  };
}

/** Where nearly all homes are, which a few outlying ones would otherwise shrink. */
function coreOf({ homes }: CityMap, projection: Projection): Bounds {
  const [xs, ys] = [Array.from(homes.x.toSorted()), Array.from(homes.y.toSorted())];
  const corner = (share: number, margin: number) =>
    projection.toLonLat([quantileSorted(xs, share) + margin, quantileSorted(ys, share) + margin]);
  return [...corner(OUTLYING_SHARE, -MARGIN_METRES), ...corner(1 - OUTLYING_SHARE, MARGIN_METRES)];
}

/** All that the window needs to draw a city. Shapes are in metres from `origin`. */
export function basemapOf({ id, title }: CityDescription, map: CityMap, scenery: Scenery | undefined) {
  const projection = new Projection(map.origin);
  const { homes, streets } = map;
  const stride = Math.ceil(homes.x.length / MOST_HOMES_DRAWN);
  const drawnHomes = [...homes.x.keys()].filter((home) => home % stride === 0);
  const busStreets = new Set(map.busLines.flatMap(({ hops }) => hops.flat().map((link) => link & ~1)));
  return {
    id,
    title,
    bounds: coreOf(map, projection),
    origin: map.origin,
    scenery: scenery ?? null,
    roads: roadsOf(streets),
    busRoutes: packShapes([...busStreets].map((link) => [shapeOf(streets, link)])),
    homes: Float32Array.from(drawnHomes.flatMap((home) => [homes.x[home]!, homes.y[home]!])),
    districts: map.districts.map(({ name, x, y }) => ({ name, at: projection.toLonLat([x, y]) })),
    places: map.places.map(({ name, kind, x, y }) => ({ name, kind, at: projection.toLonLat([x, y]) })),
  };
}
