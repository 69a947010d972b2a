import { describe, expect, test } from "vitest";
import { HOUR } from "../../../engine/kernel/calendar.ts";
import { buildTown, inputFile, square, TIMETABLE, zipOf, zonesJson } from "../../support/town.ts";

describe("a timetable", () => {
  const withTimetable = async (files: Record<string, string>) =>
    buildTown({}, { gtfs: inputFile("feed.zip", await zipOf(files)) });

  test("is laid on the streets, with blanks filled by distance and an expired calendar used by kind of day", async () => {
    const { map, description } = await withTimetable(TIMETABLE);
    const [{ name, hops, times }] = map.busLines as [(typeof map.busLines)[0]];
    const minutes = (seconds: Int32Array) => Array.from(seconds, (each) => Math.round(each / 60));
    expect([map.busLines.length, name, hops.map((hop) => hop.length)]).toEqual([1, "7", [2, 6]]);
    expect([times!.weekday, times!.saturday, times!.sunday].map(minutes)).toEqual([
      [480, 482, 488, 1470, 1472, 1478],
      [],
      [720, 722, 728],
    ]);
    expect(description.warnings.join(" ")).toMatch(
      /no service \(saturday\).*no buses, and are left out: 1.*off the map, and are skipped: 1/,
    );
  });

  test("is the same in a folder, with semicolons, capitals, a title and empty rows", async () => {
    const saved = Object.entries(TIMETABLE).map(([name, text]) => {
      const [header, ...rows] = text.replaceAll(",", ";").split("\n");
      return [
        `Feed/${name.toUpperCase()}`,
        ["\uFEFFExported by hand", "", header!.toUpperCase(), "", ...rows].join("\r\n"),
      ];
    });
    expect((await withTimetable(Object.fromEntries(saved))).content).toEqual(
      (await withTimetable(TIMETABLE)).content,
    );
  });

  test("keeps its main services although a minor one is valid for longer", async () => {
    const { map } = await withTimetable({
      ...TIMETABLE,
      "calendar.txt": TIMETABLE["calendar.txt"]
        .replace("20101231", "20100301")
        .replace("0,0,0,0,0,0,1", "1,1,1,1,1,1,1"),
    });
    expect(map.busLines[0]!.times!.weekday).toHaveLength(3 * 3);
  });

  test("may give headways in place of departures", async () => {
    const { map } = await withTimetable({
      ...TIMETABLE,
      "frequencies.txt": "trip_id,start_time,end_time,headway_secs\nsunday,06:00:00,08:00:00,3600\n",
    });
    expect(map.busLines[0]!.times!.sunday.filter((_, at) => at % 3 === 0)).toEqual(
      Int32Array.of(6 * HOUR, 7 * HOUR),
    );
  });

  test.each([
    [
      { "stop_times.txt": TIMETABLE["stop_times.txt"].replace("8:00:00,a", "eight,a") },
      "“eight” for departure_time in row 3",
    ],
    [{ "stops.txt": "stop_id,stop_lon,stop_lat\na,9,9\nb,9,9.1\nc,9,9.2\n" }, "another city's timetable"],
    [{ "trips.txt": "route_id,trip_id\nr,day\n" }, "trips.txt in feed.zip has no column service_id"],
    [{ "calendar.txt": "" }, "no day of service"],
  ])("that is wrong is refused with the cause", async (change, cause) => {
    await expect(withTimetable({ ...TIMETABLE, ...change })).rejects.toThrow(cause);
  });
});

describe("census zones", () => {
  const withZones = (json: string, countProperty?: string) =>
    buildTown({}, { zones: inputFile("zones.geojson", json), countProperty });

  test("become the districts, and share their counts among their homes", async () => {
    const { map, description } = await withZones(
      zonesJson([
        [square(-1, -1, 5.5, 12), { NAME: "West", Population: 900 }],
        [square(5.5, -1, 12, 5.5), { name: "East", population: "100" }],
        [square(50, 50, 60, 60), { name: "Far", population: 7 }],
        [square(7, 7, 9, 9), { name: "Lake", population: null }],
      ]),
    );
    const residents = map.districts.map((_, district) =>
      map.homes.residents.reduce(
        (sum, each, home) => sum + (map.homes.district[home] === district ? each : 0),
        0,
      ),
    );
    expect(map.districts.map(({ name }, at) => [name, Math.round(residents[at]!)])).toEqual([
      ["East", 100],
      ["West", 900],
    ]);
    expect(description.warnings.join(" ")).toMatch(/no count.*Lake.*their 7 residents: 1. The first is Far./);
  });

  test.each([
    [zonesJson([[square(0, 0, 5, 5), { people: 5, area: 9 }]]), "It has: people, area"],
    [zonesJson([[square(0, 0, 5, 5), { population: "1.234" }]]), "no plain count"],
    [
      zonesJson([
        [
          [
            [5e5, 4e6],
            [6e5, 4e6],
            [6e5, 5e6],
          ],
          { population: 1 },
        ],
      ]),
      "WGS 84",
    ],
    [
      zonesJson([[square(0, 0, 5, 5).map(([x, y]) => [y, x]), { population: 1 }]]),
      "longitude comes before latitude",
    ],
    ["{", "is not GeoJSON"],
  ])("that are wrong are refused with the cause", async (json, cause) => {
    await expect(withZones(json)).rejects.toThrow(cause);
  });

  test("that reach beyond the map count by their share of it", async () => {
    const { description } = await withZones(
      zonesJson([[square(10, 0, 40, 10), { name: "Edge", population: 10_000 }]]),
    );
    expect(description.counts.residents).toBe(1000);
    expect(description.warnings.join(" ")).toContain("on it: 1. The first is Edge.");
  });

  test("may name their count as they like", async () => {
    const { description } = await withZones(zonesJson([[square(0, 0, 5, 5), { P001: 55 }]]), "p001");
    expect(description).toMatchObject({ residents: "census", counts: { residents: 55, districts: 1 } });
  });
});
