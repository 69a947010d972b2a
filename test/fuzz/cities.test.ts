import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { unpackMap, unpackScenery } from "../../engine/inputs/city/city.ts";
import { importCity, type CityOrder } from "../../engine/inputs/city/import.ts";
import { readOsm } from "../../engine/inputs/osm/read.ts";
import { caseFile, fuzz, requireFinite } from "../support/fuzzing.ts";
import { mutatedBytes, mutatedFields, mutatedJsonText, mutatedText, oneOf } from "../support/mutations.ts";
import { blockOf, pbfOf } from "../support/pbf-writer.ts";
import { fc } from "../support/properties.ts";
import { corner, nodeXml, square, TIMETABLE, townXml, wayXml, zipOf, zonesJson } from "../support/town.ts";

const relationXml = (id: number, members: [type: string, id: number, role: string][], tags: object) =>
  `<relation id="${id}">${members.map(([type, ref, role]) => `<member type="${type}" ref="${ref}" role="${role}"/>`).join("")}` +
  `${Object.entries(tags)
    .map(([key, value]) => `<tag k="${key}" v="${value}"/>`)
    .join("")}</relation>`;

const TOWN = townXml({
  size: 4,
  streetTags: [{}, { maxspeed: "30 mph", lanes: "2", name: "High Street" }, { oneway: "yes" }, {}],
  extra: [
    '<bounds minlon="2.34" minlat="48.84" maxlon="2.36" maxlat="48.86"/>',
    nodeXml(901, corner(0, 0.05), { highway: "bus_stop", name: "West" }),
    nodeXml(902, corner(3, 0.05), { highway: "bus_stop", name: "East" }),
    nodeXml(903, corner(1.1, 1), { "addr:housenumber": "4", "building:flats": "6" }),
    nodeXml(904, corner(2, 2), { place: "neighbourhood", name: "Centre" }),
    wayXml(901, [1, 2, 102, 101, 1], { building: "apartments", "building:levels": "3" }),
    wayXml(902, [103, 104, 204], {}),
    wayXml(903, [204, 203, 103], {}),
    wayXml(904, [304, 303, 302, 301], { natural: "coastline" }),
    relationXml(
      1,
      [
        ["way", 902, "outer"],
        ["way", 903, "outer"],
      ],
      { type: "multipolygon", leisure: "park" },
    ),
    relationXml(
      2,
      [
        ["node", 901, "stop"],
        ["node", 902, "stop"],
      ],
      { type: "route", route: "bus", ref: "7" },
    ),
  ],
});
const map = caseFile("sound.osm", TOWN);
const BLOCK = blockOf(await readOsm(map, () => undefined));

async function read(order: Partial<CityOrder>) {
  const { description, content, scenery } = await importCity(
    { title: "Town", map, ...order },
    () => undefined,
  );
  const city = unpackMap(content);
  requireFinite({ description, city, scenery: unpackScenery(scenery) });
  expect(description.counts.homes).toBeGreaterThan(0);
  expect(city.homes.district.every((district) => district < city.districts.length)).toBe(true);
  for (const { stops, hops } of city.busLines) expect(hops).toHaveLength(stops.length - 1);
  return description;
}
const readMap = (content: string | Uint8Array) => read({ map: caseFile("town", content) });

test("the sample has buses, and is the same town as PBF", async () => {
  const { counts, buses } = await readMap(TOWN);
  expect(buses).toBe("relations");
  expect((await readMap(pbfOf(BLOCK))).counts).toEqual(counts);
});

fuzz(
  "OSM XML",
  30,
  fc.oneof(mutatedText(TOWN), mutatedFields(TOWN, /^<[nwr].*/gm), mutatedBytes(gzipSync(TOWN))),
  readMap,
);

fuzz(
  "OSM's ids and positions",
  25,
  mutatedFields(TOWN, /(?<=(id|ref|lon|lat)=")[^"]*/g, ["180", "90", "2.9"]),
  readMap,
);

fuzz(
  "OSM's tags",
  25,
  mutatedFields(TOWN, /(?<=(k|v|role|type)=")[^"]*/g, ["osm_id", "inner", "no", "water"]),
  readMap,
);

fuzz("OSM PBF", 50, fc.oneof(mutatedBytes(BLOCK).map(pbfOf), mutatedBytes(pbfOf(BLOCK))), readMap);

const FEED = {
  ...TIMETABLE,
  "calendar_dates.txt": "service_id,date,exception_type\nweek,20100105,2\nrest,20100109,1\n",
  "frequencies.txt": "trip_id,start_time,end_time,headway_secs\nday,06:00:00,09:00:00,600\n",
};
const MOMENTS = ["00:00:00", "99:59:59", "00000101", "99991231", "20100231"];
fuzz(
  "GTFS tables",
  25,
  oneOf(FEED, (text) => fc.oneof(mutatedText(text, MOMENTS), mutatedFields(text, /[^,\n]+/g, MOMENTS))),
  async ([name, text]) => read({ gtfs: caseFile("feed.zip", await zipOf({ ...FEED, [name]: text })) }),
);

fuzz("a GTFS zip", 15, mutatedBytes(await zipOf(FEED)), (bytes) =>
  read({ gtfs: caseFile("feed.zip", bytes) }),
);

const ZONES = zonesJson([
  [square(-1, -1, 1.5, 4), { name: "West", population: 120 }],
  [square(1.5, -1, 30, 4), { name: "East", population: "80" }],
]);
fuzz(
  "census zones",
  40,
  fc.oneof(mutatedJsonText(JSON.parse(ZONES)), mutatedFields(ZONES, /[\d.]+/g)),
  (json) => read({ zones: caseFile("zones.geojson", json) }),
);
