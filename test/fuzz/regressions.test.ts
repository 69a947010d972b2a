import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { requireReadable } from "../../engine/bundle/input-content.ts";
import { InputError } from "../../engine/errors.ts";
import { readZones } from "../../engine/inputs/city/census-zones.ts";
import { importNetwork } from "../../engine/inputs/network/import.ts";
import { OpenTable } from "../../engine/inputs/people/open-table.ts";
import { importQuestionnaire } from "../../engine/inputs/surveyjs.ts";
import { unpack } from "../../engine/minds/mixture/frozen.ts";
import { pageReader } from "../../engine/minds/mixture/pages.ts";
import { checkStudy } from "../../engine/study/design/check.ts";
import { dtaWith, fixture, honest, rawZip } from "../support/bombs.ts";
import { unzipped, zipped } from "../support/bundles.ts";
import { attempt, caseFile, requireFinite } from "../support/fuzzing.ts";
import { imported } from "../support/people.ts";
import { buildTown, square, TIMETABLE, zipOf, zonesJson } from "../support/town.ts";

const workbook = await unzipped(caseFile("sound.xlsx", fixture("two-sheets.xlsx")).path);
const SHEET = "xl/worksheets/sheet1.xml";

async function workbookWith(name: string, change: (xml: string) => string) {
  const parts = new Map(workbook).set(name, Buffer.from(change(workbook.get(name)!.toString())));
  return caseFile("altered.xlsx", await zipped(parts));
}

test("the harness tells a clear refusal from a crash, even one in a refusal's clothes", async () => {
  expect(await attempt(() => Promise.reject(new InputError("bad-file", "It is empty.")))).toBe(false);
  for (const crash of [new RangeError("x"), new InputError("bad-file", "Cannot read properties of null")])
    await expect(attempt(() => Promise.reject(crash))).rejects.toBe(crash);
});

test("a workbook's tab that is a chart is passed over", async () => {
  const file = await workbookWith("xl/_rels/workbook.xml.rels", (xml) =>
    xml.replace("relationships/worksheet", "relationships/chartsheet"),
  );
  expect((await OpenTable.open(file)).overview().workbook!.sheets).toHaveLength(1);
});

test("a workbook's cell with no address is told as damage", async () => {
  const file = await workbookWith(SHEET, (xml) => xml.replace('r="A1"', ""));
  await expect(OpenTable.open(file)).rejects.toThrow("Excel workbook: it is damaged.");
});

test("the size in the header of a workbook's part is not believed", async () => {
  const parts = Object.fromEntries([...workbook].map(([name, content]) => [name, honest(content)]));
  const rowsOf = async () => (await imported(caseFile("a.xlsx", rawZip(parts)).path)).rows;
  const rows = await rowsOf();
  parts[SHEET]!.sizes[1] = 2e9;
  expect(await rowsOf()).toEqual(rows);
});

test("a number that would overflow a sum is text", async () => {
  const people = await imported(caseFile("p.csv", "id,score\na,1e308\nb,1e308\n").path);
  requireFinite(people.description);
  expect(people.valuesOf("score")).toEqual(["1e308", "1e308"]);
});

test("a census count that would overflow is refused", () => {
  const zones = zonesJson([[square(0, 0, 1, 1), { population: 1e308 }]]);
  expect(() => readZones(caseFile("zones.geojson", zones))).toThrow("no plain count");
});

test("a Stata text of no width is refused, since its cells would take no bytes to read", async () => {
  const file = caseFile("p.dta", dtaWith("<variable_types>", Buffer.of(0, 0)));
  await expect(OpenTable.open(file)).rejects.toThrow("unknown type 0");
});

test("a weight of 1.200 is refused among decimal commas, and warned of where nothing tells its meaning", () => {
  const warningsWith = (other: string) =>
    importNetwork({
      title: "",
      file: caseFile("e.csv", `Source;Target;Weight\na;b;1.200\nb;c;${other}\n`),
    }).warnings.join();
  expect(() => warningsWith("2,5")).toThrow("“1.200” in row 2, whose point may mark thousands");
  expect(warningsWith("30")).toContain("read as a decimal mark");
  expect(warningsWith("2.5")).not.toContain("decimal mark");
  expect(warningsWith("n/a")).toContain("NA or the like for a weight");
});

test("a timetable's calls of unknown trips are counted, and its days are not guessed at", async () => {
  const townWith = async (table: keyof typeof TIMETABLE, from: string, to: string) => {
    const feed = await zipOf({ ...TIMETABLE, [table]: TIMETABLE[table].replace(from, to) });
    return buildTown({ size: 4 }, { gtfs: caseFile("feed.zip", feed) });
  };
  const misspelt = await townWith("stop_times.txt", "night,,", "Night,,");
  expect(misspelt.description.warnings).toContain(
    "Calls of trips that trips.txt lacks, which are skipped: 1.",
  );
  const decimal = await townWith("calendar.txt", "week,1,1,1,1,1", "week,1.0,1.0,1.0,1.0,1.0");
  expect(decimal.map.busLines[0]!.times!.weekday.length).toBeGreaterThan(0);
  await expect(townWith("calendar.txt", "week,1", "week,yes")).rejects.toThrow("“yes” for monday in row 2");
});

test("a question with no wording is not asked as “undefined” under its panel's story", () => {
  const pages = [{ description: "A story.", elements: [{ type: "text" }, { type: "text", name: "Why?" }] }];
  const { items } = importQuestionnaire(caseFile("s.json", JSON.stringify({ pages })));
  expect(items.map(({ text }) => text)).toEqual(["A story.\nWhy?"]);
});

test("a study that is too deep is refused, though it came in no file", () => {
  const overrides = { title: JSON.parse("[".repeat(50_000) + "]".repeat(50_000)) as unknown };
  expect(checkStudy({ systems: {}, arms: [{ id: "a", overrides }] }).issues).toEqual([
    { path: "", message: "is nested more than 32 levels deep" },
  ]);
});

test("a damaged surrogate is named, and a page of its answers that is cut short gives none", () => {
  expect(() => unpack("null")).toThrow("surrogate is damaged");
  const read = pageReader((time) => ({ time, questions: ["q"], cells: gzipSync(Buffer.alloc(3)) }));
  expect(read({ time: 0, question: "q", agent: 0, occurrence: 0 })).toBeUndefined();
});

test("a bundle's input must be readable, and must not claim the hash of other people", async () => {
  const { description, content } = await imported(caseFile("p.csv", "id,age\na,30\nb,41\n").path);
  const check =
    (kind: string, bytes: string | Uint8Array, changes = {}) =>
    () =>
      requireReadable(
        { kind, description: { ...description, ...changes } } as never,
        caseFile("input", bytes).path,
        undefined,
      );
  expect(check("population", content)).not.toThrow();
  expect(check("population", content, { packed: { sha256: "0".repeat(64) } })).toThrow("cannot be read");
  expect(check("population", content.subarray(0, -16), { packed: undefined })).toThrow("cannot be read");
  expect(check("network", '{"nodes":["a"],"aliases":{},"edges":[[0,9,"friend",null]]}')).toThrow(
    "cannot be read",
  );
  expect(check("city", "Not gzip.")).toThrow("is damaged");
});

test("the largest weight becomes the greatest strength, and not a rounding error more", () => {
  const file = caseFile("ties.csv", "source,target,weight\n1,2,4\n2,3,11.234\n");
  const { edges } = JSON.parse(importNetwork({ title: "Ties", file }).content.toString());
  expect(edges[1][3]).toBe(100);
});
