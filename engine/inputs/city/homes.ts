import { between, PointIndex, toWholeMetres } from "../../geo/geometry.ts";
import { shapeOf } from "../../geo/streets.ts";
import type { District, Homes, Point, Streets } from "../../kernel/city-map.ts";
import type { Feature } from "../osm/features.ts";
import { kindOf } from "./places.ts";

const RESIDENTS_PER_DWELLING = 2.5;
const SQUARE_METRES_PER_DWELLING = 100;
const USUAL_STOREYS = 4;
const MOST_DWELLINGS = 500;
/** A building of no stated kind is taken for a house if it has about the size of one. */
const HOUSE_SQUARE_METRES = { least: 40, most: 600 };
const BLOCKS = ["apartments", "dormitory"];
const HOUSES = [
  "house",
  "residential",
  "detached",
  "semidetached_house",
  "terrace",
  "bungalow",
  "static_caravan",
];
const UNMAPPED_WITHIN_METRES = 70;
const FRONTAGE_METRES = 20;
const MOST_DISTRICTS = 16;
const DISTRICT_TAGS = ["suburb", "quarter", "neighbourhood", "village"];
const COMPASS = ["West", "South", "East", "North"];

export interface Home {
  at: Point;
  residents: number;
}

function dwellingsIn({ tags, squareMetres }: Feature): number {
  const { building } = tags;
  const storeys = Number.parseInt(tags["building:levels"] ?? "");
  const byFloorArea = (floors: number) =>
    Math.min(MOST_DWELLINGS, Math.max(1, Math.round((squareMetres * floors) / SQUARE_METRES_PER_DWELLING)));
  if (building !== undefined && BLOCKS.includes(building)) return byFloorArea(storeys || USUAL_STOREYS);
  if (kindOf(tags) !== undefined || tags.amenity !== undefined) return 0;
  const hasAddress = tags["addr:housenumber"] !== undefined;
  if (building === undefined) return hasAddress ? 1 : 0;
  const isHouseSized = squareMetres >= HOUSE_SQUARE_METRES.least && squareMetres <= HOUSE_SQUARE_METRES.most;
  if (!(HOUSES.includes(building) || (building === "yes" && (hasAddress || isHouseSized)))) return 0;
  return storeys > 2 ? byFloorArea(storeys) : 1;
}

export function mappedHomes(features: Feature[]): Home[] {
  return features.flatMap((feature) => {
    const dwellings = dwellingsIn(feature);
    return dwellings > 0
      ? [{ at: toWholeMetres(feature.centre), residents: RESIDENTS_PER_DWELLING * dwellings }]
      : [];
  });
}

/** Lines residential streets with homes where the map shows none. */
export function assumedHomes(streets: Streets, residential: number[], mapped: Home[]): Home[] {
  const index = new PointIndex(mapped, ({ at }) => at);
  return residential.flatMap((street) => {
    const shape = shapeOf(streets, 2 * street);
    const homes = Math.floor(streets.metres[street]! / FRONTAGE_METRES);
    const points = Array.from({ length: homes }, (_, home) => {
      const along = ((home + 0.5) / homes) * (shape.length - 1);
      return between(shape[Math.floor(along)]!, shape[Math.floor(along) + 1]!, along % 1);
    });
    return points
      .filter((point) => index.nearest(point, 1, UNMAPPED_WITHIN_METRES).length === 0)
      .map((point) => ({ at: toWholeMetres(point), residents: RESIDENTS_PER_DWELLING }));
  });
}

function centreOf(homes: Home[]): Point {
  const mean = (axis: 0 | 1) => homes.reduce((sum, { at }) => sum + at[axis], 0) / homes.length;
  return toWholeMetres([mean(0), mean(1)]);
}

/** Stores homes that are grouped under the names of their districts. */
export function packHomes(groups: Map<string, Home[]>): { homes: Homes; districts: District[] } {
  const named = [...groups].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const all = named.flatMap(([, homes], district) => homes.map((home) => ({ ...home, district })));
  return {
    districts: named.map(([name, homes]) => {
      const [x, y] = centreOf(homes);
      return { name, x, y };
    }),
    homes: {
      x: Int32Array.from(all, ({ at }) => at[0]),
      y: Int32Array.from(all, ({ at }) => at[1]),
      residents: Float32Array.from(all, ({ residents }) => residents),
      district: Uint16Array.from(all, ({ district }) => district),
    },
  };
}

/** Each home belongs to the nearest of the most populous named quarters, or else to a point of the compass. */
export function byDistrict(homes: Home[], features: Feature[]): Map<string, Home[]> {
  const nearestOf = (quarters: Feature[]) => {
    const index = new PointIndex(quarters, ({ centre }) => centre);
    return Map.groupBy(homes, ({ at }) => index.nearest(at)[0]!.tags.name!);
  };
  const quarters = features.filter(({ tags }) => tags.name && DISTRICT_TAGS.includes(tags.place ?? ""));
  if (quarters.length > 1) {
    const largest = [...nearestOf(quarters)]
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, MOST_DISTRICTS);
    return nearestOf(quarters.filter(({ tags }) => largest.some(([name]) => name === tags.name)));
  }
  const [x, y] = centreOf(homes);
  const quarterTurns = ({ at }: Home) => Math.round(2 + Math.atan2(at[1] - y, at[0] - x) / (Math.PI / 2));
  return Map.groupBy(homes, (home) => COMPASS[quarterTurns(home) % COMPASS.length]!);
}
