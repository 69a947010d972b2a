import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { GivenMapping } from "../../../engine/inputs/people/mapping.ts";
import { OpenTable } from "../../../engine/inputs/people/open-table.ts";
import { specialCodesAmong } from "../../../engine/inputs/people/special-codes.ts";
import { PackedColumns } from "../../../engine/inputs/people/stored.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { newFile, ROOT } from "../../support/files.ts";
import { openLab, stageOf } from "../../support/lab.ts";
import { imported } from "../../support/people.ts";
import { fc } from "../../support/properties.ts";

type Changes = GivenMapping["columns"];

const fixture = (name: string) => join(ROOT, "test/fixtures/people", name);
/** More different values than a column lists. */
const many = <Value>(valueOf: (row: number) => Value) =>
  Array.from({ length: 2500 }, (_, row) => valueOf(row));

async function read(text: string, columns: Changes = []) {
  const people = await imported(newFile("p.csv", text), { columns });
  const { notes, mapping } = people.table.overview();
  const uses = Object.fromEntries(
    mapping.columns.map(({ name, role, use }) => [name, role === "none" ? use : role]),
  );
  return { ...people, uses, notes: notes.join("\n") };
}

async function edited(people: Awaited<ReturnType<typeof read>>, columns: Changes) {
  const { description, content } = (await OpenTable.open(people)).build({ version: 1, columns }, "Edited");
  return { description, values: many(new PackedColumns("", content).reader("x")) };
}

test("a point that may mark thousands is named, and among semicolons waits for the decimal mark", async () => {
  const text = "id;inc\n1;1.200\n2;35.000\n3;900";
  const [semicolons, commas] = [await read(text), await read(text.replaceAll(";", ","))];
  expect(semicolons.valuesOf("inc")).toEqual(["1.200", "35.000", "900"]);
  expect(commas.valuesOf("inc")).toEqual([1.2, 35, 900]);
  for (const { notes } of [semicolons, commas])
    expect(notes).toMatch(/“inc”.*“1\.200” \(line 2\).*decimal mark/);
  const mended = await read(text, [{ name: "inc", kind: "number", decimalMark: "," }]);
  expect(mended.valuesOf("inc")).toEqual([1200, 35_000, 900]);
  expect((await read("a,b\n1.200,0.5\n2.125,1")).notes).toBe("");
});

test("several answers in a cell stay as written, and do not set the file's decimal mark", async () => {
  const people = await read('issues,inc\n"1,3","1,200"\n"2,4",900\n2,800');
  expect([people.valuesOf("issues"), people.rows[0]!.inc]).toEqual([["1,3", "2,4", "2"], "1,200"]);
  expect(people.notes).toContain(
    "“issues” is proposed as text, since “1,3” (line 2) may list several answers",
  );
  expect((await read("id;a\n1;1,10\n2;1,1")).valuesOf("a")).toEqual(["1,10", "1,1"]);
  expect((await read("id;a\n1;1,5\n2;2,25")).valuesOf("a")).toEqual([1.5, 2.25]);
  expect((await read('a,b\n"1,5","0,5"\n2,1')).valuesOf("a")).toEqual([1.5, 2]);
});

test.each([
  [".", ","],
  [",", "."],
] as const)("a decimal mark that is changed from %s applies to every row", async (mark, decimalMark) => {
  const rows = many((row) => `a;${(1 + row / 1000).toFixed(3).replace(".", mark)}`);
  const text = ["group;x", `a;0${mark}5`, ...rows].join("\n");
  expect((await read(text, [{ name: "x", decimalMark }])).valuesOf("x")).toEqual([
    0.5,
    ...many((row) => 1000 + row),
  ]);
  await expect(edited(await read(text), [{ name: "x", decimalMark }])).rejects.toThrow(
    "import the file again",
  );
});

test("editing a mapping brings back missing values, and keeps the file's name and hash", async () => {
  const values = many((row) => (row % 7 === 0 ? 9999 : (1250 - row) / 8));
  const text = ["group;x", ...values.map((value) => `a;${String(value).replace(".", ",")}`)].join("\n");
  const people = await read(text, [{ name: "x", missing: ["9999"], negativeIsMissing: true }]);
  expect((await edited(people, [])).values).toEqual(
    values.map((value) => (value < 0 || value === 9999 ? null : value)),
  );
  const again = await edited(people, [{ name: "x", missing: [], negativeIsMissing: false }]);
  expect(again.values).toEqual(values);
  expect(again.description.source).toEqual({ name: "p.csv", sha256: hash("sha256", text) });
});

test("personal details, ids and weights stay out of the persona, and an unused weight is named", async () => {
  const people = await read(
    "idno,panel_id,first_name,contact,phone,party_id,weight,rake_wgt\n" +
      "1,71,Al,a@example.org,555-0101,Left,70,1.2\n2,72,Bo,b@example.org,555-0102,Right,82,0.8\n3,73,Cy,,555-0103,None,19,1",
  );
  expect(people.uses).toEqual({
    idno: "id",
    panel_id: "kept",
    first_name: "skipped",
    contact: "skipped",
    phone: "skipped",
    party_id: "persona",
    weight: "persona",
    rake_wgt: "kept",
  });
  expect(people.notes).toContain("identify people: first_name, contact, phone.");
  expect(people.warnings.join()).toContain("These may be survey weights: rake_wgt.");
  for (const name of ["WTSSALL", "pspwght", "weight_final"])
    expect((await read(`age,${name}\n30,1.2\n40,0.8`)).uses[name]).toBe("weight");
});

