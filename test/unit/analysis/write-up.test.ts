import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { asyncBufferFromFile, parquetMetadataAsync, parquetRead } from "hyparquet";
import Mustache from "mustache";
import Papa from "papaparse";
import { afterAll, expect, test } from "vitest";
import type { Cell } from "../../../engine/analysis/export/csv.ts";
import { writeParquet } from "../../../engine/analysis/export/parquet.ts";
import { forest } from "../../../engine/report/figures.ts";
import { number } from "../../../engine/report/numbers.ts";
import { HARDWARE } from "../../../engine/installation.ts";
import { reportOf } from "../../../engine/report/report.ts";
import { newFile, newFolder, readCsv } from "../../support/files.ts";
import { openLab, smokeOf } from "../../support/lab.ts";
import { fc } from "../../support/properties.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";

const HOSTILE = [
  "<script>alert(1)</script>",
  '"><img src=x onerror=alert(2)></style></svg>',
  "=HYPERLINK(\"x\",'y')",
  "@SUM(1+1)",
  "{{{style}}} {{#blocks}} {{>x}}",
  "a\u0007\u001B[2J\u202Eb",
  "__proto__",
  "constructor",
];
const TAGS =
  "html head meta title style body header p h1 h2 h3 h4 nav a main span b ul li div pre table caption thead tbody tr th td figure figcaption svg path text rect";

const lab = openLab(scriptedModel({ sha256: "5ca1ab1e" }));
afterAll(() => lab.engine.close());

async function readParquet(path: string) {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  let rows: unknown[][] = [];
  await parquetRead({ file, metadata, onComplete: (all) => (rows = all) });
  const columns = metadata.schema.slice(1);
  const valuesOf = (name: string) =>
    rows.map((row) => row[columns.findIndex((column) => column.name === name)]);
  return { rows, columns, valuesOf, groups: metadata.row_groups.length };
}

async function exported({ api }: typeof lab, study: string, format: "csv" | "parquet") {
  return api("exportStudy", { study, format, folder: newFolder() });
}

const textOf = (html: string) => html.replaceAll(/<[^>]*>/g, " ").replaceAll(/\s+/g, " ");

