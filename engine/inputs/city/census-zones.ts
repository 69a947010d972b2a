import { z } from "zod";
import {
  boundsOf,
  distance,
  isInside,
  overlap,
  PointIndex,
  Projection,
  toWholeMetres,
} from "../../geo/geometry.ts";
import { Router } from "../../geo/router.ts";
import { nodePoint } from "../../geo/streets.ts";
import type { Bounds, CityMap, LonLat, Point } from "../../kernel/city-map.ts";
import { badFile, type InputFile } from "../files.ts";
import { readJsonFile, STOP_EARLY } from "../json.ts";
import { count } from "../../wording.ts";
import { packHomes, type Home } from "./homes.ts";

const LARGEST_FILE_BYTES = 200e6;
/** How far beyond the last street the map is taken to reach. */
const MARGIN_METRES = 200;
const GRID_STEPS = 30;
const MOST_ZONES = 20_000;
const MOST_RESIDENTS = 1e9;
const COUNT_NAMES = [
  "population",
  "pop",
  "residents",
  "inhabitants",
  "total_pop",
  "totalpop",
  "poblacion",
  "count",
];
const LABEL_NAMES = ["name", "nombre", "nom", "zone", "label", "geoid", "id"];

const position = z.tuple([z.number(), z.number()], z.number());
const polygon = z.array(z.array(position).min(3));
const zoneSchema = z.object({
  properties: z.record(z.string(), z.unknown()).nullish(),
  geometry: z.discriminatedUnion("type", [
    z.object({ type: z.literal("Polygon"), coordinates: polygon }),
    z.object({ type: z.literal("MultiPolygon"), coordinates: z.array(polygon) }),
  ]),
});
type Properties = Record<string, unknown>;

export interface Zone {
  name: string;
  /** `null` where the count is withheld. */
  residents: number | null;
  rings: LonLat[][];
}

function featuresIn(file: InputFile): unknown[] {
  const document = readJsonFile(file, LARGEST_FILE_BYTES, "GeoJSON") as {
    type?: unknown;
    features?: unknown;
  } | null;
  const features = document?.type === "Feature" ? [document] : document?.features;
  if (!Array.isArray(features) || features.length === 0) throw badFile(file, "has no GeoJSON features.");
  if (features.length > MOST_ZONES)
    throw badFile(file, `has more than the limit of ${count(MOST_ZONES)} zones.`);
  return features;
}

function keyAmong(properties: Properties, wanted: string[]): string | undefined {
  const keys = Object.keys(properties);
  return wanted
    .map((name) => keys.find((key) => key.trim().toLowerCase() === name.toLowerCase()))
    .find(Boolean);
}

/** Text such as "1.234" may be a thousand or one, so only plain digits are taken. */
function residentsIn(value: unknown): number {
  if (typeof value === "number") return value;
  return typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : NaN;
}

export function readZones(file: InputFile, countProperty?: string): Zone[] {
  return featuresIn(file).map((feature, index) => {
    const parsed = zoneSchema.safeParse(feature, STOP_EARLY);
    if (!parsed.success) throw badFile(file, `must hold polygons only, and feature ${index + 1} is not one.`);
    const { geometry } = parsed.data;
    const properties = parsed.data.properties ?? {};
    const label = properties[keyAmong(properties, LABEL_NAMES) ?? ""];
    const name = (["string", "number"].includes(typeof label) && String(label).trim()) || `Zone ${index + 1}`;

    const key = keyAmong(properties, countProperty ? [countProperty] : COUNT_NAMES);
    if (key === undefined) {
      const known = Object.keys(properties).join(", ") || "none";
      const wanted = countProperty ?? "population";
      throw badFile(
        file,
        `has no property “${wanted}” for ${name}. Name the one that counts residents. It has: ${known}.`,
      );
    }
    const residents =
      properties[key] === null || properties[key] === "" ? null : residentsIn(properties[key]);
    if (residents !== null && !(residents >= 0 && residents <= MOST_RESIDENTS)) {
      throw badFile(
        file,
        `gives ${name} ${JSON.stringify(properties[key])} for ${key}, which is no plain count.`,
      );
    }
    const rings = geometry.type === "Polygon" ? geometry.coordinates : geometry.coordinates.flat();
    if (rings.flat().some(([x, y]) => Math.abs(x) > 180 || Math.abs(y) > 90)) {
      throw badFile(file, "is not in longitude and latitude. Export it in WGS 84 (EPSG:4326).");
    }
    return { name, residents, rings: rings.map((ring) => ring.map(([x, y]): LonLat => [x, y])) };
  });
}