test("special codes are named, and missing where they alone have labels", async () => {
  const { notes } = await read("agea,lrscale\n30,5\n999,88\n40,77\n41,10");
  expect(notes).toMatch(/“agea”.*: 999\..*\n.*“lrscale”.*: 77, 88\./);
  const hours = await read("id,hours\n1,40\n2,998. Not working\n3,12");
  expect(hours.valuesOf("hours")).toEqual([40, null, 12]);
  expect(hours.notes).toBe("“998. Not working” is proposed as missing in hours.");
});

test("no step of an unbroken scale is taken for a code", () => {
  fc.assert(
    fc.property(fc.integer({ min: 3, max: 1000 }), fc.boolean(), (top, isCentred) => {
      const steps = Array.from({ length: top + 1 }, (_, step) => step);
      const scale = isCentred ? [...steps, ...steps.map((step) => -step)] : steps;
      expect(specialCodesAmong([...scale, 99_999])).toEqual([99_999]);
    }),
  );
});

test("capitals make no new answer, and DK and NA are missing unless they are countries", async () => {
  const people = await read("party,country,vote\nlabour,NA,Yes\nLabour,DK,DK\nLABOUR,DE,NO\nGreen,ZA,NA");
  expect(Object.values(people.column("party")!.labels!)).toEqual(["Green", "Labour"]);
  expect(people.valuesOf("country")).toEqual(["NA", "DK", "DE", "ZA"]);
  expect(people.notes).toContain("In “party”, answers that differ only in their capitals become one");
  expect(people.notes).toContain("“DK” is proposed as missing in vote.");
});

test("a table with no header keeps its first person, and years can be headings", async () => {
  const people = await read("1,30,Male\n2,40,Female\n3,50,Male");
  expect(people.valuesOf("column_2")).toEqual([30, 40, 50]);
  expect(people.notes).toContain("no header, so line 1 is read as a person");
  const years = await read("town,2019,2020\nA,3,4\nB,5,6");
  expect(years.valuesOf("column_2019")).toEqual([3, 5]);
  expect(years.notes).toContain("If it is a person, add a header");
});

test("Qualtrics is recognised with headings in words", async () => {
  const heading = "Start Date,IP Address,Response ID";
  const people = await read(
    `${heading},Q1\n${heading},How old?\n2024-05-01,192.0.2.1,R_1,34\n2024-05-02,192.0.2.2,R_2,51`,
  );
  expect(people.rows).toEqual([
    { source_id: "R_1", q1: 34 },
    { source_id: "R_2", q1: 51 },
  ]);
});

test("an amount that is oddly written is to be mended, and not made missing", async () => {
  const { notes } = await read("id,inc\n1,1200\n2,250.75-\n3,900");
  expect(notes).toMatch(/“250\.75-” \(line 3\).*minus sign in front/);
  expect(notes).not.toContain("missing");
});

test("a workbook's codebook is passed over, and any sheet can be chosen", async () => {
  await using lab = openLab();
  const file = fixture("two-sheets.xlsx");
  const upload = await lab.api("upload", { base64: readFileSync(file).toString("base64") });
  const opened = async () => {
    await expect
      .poll(async () => (await lab.api("peopleImport", {})).status, { timeout: 30_000 })
      .toBe("ready");
    return (await lab.api("peopleTable", {}))!;
  };
  await lab.api("startPeopleImport", { source: { upload, name: "book.xlsx" } });
  expect(await opened()).toMatchObject({
    rows: 5,
    workbook: { sheet: "Data", sheets: ["Data", "Codebook"] },
  });
  await lab.api("choosePeopleSheet", { sheet: "Codebook" });
  expect((await opened()).rows).toBeGreaterThan(5);
  await lab.api("discardPeople", {});
  expect(() => lab.engine.imports.uploaded({ upload, name: "" })).toThrow("chosen again");
  await expect(lab.api("importPopulation", { title: "P", file, sheet: "Wave 2" })).rejects.toThrow(
    "has no sheet “Wave 2”. Its sheets are “Data”, “Codebook”.",
  );
});

test("a name or an answer that ends in a full stop gets no second one", async () => {
  await using lab = openLab();
  const file = newFile("p.csv", "gender,motto\nWoman,Be kind.\nWoman,Be kind.");
  const { id } = await lab.api("importPopulation", { title: "P", file });
  const study = withValues(readTemplate("daily-life"), { "population.source": id, "population.agents": 2 });
  const { narrator, cast } = stageOf(study, "weekday", lab.engine.catalogue);
  expect(narrator.persona(cast.people.members[0]!)).toMatch(
    /^You are \S+ [A-Z]\. gender: Woman\. motto: Be kind\.$/,
  );
});