test("a report has the effects, the seven ODD elements, and methods from the record", async () => {
  const { study, runs, effects } = await lab.run(
    smokeOf("polarization", { ...SCRIPTED_MIND, replicates: 2 }),
  );
  const { workspace } = lab.engine;
  const [first, last] = [runs[0]!.id, runs.at(-1)!.id];
  const onAbacus = { ...workspace.run(first).result!, hardware: "Abacus 3000" };
  workspace.setResult(first, onAbacus);
  const html = await reportOf(lab.engine, study);
  const text = textOf(html);

  const { estimate, low } = effects.find(
    ({ outcome, arm }) => outcome === "extremity" && arm === "opposing",
  )!;
  expect(text.replaceAll("+", "")).toContain(
    `Change in extremity Opposing ${number(estimate)} ${number(low)} to`,
  );
  expect(Array.from(html.matchAll(/<h3[^>]*><span>[\d.]+<\/span> (.*?)</g), ([, title]) => title)).toEqual([
    "Purpose and patterns",
    "Entities, state variables and scales",
    "Process overview and scheduling",
    "Design concepts",
    "Initialization",
    "Input data",
    "Submodels",
  ]);
  for (const { seed, digest } of runs) expect(text).toMatch(new RegExp(`${seed} \\d+ ${digest}`));
  for (const said of [
    "Scripted 5ca1ab1e",
    "Ansolabehere",
    "Who can be heard",
    "{{name}}",
    `Computer: Abacus 3000; ${HARDWARE}`,
    "simulation noise only",
    "No run was touched",
  ])
    expect(text).toContain(said);
  expect(text).not.toMatch(/undefined|NaN|\[object/);

  workspace.setResult(last, { ...workspace.run(last).result!, byHand: 1 });
  expect(await reportOf(lab.engine, study)).toContain(
    `Left out for an intervention by hand or from outside: ${last}`,
  );
});

test("the methods say once what arms share, and name the arms that differ", async () => {
  const arms = [
    { id: "plain" },
    { id: "french", overrides: { "mind.language": "fr" } },
    { id: "larger", overrides: { "population.agents": 8 } },
  ];
  const { study } = await lab.run(smokeOf("polarization", { ...SCRIPTED_MIND, arms, references: [] }));
  const text = textOf(await reportOf(lab.engine, study));
  for (const shared of ["Choices were read by", "by the language model", "The people are drawn anew"])
    expect(text.split(shared)).toHaveLength(2);
  expect(text).toContain(
    "In “plain” and “larger”: Prompts were in English. In “french”: Prompts were in French.",
  );
  expect(text).toMatch(/In “larger”: Each run has 8 agents.*? In every arm: The people are drawn anew/);
});

test("a report remarks on an interval that passes what a share can be, and only then", async () => {
  const outcomes = [{ id: "flipped", metric: "opinion.flipped" }];
  const small = { replicates: 2, durationDays: 0.1, timeline: [], arms: [{ id: "only" }], references: [] };
  const { study, runs } = await lab.run(smokeOf("polarization", { ...small, outcomes }));
  const remarksOn = async (...shares: number[]) => {
    const { workspace } = lab.engine;
    for (const [index, { id }] of runs.entries())
      workspace.setResult(id, { ...workspace.run(id).result!, outcomes: { flipped: shares[index]! } });
    return (await reportOf(lab.engine, study)).includes("reaches below 0 or above 100%");
  };
  expect([await remarksOn(0.5, 0.51), await remarksOn(0, 0.1), await remarksOn(0.9, 1)]).toEqual([
    false,
    true,
    true,
  ]);
});

test("a system's own sentences take the place of the usual ones", async () => {
  const { study } = await lab.run(smokeOf("polarization", { "systems.opinion.record": "ends" }));
  const text = textOf(await reportOf(lab.engine, study));
  expect(text).toContain("Only the first and last view of each agent are recorded.");
  expect(text).not.toContain("Events and changes of state are recorded");
});

test("a forest plot puts an estimate and its interval where its axis says", () => {
  const [{ marks, labels }] = forest([{ label: "A", estimate: 2, low: -2, high: 6 }], "points") as [
    ReturnType<typeof forest>[0],
  ];
  const tick = (text: string) => labels.find((label) => label.text === text)!.x;
  const xOf = (look: string) =>
    Array.from(marks.find((mark) => mark.look === look)!.path.matchAll(/[ML]([\d.]+)/g), ([, x]) =>
      Number(x),
    );
  expect(xOf("whisker")).toEqual([tick("−2"), tick("6")]);
  expect(xOf("zero")[0]).toBe(tick("0"));
  expect((xOf("solid")[0]! + xOf("solid")[1]!) / 2).toBeCloseTo(tick("2"));
  expect([0.012345, -1234.5, 1e-17, null].map(number)).toEqual(["0.0123", "−1,235", "0", "–"]);
});

test("Parquet gives back any table's cells, in columns of the narrowest type", async () => {
  const column = <Value>(cell: fc.Arbitrary<Value>) => fc.option(cell);
  const row = fc.tuple(
    column(fc.integer()),
    column(fc.double({ noNaN: true, min: 0.1, max: 0.9 })),
    column(fc.boolean()),
    column(fc.string({ unit: "grapheme" })),
  );
  const path = join(newFolder(), "table.parquet");
  await fc.assert(
    fc.asyncProperty(fc.array(row), async (rows) => {
      await writeParquet(path, ["a", "b.c", "d", "e"], () => rows);
      expect((await readParquet(path)).rows).toEqual(rows);
    }),
    { numRuns: 25 },
  );

  const long = "x".repeat(4_000_000);
  const rows: Cell[][] = [1, 2, 3, 4, 5].map((at) => [
    at,
    at * 2 ** 30,
    at === 5 ? 0.5 : at,
    at === 5 ? "five" : at,
    long,
  ]);
  await writeParquet(path, ["small", "large", "late fraction", "mixed", "long"], () => rows);
  const { columns, groups, valuesOf } = await readParquet(path);
  expect(columns.map(({ type }) => type)).toEqual(["INT32", "INT64", "DOUBLE", "BYTE_ARRAY", "BYTE_ARRAY"]);
  expect([groups, valuesOf("mixed")]).toEqual([2, ["1", "2", "3", "4", "five"]]);
});

test("hostile titles, wordings, labels and cells stay inert through the report, the exports and a bundle", async () => {
  const table = Papa.unparse([["note", "kilograms"], ...HOSTILE.map((cell, index) => [cell, 70 + index])]);
  const imported = await lab.api("importPopulation", { title: HOSTILE[0]!, file: newFile("odd.csv", table) });
  // An import tidies the names of columns, but a bundle can bring any.
  const { description, content } = lab.engine.catalogue.get("population", imported.id);
  const columns = [
    ...description.columns,
    { id: "weight", title: "Body weight" },
    ...HOSTILE.map((text) => ({ id: text, title: text, labels: { 1: text } })),
  ];
  lab.engine.workspace.inputs.add("population", {
    description: { ...description, id: "odd-123abc", credit: HOSTILE[1]!, columns },
    content,
  });
  const items = HOSTILE.map((text, index) => ({ id: `q${index}`, text, options: [text, "No"] }));
  const { study, runs } = await lab.run({
    title: HOSTILE.join(" "),
    description: HOSTILE.join(" "),
    guide: { limits: HOSTILE, sources: HOSTILE },
    replicates: 1,
    durationDays: 0.1,
    population: { source: "odd-123abc", agents: HOSTILE.length },
    mind: { kind: "model", model: "scripted" },
    systems: { survey: { questionnaires: [{ id: "q", items }] } },
    timeline: [{ id: "first", action: "survey.wave", settings: { questionnaire: "q" } }],
    arms: HOSTILE.slice(0, 3).map((title, index) => ({
      id: `a${index}`,
      title,
      factors: { [title]: title },
    })),
    outcomes: HOSTILE.map((title, index) => ({
      id: `o${index}`,
      title,
      metric: `survey.share:first/q${index}/1`,
    })),
  });
  new Database(lab.engine.workspace.runPath(runs[0]!.id)).exec("UPDATE agents SET weight = 2.5").close();

  const { file } = await lab.api("writeStudyFile", {
    study,
    kind: "bundle",
    file: join(newFolder(), "odd.zip"),
  });
  await using other = openLab();
  const replayed = await other.api("replayBundle", { file, jobs: 1 });
  expect(replayed.runs.slice(1).map(({ status }) => status)).toEqual(["done", "done"]);

  const html = await reportOf(other.engine, study);
  expect(html).toBe(await reportOf(lab.engine, study));
  const tags = new Set(Array.from(html.matchAll(/<\/?([a-z]\w*)/gi), ([, tag]) => tag));
  expect([...tags.difference(new Set(TAGS.split(" ")))]).toEqual([]);
  expect(html).not.toMatch(/<[^>]*\s(on\w+|src)=|[^\P{Cc}\n]|\u202E/u);
  for (const text of HOSTILE.filter((each) => !/\p{Cc}/u.test(each)))
    expect(html).toContain(`<li>${Mustache.escape(text)}</li>`);
  const [, style] = /<style>(.*?)<\/style>/s.exec(html)!;
  expect(html).toContain(`"default-src 'none'; style-src 'sha256-${hash("sha256", style!, "base64")}';`);

  const csv = await exported(other, study, "csv");
  for (const name of csv.files.filter((each) => each.endsWith(".csv"))) {
    const cells = Papa.parse<string[]>(readFileSync(join(csv.folder, name), "utf8"), {
      delimiter: ",",
    }).data.flat();
    expect(cells.filter((cell) => /^[=+\-@]/.test(cell) && Number.isNaN(Number(cell)))).toEqual([]);
  }
  expect(readCsv(csv.folder, "agents.csv").map(({ note }) => note)).toContain(`'${HOSTILE[2]}`);

  const parquet = await exported(other, study, "parquet");
  expect(parquet.files).toEqual(csv.files.map((name) => name.replace(".csv", ".parquet")));
  const agents = await readParquet(join(parquet.folder, "agents.parquet"));
  expect(agents.columns.map(({ name }) => name)).toEqual(expect.arrayContaining(HOSTILE));
  expect(new Set(agents.valuesOf("note"))).toEqual(new Set(HOSTILE));
  expect(new Set(agents.valuesOf("constructor"))).toEqual(new Set([null]));
  expect(new Set(agents.valuesOf("weight"))).toEqual(new Set([2.5, 1]));
  expect(new Set(agents.valuesOf("trait.weight"))).toEqual(new Set([null]));
  expect(agents.valuesOf("kilograms")).toContain(70);
  expect(new Set((await readParquet(join(parquet.folder, "answers.parquet"))).valuesOf("question"))).toEqual(
    new Set(HOSTILE),
  );
});
