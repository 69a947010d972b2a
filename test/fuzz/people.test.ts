import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { frameOf } from "../../engine/inputs/frame.ts";
import { readMapping, type GivenMapping } from "../../engine/inputs/people/mapping.ts";
import { OpenTable } from "../../engine/inputs/people/open-table.ts";
import { unzipped, zipped } from "../support/bundles.ts";
import { ROOT } from "../support/files.ts";
import { caseFile, fuzz, requireFinite } from "../support/fuzzing.ts";
import {
  mutatedBytes,
  mutatedFields,
  mutatedJson,
  mutatedJsonText,
  mutatedText,
  oneOf,
} from "../support/mutations.ts";
import { imported } from "../support/people.ts";
import { fc } from "../support/properties.ts";

const FIXTURES = join(ROOT, "test/fixtures/people");
const TABLE = [
  "id,name,age,gender,weight,household,lon,lat,income,trust,friends",
  "a,Ana,34,Woman,1.5,h1,2.35,48.85,1200.50,1. Agree,b",
  "b,Bo,51,Man,0.5,h0,2.36,48.86,900,2. Disagree,a",
  "c,Cy,NA,Man,1,h2,2.37,48.87,NA,1. Agree,",
  "d,Di,70,Woman,2,h3,2.38,48.88,15000,9. Refused,c\n",
].join("\n");
const RECORDS = [
  { id: 1, age: 30, weight: 2, likes: ["tea", "chess"], attitude: { tax: 3 }, voted: true },
  { id: 2, age: null, weight: 1, likes: [], attitude: { tax: 7, pets: [{ kind: "cat" }] }, voted: false },
  { id: 3, age: 61.5, weight: 1, likes: ["tea"], attitude: { tax: 1 }, voted: true },
];

function fixtures(ending: RegExp) {
  const names = readdirSync(FIXTURES).filter((name) => ending.test(name));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(FIXTURES, name))]));
}

/** Whatever is imported can be reviewed, weighted and opened again. */
async function read([name, content]: [string, string | Uint8Array], mapping: Partial<GivenMapping> = {}) {
  const given = { version: 1 as const, columns: [], leaveOutBadRows: true, ...mapping };
  const people = await imported(caseFile(name, content).path, given);
  const { weights, ids } = frameOf(people, { draw: "sample", filter: [], targets: [] });
  const reviews = people.table
    .overview()
    .mapping.columns.map((column) => people.table.review(given, column.name));
  requireFinite({ description: people.description, rows: people.rows, weights, reviews });
  expect(new Set(ids).size).toBe(weights.length);
  expect((await OpenTable.open(people)).overview().rows).toBe(people.rows.length);
}

fuzz("SPSS", 80, oneOf(fixtures(/sav$/), mutatedBytes), read);

fuzz("Stata", 80, oneOf(fixtures(/dta$/), mutatedBytes), read);

fuzz(
  "delimited text",
  30,
  oneOf({ "p.csv": TABLE, "p.tsv": TABLE.replaceAll(",", "\t") }, (text) => mutatedText(text)),
  read,
);

fuzz("a table's cells and headings", 40, mutatedFields(TABLE, /[^,\n]+/g), (text) => read(["p.csv", text]));

fuzz("text in UTF-16", 20, mutatedBytes(Buffer.from(`\uFEFF${TABLE}`, "utf16le")), (bytes) =>
  read(["p.csv", bytes]),
);

const asLines = (records: unknown) =>
  [records]
    .flat()
    .map((record) => JSON.stringify(record))
    .join("\n");
fuzz(
  "JSON and JSON Lines",
  40,
  fc.tuple(
    fc.constantFrom("p.json", "p.jsonl"),
    fc.oneof(mutatedJsonText(RECORDS), mutatedJson(RECORDS).map(asLines)),
  ),
  read,
);

fuzz("a workbook's zip", 15, oneOf(fixtures(/xlsx$/), mutatedBytes), read);

const workbook = await unzipped(join(FIXTURES, "qualtrics.xlsx"));
const parts = [...workbook].filter(([name]) => /sheet|strings|styles|workbook/i.test(name));
fuzz(
  "a workbook's XML",
  25,
  oneOf(Object.fromEntries(parts), (xml) =>
    fc.oneof(
      mutatedText(xml.toString()),
      mutatedFields(xml.toString(), /(?<==")[^"]*|(?<=>)[^<]+/g, ["XFD1048576", "b", "d", "e", "str"]),
    ),
  ),
  async ([name, xml]) => read(["p.xlsx", await zipped(new Map(workbook).set(name, Buffer.from(xml)))]),
);

const proposed = (await OpenTable.open(caseFile("p.csv", TABLE))).overview().mapping;
const CHOICES = [
  "id",
  "name",
  "age",
  "gender",
  "weight",
  "household",
  "friends",
  "number",
  "ordered",
  "text",
  "heldOut",
];
fuzz(
  "mappings",
  40,
  fc.oneof(
    mutatedJsonText(proposed),
    mutatedFields(JSON.stringify(proposed), /(?<="(role|kind|use|value|label)":")[^"]*/g, CHOICES),
  ),
  (json) => read(["p.csv", TABLE], readMapping(caseFile("mapping.json", json))),
);
