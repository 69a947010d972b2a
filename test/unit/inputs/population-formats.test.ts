import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { expect, test } from "vitest";
import { InputError } from "../../../engine/errors.ts";
import { frameOf } from "../../../engine/inputs/frame.ts";
import { plainNumberOf } from "../../../engine/inputs/people/numbers.ts";
import { packColumns, PackedColumns } from "../../../engine/inputs/people/stored.ts";
import { newFile, ROOT } from "../../support/files.ts";
import { imported } from "../../support/people.ts";
import { fc } from "../../support/properties.ts";

const fixture = (name: string) => join(ROOT, "test/fixtures/people", name);
const SPSS = ["plain.sav", "compressed.sav", "zlib.zsav"];
const STATA = [113, 114, 115, 117, 118, 119].map((release) => `release-${release}.dta`);

test.each([...SPSS, ...STATA])("%s gives its values, labels, dates and weights", async (name) => {
  const people = await imported(fixture(name));
  expect(people.valuesOf("source_id")).toEqual(["11", "12", "13", "14"]);
  expect(people.valuesOf("age")).toEqual([34, null, 70, 18]);
  expect(people.valuesOf("born")).toEqual(["1990-02-03", null, "1954-12-31", "2006-07-01"]);
  expect(people.column("gender")!.labels).toEqual({ 1: "Man", 2: "Woman" });
  expect(people.column("trust_in_neighbours")!.title).toBe("Trust in neighbours");
  const { weights } = frameOf(people, { draw: "sample", filter: [], targets: [] });
  expect(weights[2]! / weights[0]!).toBeCloseTo(25, 12);
});

test.each([...SPSS, "release-113.dta", "release-115.dta"])(
  "what %s declares missing is missing",
  async (name) => {
    expect((await imported(fixture(name))).valuesOf("trust_in_neighbours")).toEqual([1, 3, null, 2]);
  },
);

test.each([...SPSS, ...STATA.slice(3)])("%s gives its long strings whole", async (name) => {
  const story = `Née à Orléans. ${"Très longue histoire. ".repeat(20)}Fin.`;
  expect((await imported(fixture(name))).valuesOf("story")).toEqual([story, "Short.", null, null]);
});

test("a binary file that is cut short is refused, and a damaged one never crashes the reader", async () => {
  const names = fc.constantFrom("plain.sav", "compressed.sav", "release-114.dta", "release-118.dta");
  const failureOf = (name: string, bytes: Buffer) =>
    imported(newFile(name, bytes)).then(
      () => undefined,
      (error: unknown) => error,
    );
  await fc.assert(
    fc.asyncProperty(names, fc.nat(), fc.nat(255), async (name, place, byte) => {
      const bytes = readFileSync(fixture(name));
      const cut = bytes.subarray(0, 20 + (place % (bytes.length / 2)));
      expect(await failureOf(name, cut)).toBeInstanceOf(InputError);
      bytes[place % bytes.length] = byte;
      const failure = await failureOf(name, bytes);
      if (failure !== undefined) expect(failure).toBeInstanceOf(InputError);
    }),
  );
});

test("Qualtrics exports give the same people as xlsx, CSV and UTF-16 TSV, without their addresses", async () => {
  const header = ["StartDate", "IPAddress", "ResponseId", "Q1", "Q2"];
  const rows = [
    header,
    ["Start Date", "IP Address", "Response ID", "How old are you?", "Parks matter."],
    header.map((name) => JSON.stringify({ ImportId: name })),
    ["2024-05-01 09:30:00", "192.0.2.1", "R_1", "34", "Strongly agree"],
    ["2024-05-02 00:00:00", "192.0.2.2", "R_2", "51", "Disagree"],
    ["2024-05-03 00:00:00", "192.0.2.3", "R_3", "-99", "Agree"],
  ];
  const tsv = Buffer.from(`\uFEFF${stringify(rows, { delimiter: "\t" })}`, "utf16le");
  for (const path of [fixture("qualtrics.xlsx"), newFile("q.csv", stringify(rows)), newFile("q.tsv", tsv)]) {
    const people = await imported(path);
    expect(people.rows).toEqual([
      { source_id: "R_1", q1: 34, q2: 3 },
      { source_id: "R_2", q1: 51, q2: 1 },
      { source_id: "R_3", q1: null, q2: 2 },
    ]);
    expect(people.column("q2")).toMatchObject({
      title: "Parks matter.",
      labels: { 1: "Disagree", 2: "Agree", 3: "Strongly agree" },
    });
    expect(Buffer.from(people.content).includes("192.0.2")).toBe(false);
  }
});

test("any records read the same from a JSON array, JSON Lines and CSV", async () => {
  const record = fc.record({
    score: fc.integer({ min: -9999, max: 9999 }).map((value) => value / 8),
    words: fc.stringMatching(/^x[a-z ",;é\n{]{0,8}z$/),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(record, { minLength: 2 }), async (records) => {
      const files = [
        newFile("p.json", JSON.stringify(records, null, 2)),
        newFile("p.txt", records.map((each) => JSON.stringify(each)).join("\n")),
        newFile("p.csv", stringify(records, { header: true, quoted_string: true })),
      ];
      for (const file of files) expect((await imported(file)).rows).toMatchObject(records);
    }),
    { numRuns: 30 },
  );
});

test("the quick reading of a plain number is exact", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^-?(0|[1-9]\d{0,13})(\.\d{1,18})?$/), (text) => {
      expect([plainNumberOf(text, "."), plainNumberOf(text.replace(".", ","), ",")]).toEqual([
        Number(text),
        Number(text),
      ]);
    }),
    { numRuns: 1000 },
  );
  expect(["", "-", "007", "1.5", "1,2,3"].map((text) => plainNumberOf(text, ","))).toEqual(
    Array(5).fill(NaN),
  );
});

test("any numbers come back from storage as they went in", () => {
  const decimal = fc.tuple(fc.integer(), fc.nat(7)).map(([whole, decimals]) => whole / 10 ** decimals);
  const number = fc.oneof(
    decimal,
    fc.constant(null),
    fc.integer({ min: -99, max: 99 }).map((whole) => whole / 10),
  );
  fc.assert(
    fc.property(fc.array(number, { maxLength: 4 }), (values) => {
      const column = {
        id: "x",
        list: null,
        cellBytes: 8 as const,
        cellAt: (row: number) => values[row] ?? NaN,
      };
      const content = packColumns(values.length, { version: 1, leaveOutBadRows: false, columns: [] }, [
        column,
      ]);
      expect([...values.keys()].map(new PackedColumns("", content).reader("x"))).toEqual(values);
    }),
  );
});

test("JSON Lines take Python's NaN and late keys, and report a broken line", async () => {
  const text = '{"age": NaN, "note": "NaN km"}\n{"age": 3\n\n{"age": 40, "attitude": {"tax": 7}}\n';
  const people = await imported(newFile("p.jsonl", text), { leaveOutBadRows: true });
  expect(people.rows).toMatchObject([
    { age: null, note: "NaN km", attitude_tax: null },
    { age: 40, note: null, attitude_tax: 7 },
  ]);
  expect(people.warnings[0]).toBe("Left out: line 2 is not a valid JSON object.");
});