/** About how much of a zone's area lies on the map. */
function shareWithin([west, south, east, north]: Bounds, rings: Point[][]): number {
  const reach: Bounds = [
    west - MARGIN_METRES,
    south - MARGIN_METRES,
    east + MARGIN_METRES,
    north + MARGIN_METRES,
  ];
  const isOnMap = (point: Point) => overlap(reach, [...point, ...point]);
  if (rings.flat().every(isOnMap)) return 1;
  const [left, bottom, right, top] = boundsOf(rings.flat());
  const steps = Array.from({ length: GRID_STEPS }, (_, step) => (step + 0.5) / GRID_STEPS);
  const grid = steps.flatMap((across) =>
    steps.map((up): Point => [left + across * (right - left), bottom + up * (top - bottom)]),
  );
  const inside = grid.filter((point) => isInside(rings, point));
  return Math.max(1, inside.filter(isOnMap).length) / Math.max(1, inside.length);
}

/** Shares each zone's count among its homes, or among its street corners if it has none. Zones become the districts. */
export function withZones(
  map: CityMap,
  zones: Zone[],
  file: InputFile,
): { map: CityMap; warnings: string[] } {
  const projection = new Projection(map.origin);
  const { x, y, residents } = map.homes;
  const homes = Array.from(residents, (each, home): Home => ({ at: [x[home]!, y[home]!], residents: each }));
  const corners = new Router(map.streets, "walk").nodes.map((node): Home => ({
    at: toWholeMetres(nodePoint(map.streets, node)),
    residents: 1,
  }));
  const indexes = [homes, corners].map((sites) => new PointIndex(sites, ({ at }) => at));

  const groups = new Map<string, Home[]>();
  const outside: Zone[] = [];
  const cut: Zone[] = [];
  const extent = boundsOf(corners.map(({ at }) => at));
  for (const zone of zones.filter((each) => each.residents)) {
    const rings = zone.rings.map((ring) => ring.map((corner) => projection.toPoint(corner)));
    const [west, south, east, north] = boundsOf(rings.flat());
    const middle: Point = [(west + east) / 2, (south + north) / 2];
    const sitesIn = (index: PointIndex<Home>) =>
      index.within(middle, distance(middle, [east, north])).filter(({ at }) => isInside(rings, at));
    const sites =
      indexes
        .values()
        .map(sitesIn)
        .find((found) => found.length > 0) ?? [];
    const share = shareWithin(extent, rings);
    if (sites.length > 0 && share < 1) cut.push(zone);
    const total = sites.reduce((sum, site) => sum + site.residents, 0);
    const scaled = sites.map((site) => ({
      at: site.at,
      residents: (share * zone.residents! * site.residents) / total,
    }));
    if (sites.length === 0) outside.push(zone);
    else groups.set(zone.name, (groups.get(zone.name) ?? []).concat(scaled));
  }
  if (groups.size === 0) {
    throw badFile(file, "has no inhabited zone on this map. Check that longitude comes before latitude.");
  }
  const leftOut = count(outside.reduce((sum, zone) => sum + zone.residents!, 0));
  const notes: [Zone[], string][] = [
    [zones.filter((zone) => zone.residents === null), "Zones with no count, which are left out"],
    [outside, `Zones with no street on this map, which are left out with their ${leftOut} residents`],
    [cut, "Zones that reach beyond the map, and count only by the share of their area that is on it"],
  ];
  const warnings = notes.flatMap(([listed, what]) =>
    listed[0] ? [`${what}: ${count(listed.length)}. The first is ${listed[0].name}.`] : [],
  );
  return { map: { ...map, ...packHomes(groups) }, warnings };
}
