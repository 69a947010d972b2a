import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";
import { Projection } from "../../engine/geo/geometry.ts";
import { unpackMap } from "../../engine/inputs/city/city.ts";
import { importCity, type CityOrder } from "../../engine/inputs/city/import.ts";
import type { LonLat } from "../../engine/kernel/city-map.ts";
import { newFile } from "./files.ts";

type Tags = Record<string, string>;

const BLOCK_METRES = 100;
const PROJECTION = new Projection([2.35, 48.85]);

/** The position of a corner of the grid, or of a point between corners. */
export const corner = (column: number, row: number): LonLat =>
  PROJECTION.toLonLat([BLOCK_METRES * column, BLOCK_METRES * row]);

const escaped = (text: string) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
const tagsXml = (tags: Tags) =>
  Object.entries(tags)
    .map(([key, value]) => `<tag k="${key}" v="${escaped(value)}"/>`)
    .join("");

export function nodeXml(id: number, [longitude, latitude]: LonLat, tags: Tags = {}): string {
  return `<node id="${id}" lon="${longitude}" lat="${latitude}">${tagsXml(tags)}</node>`;
}

export function wayXml(id: number, nodes: number[], tags: Tags): string {
  return `<way id="${id}">${nodes.map((node) => `<nd ref="${node}"/>`).join("")}${tagsXml(tags)}</way>`;
}

const cornerId = (column: number, row: number) => 1 + 100 * row + column;

interface TownPlan {
  size?: number;
  /** Added to each block of street, in turn and over again. */
  streetTags?: Tags[];
  extra?: string[];
}

/** An invented town on a square grid of residential streets, as OSM XML. */
export function townXml({ size = 12, streetTags = [{}], extra = [] }: TownPlan = {}): string {
  const corners = Array.from(
    { length: size * size },
    (_, index) => [index % size, Math.floor(index / size)] as const,
  );
  const blocks = corners.flatMap(([column, row]) => [
    ...(column + 1 < size ? [[cornerId(column, row), cornerId(column + 1, row)]] : []),
    ...(row + 1 < size ? [[cornerId(column, row), cornerId(column, row + 1)]] : []),
  ]);
  const far = size - 1;
  const places: [LonLat, Tags][] = [
    [corner(0.1, 0.1), { shop: "supermarket", name: "Corner <Shop> & Co" }],
    [corner(far - 0.1, far - 0.1), { office: "company", name: "=Works" }],
    [corner(far / 2, 0.1), { amenity: "cafe", name: "Café", opening_hours: "Mo-Su 10:00-15:00" }],
    [corner(0.1, far / 2), { amenity: "school", name: "College" }],
    [corner(far / 2, far / 2), { leisure: "park", name: "Green" }],
  ];
  return [
    '<?xml version="1.0" encoding="UTF-8"?>\n<osm version="0.6">',
    ...corners.map(([column, row]) => nodeXml(cornerId(column, row), corner(column, row))),
    ...places.map(([at, tags], index) => nodeXml(50_000 + index, at, tags)),
    ...blocks.map((nodes, index) =>
      wayXml(1 + index, nodes, { highway: "residential", ...streetTags[index % streetTags.length] }),
    ),
    ...extra,
    "</osm>\n",
  ].join("\n");
}

export const inputFile = (name: string, content: string | Uint8Array) => ({
  name,
  path: newFile(name, content),
});

export async function buildTown(plan?: TownPlan, order?: Partial<CityOrder>) {
  const built = await importCity(
    { title: "Town", map: inputFile("town.osm", townXml(plan)), ...order },
    () => undefined,
  );
  return { ...built, map: unpackMap(built.content) };
}

/** One line along the town's southern edge, whose middle stop has no times. */
export const TIMETABLE = {
  "routes.txt": "route_id,route_short_name,route_type\nr,7,3\nm,Metro,1\n",
  "stops.txt": `stop_id,stop_lon,stop_lat\na,${corner(0, 0).join()}\nb,${corner(2, 0).join()}\nc,${corner(8, 0).join()}\nz,3,49\n`,
  "trips.txt": "route_id,service_id,trip_id\nr,week,day\nr,week,night\nr,rest,sunday\n",
  "calendar.txt":
    "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\n" +
    "week,1,1,1,1,1,0,0,20100101,20101231\nrest,0,0,0,0,0,0,1,20100101,20101231\n",
  "stop_times.txt": [
    "trip_id,arrival_time,departure_time,stop_id,stop_sequence",
    "day,08:08:00,08:08:00,c,30\nday,8:00:00,8:00:00,a,10\nday,,,b,20\nday,09:00:00,09:00:00,z,40",
    "night,24:30:00,24:30:00,a,1\nnight,,,b,2\nnight,24:38:00,24:38:00,c,3",
    "sunday,12:00:00,12:00:00,a,1\nsunday,,,b,2\nsunday,12:08:00,12:08:00,c,3\n",
  ].join("\n"),
};

export async function zipOf(files: Record<string, string>): Promise<Buffer> {
  const zip = new ZipFile();
  for (const [name, text] of Object.entries(files)) zip.addBuffer(Buffer.from(text), name);
  zip.end();
  return buffer(zip.outputStream);
}

export const square = (west: number, south: number, east: number, north: number): LonLat[] => [
  corner(west, south),
  corner(east, south),
  corner(east, north),
  corner(west, north),
];

export function zonesJson(zones: [outline: LonLat[], properties: object][]): string {
  const features = zones.map(([outline, properties]) => ({
    type: "Feature",
    properties,
    geometry: { type: "Polygon", coordinates: [[...outline, outline[0]]] },
  }));
  return JSON.stringify({ type: "FeatureCollection", features });
}
