import { hash } from "node:crypto";
import {
  cpSync,
  globSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { resetDamaged } from "../../../engine/api/damage.ts";
import { Workspace } from "../../../engine/store/workspace.ts";
import { populace } from "../../support/cli.ts";
import { newFolder, readCsv } from "../../support/files.ts";
import { digestsOf, openLab, smokeOf } from "../../support/lab.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";

/** Overwrites the first page of a table, and so leaves a file that still opens. */
function spoilTable(path: string, table: string): void {
  const database = new Database(path);
  const page = database
    .prepare("SELECT rootpage FROM sqlite_schema WHERE name = ?")
    .pluck()
    .get(table) as number;
  const size = database.pragma("page_size", { simple: true }) as number;
  database.close();
  writeFileSync(path, readFileSync(path).fill("x", (page - 1) * size, page * size));
}

const HARMS: Record<string, (path: string) => void> = {
  overwritten: (path) => writeFileSync(path, "not a database ".repeat(100)),
  truncated: (path) => truncateSync(path, statSync(path).size / 2),
  emptied: (path) => truncateSync(path),
};

test("damaged runs are named and left out, hide nothing else, and run again to their digests", async () => {
  await using lab = openLab();
  const other = await lab.run(smokeOf("poll"));
  const ran = await lab.run(smokeOf("polarization", { replicates: 4 }));
  const { study } = ran;
  const questionnaire = Object.values(
    ((await lab.api("designOf", { study: other.study })).systems.survey as { questionnaires: object })
      .questionnaires,
  )[0];
  await lab.api("awaitRound", {
    round: await lab.api("startSurvey", { run: ran.runs[0]!.id, questionnaire, model: null }),
  });
  const harms = [...Object.values(HARMS), rmSync, (path: string) => spoilTable(path, "events")];
  const harmed = ran.runs.slice(0, harms.length).map(({ id }) => id);
  for (const [index, run] of harmed.entries()) harms[index]!(lab.engine.workspace.runPath(run));
  const named = async () => (await lab.api("status", { study })).damaged.map(({ run }) => run);

  expect(await named()).toEqual(harmed.slice(0, -1));
  await expect(lab.api("agent", { run: harmed[3]!, agent: 0 })).rejects.toThrow(`${harmed[3]} is missing`);
  await expect(lab.api("agent", { run: harmed[4]!, agent: 0 })).rejects.toThrow(`${harmed[4]} is damaged`);
  expect(await named()).toEqual(harmed);
  expect((await lab.api("studies", {})).map(({ damaged }) => damaged.length)).toEqual([harmed.length, 0]);
  const { arms, effects } = await lab.api("results", { study });
  expect(arms.map(({ series }) => series["opinion.mean"]![0]!.replicates)).toEqual([2, 2, 3]);
  expect(effects[0]!.replicates).toBe(2);
  const { runs: replayed } = await lab.api("replayStudy", { study });
  expect(replayed.filter(({ status }) => status === "differs").map(({ id }) => id)).toEqual(harmed);

  // Another process knows nothing of the damage yet.
  await using fresh = openLab(undefined, lab.workspace);
  const folder = newFolder();
  const [report, bundle] = [join(folder, "report.html"), join(folder, "bundle.zip")];
  for (const { warnings } of [
    await fresh.api("exportStudy", { study, folder }),
    await fresh.api("writeStudyFile", { study, file: report, kind: "report" }),
    await fresh.api("writeStudyFile", { study, file: bundle, kind: "bundle" }),
  ])
    expect(warnings).toEqual(harmed.map((run) => expect.stringContaining(run)));
  expect(readCsv(folder, "runs.csv")).toHaveLength(ran.runs.length - harmed.length);
  expect(readFileSync(report, "utf8")).toContain(`Left out for a damaged or missing file: ${harmed[0]}`);
  await using elsewhere = openLab();
  const opened = await elsewhere.api("replayBundle", { file: bundle });
  expect(digestsOf(opened)).toEqual(digestsOf(ran).slice(harmed.length));

  expect(await lab.api("resetDamaged", { study })).toEqual(harmed);
  await lab.api("resumeStudy", { study });
  expect(await lab.api("awaitStudy", { study })).toMatchObject({ ...ran, damaged: [] });
  expect((await fresh.api("status", { study })).damaged).toEqual([]);
  expect((await lab.api("storage", {})).leftovers.map(({ kind }) => kind)).toEqual(Array(4).fill("damaged"));
});

test("an unfinished study goes on around a damaged run, and a file that is put back counts again", async () => {
  await using lab = openLab(scriptedModel());
  const document = smokeOf("polarization", { ...SCRIPTED_MIND, pauseAtHour: 1 });
  const { study, runs } = await lab.run(document);
  const path = lab.engine.workspace.runPath(runs[0]!.id);
  cpSync(path, `${path}.backup`);
  spoilTable(path, "checkpoints");
  const resume = async () => {
    await lab.api("resumeStudy", { study, jobs: 1 });
    return lab.api("awaitStudy", { study });
  };
  expect((await resume()).cause).toMatchObject({
    code: "damaged-run",
    message: expect.stringContaining(runs[0]!.id),
  });
  expect(await resume()).toMatchObject({
    status: "paused",
    runs: [{ status: "damaged" }, { status: "done" }, { status: "done" }],
  });
  renameSync(`${path}.backup`, path);
  expect(await resume()).toMatchObject({ status: "done", damaged: [] });
});

/** Every name, and every file's bytes. */
const contentsOf = (folder: string) =>
  globSync("**", { cwd: folder })
    .sort()
    .map((name) => [
      name,
      statSync(join(folder, name)).isFile() && hash("sha256", readFileSync(join(folder, name))),
    ]);

function workspaceWithARun(): string {
  const workspace = new Workspace(newFolder());
  writeFileSync(workspace.runPath("run"), "a run");
  workspace.close();
  return join(workspace.folder, "workspace.sqlite");
}

test("a newer workspace is refused untouched, even where only the log of a crash says that it is newer", () => {
  const path = workspaceWithARun();
  const [closed, crashed] = [join(path, ".."), newFolder()];
  rmSync(join(closed, "scratch"), { recursive: true });
  const newer = new Database(path);
  newer.pragma("user_version = 99");
  cpSync(closed, crashed, { recursive: true });
  newer.close();
  expect(contentsOf(crashed).map(([name]) => name)).toContain("workspace.sqlite-wal");

  for (const folder of [closed, crashed]) {
    const before = [contentsOf(folder), statSync(folder).mtimeMs];
    expect(() => openLab(undefined, folder)).toThrow(`The workspace ${folder} was made by a newer Populace`);
    expect([contentsOf(folder), statSync(folder).mtimeMs]).toEqual(before);
  }
  expect(populace(crashed, "storage")).toMatchObject({
    status: 2,
    json: { error: { code: "newer-format" } },
  });
});

test.each(Object.entries({ ...HARMS, "spoilt inside": (path: string) => spoilTable(path, "studies") }))(
  "a workspace.sqlite that is %s is left as it is",
  (_, harm) => {
    const path = workspaceWithARun();
    const folder = join(path, "..");
    harm(path);
    const before = contentsOf(folder);
    expect(() => openLab(undefined, folder)).toThrow("its workspace.sqlite is damaged");
    expect(contentsOf(folder)).toEqual(before);
  },
);

test("run files without their workspace.sqlite do not become a new workspace's leftovers", () => {
  const path = workspaceWithARun();
  const folder = join(path, "..");
  rmSync(path);
  const before = contentsOf(folder);
  expect(() => openLab(undefined, folder)).toThrow("its workspace.sqlite is missing");
  expect(contentsOf(folder)).toEqual(before);
});

test("a run file from a newer version is not set aside to be run again", async () => {
  await using lab = openLab();
  const { study, runs } = await lab.run(smokeOf("polarization"));
  const path = lab.engine.workspace.runPath(runs[0]!.id);
  const newer = new Database(path);
  newer.pragma("user_version = 99");
  newer.close();
  const before = readFileSync(path);
  await expect(resetDamaged(lab.engine, study)).rejects.toThrow("newer Populace. It is not damaged");
  expect(readFileSync(path).equals(before)).toBe(true);
});
