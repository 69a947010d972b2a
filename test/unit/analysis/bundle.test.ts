import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { afterAll, expect, test } from "vitest";
import { isEntryName } from "../../../engine/bundle/format.ts";
import { RunFile } from "../../../engine/store/run-file.ts";
import { HistoryCheck } from "../../../engine/study/run/history-check.ts";
import { withoutPaths } from "../../../engine/study/design/portable.ts";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { Stage } from "../../../engine/study/run/stage.ts";
import {
  jsonIn,
  rehashed,
  unzipped,
  withJson,
  withSql,
  zipped,
  type Entries,
} from "../../support/bundles.ts";
import { populace } from "../../support/cli.ts";
import { newFile, newFolder } from "../../support/files.ts";
import { digestsOf, openLab, smokeOf } from "../../support/lab.ts";
import { fc } from "../../support/properties.ts";
import { scriptedModel } from "../../support/scripted-model.ts";

const SECRETS = ["ID-7731", "Zebulon", "quokka-farmer"];
const MODEL = "/home/ada.lovelace/models/tiny.gguf";
const RUN = "runs/a-0.sqlite";

// This model repeats its whole prompt, so a persona reaches every place that words can.
const source = openLab(scriptedModel({ write: ({ prompt }) => prompt.context.replaceAll(/["\n]/g, " ") }));
afterAll(() => source.engine.close());
const people = [
  "id,name,age,job",
  ...[0, 1, 2].map((row) => `${SECRETS[0]}${row},${SECRETS[1]} ${row},4${row},${SECRETS[2]}`),
];
const population = await source.api("importPopulation", {
  title: "Panel",
  file: newFile("panel.csv", people.join("\n")),
});
const questionnaire = {
  id: "q",
  items: [
    { id: "agree", type: "yesNo" },
    { id: "why", type: "text" },
  ],
};
const document = {
  replicates: 1,
  durationDays: 0.1,
  population: { source: population.id, agents: 3 },
  mind: { kind: "model", model: MODEL },
  systems: { survey: { questionnaires: [questionnaire] } },
  timeline: [{ id: "first", action: "survey.wave", atHour: 1, settings: { questionnaire: "q" } }],
  arms: [{ id: "a" }, { id: "b", overrides: { "mind.model": "C:\\Users\\ada.lovelace\\big.gguf" } }],
  outcomes: [{ id: "yes", metric: "survey.share:first/agree/1" }],
};
const ran = await source.run({ ...document, frozen: await source.api("freezeStudy", { document }) });
const { study } = ran;
const run = ran.runs[0]!.id;
await source.api("interview", { run, agent: 0, question: "Who are you?", model: MODEL });
const { rounds } = source.engine.workspace;
rounds.remove(rounds.add({ study, order: {} as never, total: 0, mind: "" }));
const round = await source.api("startSurvey", { run, questionnaire, model: MODEL });
await source.api("awaitRound", { round });
const coding = { study, source: `round:${round}`, key: "why", themes: ["Work", "Else"], model: MODEL };
await source.api("awaitRound", { round: await source.api("startCoding", coding) });

async function bundled(kind: "bundle" | "bundle-without-microdata", lab = source) {
  const written = await lab.api("writeStudyFile", {
    study,
    kind,
    file: join(newFolder(), "study.populace-bundle"),
  });
  return { ...written, entries: await unzipped(written.file) };
}
const [whole, restricted] = [await bundled("bundle"), await bundled("bundle-without-microdata")];
const holding = (entries: Entries, text: string) =>
  [...entries].filter(([, bytes]) => bytes.includes(text)).map(([name]) => name);
const fileOf = async (entries: Entries) => newFile("odd.zip", await zipped(entries));

test("a bundle replays in an empty workspace with no model, and prints as run does", () => {
  const { status, json } = populace(newFolder(), "replay", whole.file, "--jobs", "1");
  expect(status).toBe(0);
  expect(json).toMatchObject({
    study,
    runs: ran.runs.map(({ id, outcomes }) => ({ id, outcomes, status: "done" })),
  });
  expect(digestsOf(json)).toEqual(digestsOf(ran));
  expect(json.effects[0].estimate).toBe(ran.effects[0]!.estimate);
});

test("it opens with its results, data, rounds and interviews, and a second opening changes nothing", async () => {
  await using lab = openLab();
  expect(await lab.api("openBundleFile", { file: whole.file })).toMatchObject({ study, isNew: true });
  expect(await lab.api("openBundleFile", { file: whole.file })).toMatchObject({ study, isNew: false });
  expect(await source.api("openBundleFile", { file: restricted.file })).toMatchObject({ isNew: false });
  expect(await lab.api("studies", {})).toMatchObject([{ status: "done", models: ["tiny", "big"] }]);

  const [here, there] = [lab.engine.workspace, source.engine.workspace];
  const seriesIn = async ({ api }: typeof lab) =>
    (await api("results", { study })).arms.map(({ series }) => series);
  expect((await lab.api("results", { study })).deviations).toEqual([]);
  expect(await seriesIn(lab)).toEqual(await seriesIn(source));
  expect(here.inputs.content(population.id)).toEqual(there.inputs.content(population.id));
  expect(here.transcripts.ofRun(run)).toEqual(there.transcripts.ofRun(run));
  expect(here.rounds.rows(1, "response")).toEqual(there.rounds.rows(round, "response"));
  expect(round).not.toBe(1);
  expect(here.rounds.ofStudy(study, "coding")).toMatchObject([{ order: { source: "round:1" } }]);
  expect((await bundled("bundle", lab)).entries.get("report.html")).toEqual(whole.entries.get("report.html"));
});

test("no bundle names a local path", () => {
  for (const { entries, warnings } of [whole, restricted]) {
    expect(holding(entries, "lovelace")).toEqual([]);
    expect(holding(entries, source.workspace)).toEqual([]);
    expect(warnings).toEqual([]);
  }
  const kept = { model: "hf:owner/repository/file.gguf", text: "/not/a/model" };
  expect(withoutPaths(kept)).toEqual(kept);
});

test("a bundle without microdata has none in its bytes, and says what can and cannot be checked", async () => {
  for (const secret of SECRETS) {
    expect(holding(whole.entries, secret)).toContain(RUN);
    expect(holding(restricted.entries, secret)).toEqual([]);
  }
  for (const name of ["README.txt", "report.html"])
    expect(holding(restricted.entries, "no run can be replayed")).toContain(name);

  const workspace = newFolder();
  const { status, json } = populace(workspace, "replay", restricted.file, "--jobs", "1");
  expect(status).toBe(1);
  expect(json.error).toMatchObject({
    code: "microdata-withheld",
    message: expect.stringContaining("can still be read"),
  });
  expect(json.runs).toMatchObject(
    ran.runs.map(({ outcomes }) => ({ outcomes, status: "withheld", digest: null })),
  );

  await using lab = openLab(undefined, workspace);
  expect(await lab.api("withheld", { study })).not.toBeNull();
  expect(await source.api("withheld", { study })).toBeNull();
  expect((await lab.api("results", { study })).effects[0]!.estimate).toBe(ran.effects[0]!.estimate);
  expect(() => lab.engine.runs.open(run)).toThrow("leaves them out");
  expect((await lab.api("exportStudy", { study, folder: newFolder() })).files).toContain("metrics.csv");
  expect(await bundled("bundle", lab)).toMatchObject({ withoutMicrodata: true });
  await expect(lab.api("openBundleFile", { file: whole.file })).rejects.toThrow(
    "another version of the study",
  );
});

const { entries } = whole;
const record = jsonIn(entries, "record.json");
const withRecord = (changes: object) => rehashed(withJson(entries, "record.json", changes));
const withRun = (changes: object) =>
  withRecord({ runs: [{ ...record.runs[0], ...changes }, record.runs[1]] });
const withInRun = (sql: string) => rehashed(withSql(entries, RUN, sql));
const withEntry = (name: string, content: string) => new Map(entries).set(name, Buffer.from(content));
const foreignInterview = { ...jsonIn(entries, "fieldwork.json").interviews[0], run: "other-123abc-main-0" };

test.each<[string, () => Entries]>([
  ["has no manifest", () => new Map([["notes.txt", Buffer.from("x")]])],
  ["newer Populace", () => withJson(entries, "manifest.json", { version: 2 })],
  ["study.json does not have the hash", () => withEntry("study.json", "{}")],
  ["is in the manifest, and is missing", () => new Map([...entries].filter(([name]) => name !== RUN))],
  ['"workspace.sqlite" does not belong', () => rehashed(withEntry("workspace.sqlite", "x"))],
  ["is not an id", () => withRecord({ id: "../../escape-123abc" })],
  [
    "is not an id",
    () =>
      withRecord({
        inputs: [{ ...record.inputs[0], description: { ...record.inputs[0].description, id: "cces-2016" } }],
      }),
  ],
  ["an arm that its study lacks", () => withRun({ arm: "../x" })],
  ["is another run", () => withRun({ seed: 1 })],
  [
    "do not give the recorded outcome “yes”",
    () => withRun({ result: { ...record.runs[0].result, outcomes: { yes: 9 } } }),
  ],
  ["other settings", () => rehashed(withJson(entries, "study.json", { durationDays: 9 }))],
  [
    "is no run of this study",
    () => rehashed(withJson(entries, "fieldwork.json", { interviews: [foreignInterview] })),
  ],
  [
    "is not a Populace run file",
    () => rehashed(withEntry(RUN, "Not a database, though long enough to be taken for one.")),
  ],
  ["is not a Populace run file", () => withInRun("PRAGMA application_id = 7")],
  ["newer Populace", () => withInRun("PRAGMA user_version = 99")],
  ["holds a trigger", () => withInRun("CREATE TRIGGER t AFTER INSERT ON by_hand BEGIN SELECT 1; END")],
  ["holds a view", () => withInRun("DROP TABLE map; CREATE VIEW map AS SELECT 1 AS content")],
  ["holds a table", () => withInRun("ALTER TABLE ties ADD COLUMN c INTEGER AS (a + b)")],
  ["has no valid header", () => withInRun("UPDATE header SET document = '{}'")],
])("a bundle is refused, and leaves nothing behind: %s", async (cause, altered) => {
  await expectRefusal(await zipped(altered()), cause);
});

const empty = openLab();
afterAll(() => empty.engine.close());

async function expectRefusal(bytes: Buffer, cause: string) {
  const { workspace } = empty.engine;
  await expect(empty.api("openBundleFile", { file: newFile("odd.zip", bytes) })).rejects.toMatchObject({
    code: "bad-bundle",
    message: expect.stringContaining(cause),
  });
  expect([workspace.studies(), workspace.inputs.list("population")]).toEqual([[], []]);
  expect(readdirSync(join(workspace.folder, "runs"))).toEqual([]);
  expect(readdirSync(workspace.scratchFolder()).filter((name) => !name.startsWith("lock"))).toEqual([]);
}

test.each([
  ["../../escaped.txt", "invalid relative path"],
  ["/escaped.txt", "absolute path"],
  ["..\\..\\escaped.txt", "invalid characters"],
])("the entry %s is refused", async (name, cause) => {
  // The library will not write such a name, so it replaces a harmless one of its length.
  const harmless = "x".repeat(name.length);
  const bytes = await zipped(rehashed(withEntry(harmless, "x")));
  await expectRefusal(Buffer.from(bytes.toString("latin1").replaceAll(harmless, name), "latin1"), cause);
});

test("a zip that is cut short, would unpack to too much, or hides its size is refused", async () => {
  const bytes = readFileSync(whole.file);
  await expectRefusal(bytes.subarray(0, -100), "not a zip, or is cut short");
  const claiming = (size: number) => {
    const copy = Buffer.from(bytes);
    const SIZE_IN_DIRECTORY = 24;
    copy.writeUInt32LE(size, copy.lastIndexOf("PK\u0001\u0002") + SIZE_IN_DIRECTORY);
    return copy;
  };
  await expectRefusal(claiming(4e9), "would unpack to more than");
  await expectRefusal(claiming(10), "too many bytes");
});

test("an entry's name stays inside the bundle's folder", () => {
  const name = fc.array(
    fc.constantFrom("runs", "inputs", "/", "\\", "..", "a-0", ".sqlite", ".content", "\n", ":"),
  );
  fc.assert(
    fc.property(name, (parts) => !isEntryName(parts.join("")) || !/\.\.|[\\:\n]|^\//.test(parts.join(""))),
    { examples: [[["runs", "/", "..", "/", "a-0", ".sqlite"]], [["runs", "/", "a-0", ".sqlite", "\n"]]] },
  );
});

test("other data under an input's id stop the opening, and stay as they were", async () => {
  await using lab = openLab();
  const { workspace } = lab.engine;
  workspace.inputs.add("population", {
    description: record.inputs[0].description,
    content: Buffer.from("mine"),
  });
  await expect(lab.api("openBundleFile", { file: whole.file })).rejects.toThrow(
    "has other data under the id",
  );
  expect([workspace.studies(), readdirSync(join(workspace.folder, "runs"))]).toEqual([[], []]);
  expect(String(workspace.inputs.content(population.id))).toBe("mine");
});

test("replay finds an outcome that was altered along with its metric, even where the true study is at hand", async () => {
  const result = { ...record.runs[0].result, outcomes: { yes: 9 } };
  const file = await fileOf(rehashed(withSql(withRun({ result }), RUN, "UPDATE metrics SET value = 9")));
  const replayed = await source.api("replayBundle", { file, jobs: 1 });
  expect(replayed.runs).toMatchObject([
    { status: "differs", cause: expect.stringContaining("outcome “yes”") },
    { status: "done" },
  ]);
  expect(source.engine.workspace.run(run).result!.outcomes).toEqual(ran.runs[0]!.outcomes);
});

test("an unfinished study travels with its finished runs, and is not resumed elsewhere", async () => {
  await using lab = openLab();
  const file = await fileOf(
    withRun({ result: null, progress: { share: 0.5, decisions: ran.runs[0]!.decisions } }),
  );
  await lab.api("openBundleFile", { file });
  expect(await lab.api("status", { study })).toMatchObject({
    status: "cancelled",
    runs: [{ digest: null }, { status: "done" }],
  });
  expect((await bundled("bundle", lab)).entries.get("report.html")!.toString()).toContain(
    `Left out as unfinished: ${run}`,
  );
});

test("the history in a run's file is checked against its replay", async () => {
  await using lab = openLab();
  const { runs } = await lab.run(smokeOf("polarization", { arms: [{ id: "main" }], replicates: 1 }), 1);
  const path = lab.engine.workspace.runPath(runs[0]!.id);
  const alteredAfter = async (sql: string) => {
    new Database(path).exec(sql).close();
    using file = new RunFile(path, { mustExist: true });
    const [simulation, check] = [Stage.read(file)!.simulate(rulesMind), new HistoryCheck()];
    while (!simulation.finished) await simulation.advance();
    check.see(simulation.drainHistory());
    return check.alteredIn(file.view);
  };
  expect(await alteredAfter("")).toBeNull();
  expect(await alteredAfter("DELETE FROM events WHERE sequence = 1")).toBe("events");
  expect(await alteredAfter("UPDATE metrics SET value = value + 1 WHERE time = 0")).toBe("metrics");
});
