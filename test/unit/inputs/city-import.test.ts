import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { polygonContains } from "d3-polygon";
import { describe, expect, test } from "vitest";
import { InputError } from "../../../engine/errors.ts";
import { Projection } from "../../../engine/geo/geometry.ts";
import { minutesUntilClosing } from "../../../engine/geo/opening-hours.ts";
import { SHIPPED_ONLY } from "../../../engine/inputs/catalogue.ts";
import { unpackScenery } from "../../../engine/inputs/city/city.ts";
import { importCity } from "../../../engine/inputs/city/import.ts";
import { parseOpeningHours } from "../../../engine/inputs/city/opening-hours.ts";
import { shippedFile } from "../../../engine/inputs/city/shipped.ts";
import { traitsOf } from "../../../engine/inputs/city/street-tags.ts";
import { readOsm } from "../../../engine/inputs/osm/read.ts";
import { ACCESS, type Point } from "../../../engine/kernel/city-map.ts";
import { newFile } from "../../support/files.ts";
import { openLab } from "../../support/lab.ts";
import { fc } from "../../support/properties.ts";
import { buildTown, corner, inputFile, nodeXml, townXml, wayXml } from "../../support/town.ts";

const PBF = readFileSync(shippedFile("montevideo").path);
const { walk, drive, bus } = ACCESS;
const ALL = walk | drive | bus;

test("the built-in city's summary is what the importer gives", async () => {
  const { description: shipped, content } = SHIPPED_ONLY.get("city", "montevideo");
  const built = await importCity({ title: shipped.title, map: shippedFile("montevideo") }, () => undefined);
  expect({ id: "montevideo", ...built.description }).toEqual(shipped);
  expect(Buffer.from(built.content).equals(content)).toBe(true);
});

test("a PBF gives the elements that osmium counts in it", async () => {
  const data = await readOsm(shippedFile("montevideo"), () => undefined);
  expect([data.taggedNodes.size, data.ways.size, data.bounds]).toEqual([
    50_347,
    5553,
    [-56.215, -34.93, -56.135, -34.885],
  ]);
  expect(data.ways.get(6514)).toMatchObject({
    nodes: [112_306, 112_344],
    tags: { name: "Rambla Edison", maxspeed: "45" },
  });
});

test.each([
  [{ highway: "residential" }, ALL, ALL],
  [{ highway: "primary", oneway: "yes" }, ALL, walk],
  [{ highway: "primary", oneway: "-1" }, walk, ALL],
  [{ highway: "primary", junction: "roundabout" }, ALL, walk],
  [{ highway: "primary", oneway: "yes", "oneway:bus": "no" }, ALL, walk | bus],
  [{ highway: "motorway" }, drive | bus, 0],
  [{ highway: "service", access: "private" }, 0, 0],
  [{ highway: "service", access: "no", psv: "yes", foot: "yes" }, walk | bus, walk | bus],
  [{ highway: "residential", motor_vehicle: "no" }, walk, walk],
  [{ highway: "footway", access: "yes" }, walk, walk],
])("the tags %j admit the right travellers", (tags, forward, backward) => {
  expect(traitsOf(tags)).toMatchObject({ forward, backward });
});

test("speeds and lanes are read in their usual spellings", () => {
  const speeds = ["36", "25 mph", "36;50", "ES:urban"].map(
    (maxspeed) => 3.6 * traitsOf({ highway: "residential", maxspeed })!.metresPerSecond,
  );
  expect(speeds.map(Math.round)).toEqual([36, 40, 36, 30]);
  expect(
    [{}, { oneway: "yes" }].map((tags) => traitsOf({ highway: "primary", lanes: "4", ...tags })!.capacity),
  ).toEqual([2000, 4000]);
  expect(["constructor", "proposed"].map((highway) => traitsOf({ highway }))).toEqual([undefined, undefined]);
});

describe("opening hours", () => {
  const left = (text: string, day: number, hour: number) =>
    minutesUntilClosing(parseOpeningHours(text)!, 60 * (24 * day + hour)) / 60;

  test("follow their rules", () => {
    const shop = "Mo-Sa 9:00-13:00, 15:00-19:00; We off; Su, PH off";
    expect([
      left(shop, 0, 10),
      left(shop, 0, 14),
      left(shop, 5, 15),
      left(shop, 2, 10),
      left(shop, 6, 10),
    ]).toEqual([3, 0, 4, 0, 0]);
    expect([
      left("Fr-Su 20:00-02:00", 6, 23),
      left("Fr-Su 20:00-02:00", 0, 1),
      left("Fr-Su 20:00-02:00", 1, 1),
    ]).toEqual([3, 1, 0]);
    expect(left("Mo-Fr 08:00-12:00, We 14:00-18:00", 2, 9)).toBe(3);
    expect(left("24/7", 3, 3)).toBeGreaterThan(24);
    expect(["sunrise-sunset", "Jan-Mar 10:00-12:00", "", "call us"].map(parseOpeningHours)).toEqual(
      Array(4).fill(undefined),
    );
  });

  test("are ordered spans within the week, or nothing, for any text", () => {
    const piece = fc.constantFrom(
      "Mo",
      "Su",
      "PH",
      "-",
      ",",
      ";",
      " ",
      "08:00-17:00",
      "22:00-03:00",
      "99:99-0:00",
      "off",
      "24/7",
      "x",
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const edges = parseOpeningHours(pieces.join(""))?.flat() ?? [];
        expect(edges.every((edge, at) => edge > (edges[at - 1] ?? -1) && edge <= 7 * 24 * 60)).toBe(true);
      }),
      { numRuns: 1000 },
    );
  });
});

