import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { openDatabase } from "../../../engine/store/database.ts";
import { RUN_FORMAT } from "../../../engine/store/formats.ts";
import { RunFile, type RunHeader } from "../../../engine/store/run-file.ts";
import { runUnrecorded } from "../../../engine/study/run/stage.ts";
import { newFolder } from "../../support/files.ts";
import { openLab, smokeOf, stageOf } from "../../support/lab.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";

const FIRST = "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')";
const formatOf = (...migrations: string[]) => ({ name: "notebook", applicationId: 7, migrations });

function fileAtVersion(...migrations: string[]): string {
  const path = join(newFolder(), "notes.sqlite");
  openDatabase(path, formatOf(...migrations)).close();
  return path;
}

test("an older file is migrated, and keeps its rows", () => {
  const database = openDatabase(
    fileAtVersion(FIRST),
    formatOf(FIRST, "ALTER TABLE notes ADD COLUMN stars INTEGER DEFAULT 3"),
  );
  expect(database.prepare("SELECT * FROM notes").all()).toEqual([{ text: "kept", stars: 3 }]);
  expect(database.pragma("user_version", { simple: true })).toBe(2);
});

test("a migration that fails leaves the file as it was", () => {
  const path = fileAtVersion(FIRST);
  expect(() => openDatabase(path, formatOf(FIRST, "DELETE FROM notes; NONSENSE"))).toThrow(
    "cannot be opened",
  );
  expect(openDatabase(path, formatOf(FIRST)).prepare("SELECT * FROM notes").all()).toHaveLength(1);
});

test("a newer or foreign file is refused untouched", () => {
  const path = fileAtVersion(FIRST, "DELETE FROM notes");
  const before = readFileSync(path);
  expect(() => openDatabase(path, formatOf(FIRST))).toThrow("made by a newer Populace");
  expect(() => openDatabase(path, { ...formatOf(FIRST), applicationId: 8 })).toThrow(
    "is not a Populace notebook",
  );
  expect(readFileSync(path).equals(before)).toBe(true);
});

test("replay notices a changed or missing answer in the ledger", async () => {
  await using lab = openLab(scriptedModel());
  const { study, runs } = await lab.run(smokeOf("polarization", SCRIPTED_MIND));
  const edit = (run: number, sql: string) =>
    new Database(lab.engine.workspace.runPath(runs[run]!.id)).exec(sql).close();
  edit(0, `UPDATE ledger SET answer = '"Other words."' WHERE question = 'opinion.message'`);
  edit(1, "DELETE FROM ledger WHERE sequence = 1");
  const replayed = await lab.api("replayStudy", { study });
  expect(replayed.runs.map(({ status }) => status)).toEqual(["differs", "differs", "done"]);
  expect(replayed.runs[1]!.cause).toContain("The ledger has no answer to opinion.stand");
});

test("a stored study keeps its digests, or workspaces of earlier releases would stop replaying", async () => {
  const path = join(newFolder(), "run.sqlite");
  const old = openDatabase(path, { ...RUN_FORMAT, migrations: RUN_FORMAT.migrations.slice(0, 2) });
  old.exec("INSERT INTO header VALUES ('{}')").close();
  const migrated = openDatabase(path, RUN_FORMAT)
    .prepare<[], string>("SELECT document FROM header")
    .pluck()
    .get()!;

  const study = smokeOf("polarization", { "schedule.order": "asynchronous", durationDays: 3 });
  const digests: string[] = [];
  for (const { id } of study.arms) {
    const stage = stageOf(study, id);
    Object.assign(stage.header, JSON.parse(migrated));
    digests.push((await runUnrecorded(stage.simulate(rulesMind))).digest);
  }
  expect(digests.map((digest) => digest.slice(0, 16))).toMatchInlineSnapshot(`
    [
      "2b5b589903d75eed",
      "85b3ea9243d797da",
      "9aaaf3617c8588d1",
    ]
  `);
});

test("a run file whose ties had no kind keeps them all, as friends", () => {
  const path = join(newFolder(), "run.sqlite");
  const old = openDatabase(path, { ...RUN_FORMAT, migrations: RUN_FORMAT.migrations.slice(0, 2) });
  const add = old.prepare("INSERT INTO agents VALUES (?, 'id', 'Name', 0, 'none', '[]', ?, NULL)");
  const contacts = [[1, 2], [0], [0]];
  for (const [agent, known] of contacts.entries()) add.run(agent, JSON.stringify(known));
  old.close();

  using file = new RunFile(path, { mustExist: true });
  const { network } = file.cast({ population: { columns: [] } } as unknown as RunHeader);
  expect(contacts.map((_, agent) => network.contactsOf(agent))).toEqual(contacts);
  expect(network.tieOf(2, 0)).toEqual({ a: 0, b: 2, kind: "friend", strength: 55 });
});
