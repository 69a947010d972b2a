import { feature } from "@rapideditor/country-coder";
import { boundsOf, Projection } from "../../geo/geometry.ts";
import type { Point } from "../../kernel/city-map.ts";
import type { InputFile } from "../files.ts";
import { linesFromGtfs } from "../gtfs/lines.ts";
import { readOsm } from "../osm/read.ts";
import { BusNetwork } from "./bus-network.ts";
import { readZones, withZones } from "./census-zones.ts";
import { pack, type CityDescription } from "./city.ts";
import { surveyCity, type Survey } from "./survey.ts";

/** How much of an import is over when each step begins. */
const SHARE_AT = { building: 0.4, timetable: 0.75, packing: 0.95 };

export interface CityOrder {
  title: string;
  map: InputFile;
  gtfs?: InputFile;
  zones?: InputFile;
  /** The zones' property that counts residents, if it has no usual name. */
  countProperty?: string;
}

export interface ImportProgress {
  step: string;
  /** From 0 to 1, or `null` while it cannot be told. */
  share: number | null;
}

export interface BuiltCity {
  description: Omit<CityDescription, "id">;
  content: Uint8Array;
  scenery: Uint8Array;
}

function finish(title: string, { map, scenery, streetCount, buses, residents, warnings }: Survey): BuiltCity {
  const { homes, places, busLines } = map;
  const projection = new Projection(map.origin);
  const doors = [
    ...Array.from(homes.x, (x, home): Point => [x, homes.y[home]!]),
    ...places.map(({ x, y }): Point => [x, y]),
  ];
  const [west, south, east, north] = boundsOf(doors);
  const land = feature(projection.toLonLat(doors[doors.length >> 1]!))?.properties;
  const kinds = [...Map.groupBy(places, ({ kind }) => kind)].sort(([, a], [, b]) => b.length - a.length);
  const description: BuiltCity["description"] = {
    title,
    bounds: [...projection.toLonLat([west, south]), ...projection.toLonLat([east, north])],
    country: land?.iso1A2 === undefined ? null : { code: land.iso1A2, name: land.nameEn },
    buses,
    residents,
    counts: {
      streets: streetCount,
      places: places.length,
      homes: homes.x.length,
      residents: Math.round(homes.residents.reduce((sum, each) => sum + each, 0)),
      districts: map.districts.length,
      busStops: new Set(busLines.flatMap(({ stops }) => stops)).size,
      transitRoutes: new Set(busLines.map(({ name }) => name)).size,
    },
    placesByKind: Object.fromEntries(kinds.map(([kind, members]) => [kind, members.length])),
    warnings: [...warnings.buses, ...warnings.residents, ...warnings.map],
  };
  return { description, content: pack(map), scenery: pack(scenery) };
}

/** Reads the user's files into a city. It writes nothing. */
export async function importCity(
  order: CityOrder,
  onProgress: (progress: ImportProgress) => void,
): Promise<BuiltCity> {
  const zones = order.zones && readZones(order.zones, order.countProperty);
  const data = await readOsm(order.map, (share) =>
    onProgress({ step: "Reading the map", share: share * SHARE_AT.building }),
  );
  onProgress({ step: "Building streets, homes and places", share: SHARE_AT.building });
  const survey = surveyCity(order.map, data);

  if (order.gtfs !== undefined) {
    onProgress({ step: "Reading the timetable", share: SHARE_AT.timetable });
    const { map } = survey;
    const { lines, warnings } = await linesFromGtfs(
      order.gtfs,
      new Projection(map.origin),
      new BusNetwork(map.streets),
    );
    map.busLines = lines;
    survey.buses = "timetable";
    survey.warnings.buses = warnings;
  }
  if (zones !== undefined) {
    const { map, warnings } = withZones(survey.map, zones, order.zones!);
    survey.map = map;
    survey.residents = "census";
    survey.warnings.residents = warnings;
  }
  onProgress({ step: "Packing the city", share: SHARE_AT.packing });
  return finish(order.title, survey);
}