describe("a map", () => {
  test("gives the same city as XML, gzipped, with a byte order mark, and under any name", async () => {
    const { content, description } = await buildTown();
    expect(description).toMatchObject({
      country: { code: "FR" },
      buses: "none",
      counts: { streets: 264, places: 5, transitRoutes: 0 },
    });
    for (const bytes of [gzipSync(townXml()), `\uFEFF${townXml().replaceAll("\n", "\r\n")}`]) {
      expect((await buildTown({}, { map: inputFile("TOWN.txt", bytes) })).content).toEqual(content);
    }
  });

  test("is cut at missing nodes, and loses what an editor deleted", async () => {
    const extra = [
      wayXml(9000, [1, 777_777, 1212], { highway: "primary" }),
      nodeXml(9001, corner(3, 3), { shop: "books" }).replace("<node", '<node action="delete"'),
    ];
    const { description } = await buildTown({ extra });
    expect(description.counts).toMatchObject({ streets: 264, places: 5 });
    expect(description.warnings).toContain("Streets that refer to missing nodes, and are cut there: 1.");
  });

  test("takes buses from route relations, or else reconstructs them from stops and says so", async () => {
    const stops = [0, 4, 9].map((column) =>
      nodeXml(9000 + column, corner(column, 3.1), { highway: "bus_stop" }),
    );
    const members = [9000, 9004, 9009]
      .map((id) => `<member type="node" ref="${id}" role="platform"/>`)
      .join("");
    const related = await buildTown({
      extra: [
        ...stops,
        `<relation id="1">${members}<tag k="route" v="bus"/><tag k="ref" v="42"/></relation>`,
      ],
    });
    expect(related.description.buses).toBe("relations");
    expect(related.map.busLines.map(({ name, hops }) => [name, hops.map((hop) => hop.length)])).toEqual([
      ["42", [4, 5]],
    ]);
    const { description } = await buildTown({ extra: stops });
    expect(description).toMatchObject({ buses: "reconstructed", counts: { transitRoutes: 1, busStops: 3 } });
    expect(description.warnings[0]).toContain("are not the real ones");
  });

  test("has sea on the right of its coastline", async () => {
    const shore = [nodeXml(9000, corner(-1, 1)), nodeXml(9001, corner(5, 2)), nodeXml(9002, corner(12, 1))];
    const ways = [
      wayXml(9001, [9001, 9002], { natural: "coastline" }),
      wayXml(9000, [9000, 9001], { natural: "coastline" }),
    ];
    const { map, scenery } = await buildTown({ extra: [...shore, ...ways] });
    const { points } = unpackScenery(scenery).sea;
    const ring = Array.from({ length: points.length / 2 }, (_, at): Point => [
      points[2 * at]!,
      points[2 * at + 1]!,
    ]);
    expect(
      [0.5, 5].map((row) => polygonContains(ring, new Projection(map.origin).toPoint(corner(5, row)))),
    ).toEqual([true, false]);
  });

  test("that is damaged anywhere is read or refused, and never crashes the reader", async () => {
    const sources = [
      PBF.subarray(0, 90_000),
      Buffer.from(townXml({ size: 3 })),
      gzipSync(townXml({ size: 3 })),
    ];
    const damage = fc.array(fc.tuple(fc.nat(), fc.integer({ min: 0, max: 255 })), {
      minLength: 1,
      maxLength: 4,
    });
    const property = fc.asyncProperty(fc.constantFrom(...sources), damage, async (source, changes) => {
      const bytes = Buffer.from(source);
      for (const [at, value] of changes) bytes[at % Math.min(bytes.length, 3000)] = value;
      const outcome = await importCity({ title: "", map: inputFile("map", bytes) }, () => undefined).catch(
        (error: unknown) => error,
      );
      expect(!(outcome instanceof Error) || outcome instanceof InputError).toBe(true);
    });
    await fc.assert(property, { numRuns: 150 });
  });
});

test.each([
  ["cut.osm.pbf", PBF.subarray(0, 700_000), "interrupted download"],
  ["cut.osm", townXml().slice(0, 9000), "interrupted download"],
  ["cut.osm.gz", gzipSync(townXml()).subarray(0, 900), "unexpected end of file"],
  ["empty.osm", "", "is empty"],
  ["page.osm", "<html><body>Not found</body></html>", "begins with <html>"],
  ["people.osm.pbf", "id,age\n1,30\n", "none of .osm.pbf"],
  ["deep.osm", `<osm>${"<a>".repeat(100_000)}`, "cannot be read"],
  ["bare.osm", `<osm>${nodeXml(1, corner(0, 0))}</osm>`, "it has no streets"],
  ["roads.osm", townXml().replaceAll(/<node id="5000\d".*/g, ""), "no shops, workplaces or other places"],
  ["works.osm", townXml({ streetTags: [{ highway: "service" }] }), "no houses"],
])("%s is refused with the cause, and leaves nothing behind", async (name, content, cause) => {
  await using lab = openLab();
  const failure = await lab
    .api("importCity", { title: "Bad", map: newFile(name, content) })
    .catch((error: unknown) => error);
  expect(failure).toBeInstanceOf(InputError);
  expect((failure as Error).message).toMatch(new RegExp(`^${name} .*${cause}`));
  expect((await lab.api("inputs", {})).cities.map(({ id }) => id)).toEqual(["montevideo"]);
  expect(readdirSync(lab.engine.workspace.scratchFolder())).toEqual(["lock"]);
  expect(readdirSync(join(lab.workspace, "runs"))).toEqual([]);
});
