import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import Database from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import catalogue from "../../../assets/models.json" with { type: "json" };
import { planRuns } from "../../../engine/study/design/arms.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { CLI } from "../../support/cli.ts";
import { newFolder } from "../../support/files.ts";
import { digestsOf, openLab, smokeOf } from "../../support/lab.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";

const MEGABYTE = 1e6;
const HOUR_MILLISECONDS = 3_600_000;
const WAITING = { timeout: 60_000, interval: 5 };
const ASKING = smokeOf("polarization", SCRIPTED_MIND);

test.each(["this", "an earlier"])(
  "clean-up gives back the room, in a workspace of %s release, and studies still replay",
  async (release) => {
    const workspace = newFolder();
    const file = join(workspace, "workspace.sqlite");
    await openLab(undefined, workspace).engine.close();
    if (release !== "this") new Database(file).exec("PRAGMA auto_vacuum = NONE; VACUUM").close();
    await using lab = openLab(scriptedModel(), workspace);
    const ran = await lab.run(ASKING);
    const store = lab.engine.workspace;
    for (let key = 0; key < 30; key++) store.models.cache.add(String(key), "x".repeat(MEGABYTE / 10));
    store.inputs.add("network", {
      description: { id: "ties", title: "Ties" } as never,
      content: Buffer.alloc(2 * MEGABYTE),
    });
    const [inUse, notOurs] = [join(store.scratchFolder(), "upload"), join(workspace, "runs", "notes.txt")];
    const [orphan, abandoned] = [store.runPath("gone"), join(workspace, "scratch", "dead", "upload")];
    mkdirSync(join(abandoned, ".."));
    for (const path of [inUse, notOurs, orphan, abandoned]) writeFileSync(path, "12345");

    const before = await lab.api("storage", {});
    expect(before.studies[0]!.bytes).toBe(
      ran.runs.reduce((sum, { id }) => sum + statSync(store.runPath(id)).size, 0),
    );
    expect([before.parts.cache, before.parts.inputs].map((bytes) => Math.round(bytes / MEGABYTE))).toEqual([
      3, 2,
    ]);
    expect(before.leftovers.map(({ kind, bytes }) => [kind, bytes])).toEqual([
      ["orphan", 5],
      ["scratch", 5],
    ]);

    expect((await lab.api("clearAnswerCache", {})).freedBytes).toBeGreaterThan(3 * MEGABYTE);
    await lab.api("removeInput", { id: "ties" });
    await lab.api("removeLeftovers", {});
    expect(statSync(file).size + statSync(`${file}-wal`).size).toBeLessThan(MEGABYTE / 5);
    expect([inUse, notOurs, orphan, abandoned].map((path) => existsSync(path))).toEqual([
      true,
      true,
      false,
      false,
    ]);
    expect((await lab.api("storage", {})).parts).toMatchObject({
      cache: 0,
      inputs: 0,
      leftovers: 0,
      studies: before.parts.studies,
    });
    expect(digestsOf(await lab.api("replayStudy", { study: ran.study }))).toEqual(digestsOf(ran));
  },
);

test("what an unfinished study needs cannot be cleaned up", async () => {
  vi.stubEnv("POPULACE_MODELS", newFolder());
  await using lab = openLab(scriptedModel({ jitterMilliseconds: 10_000 }));
  const { reference } = catalogue.models[0]!;
  const folder = lab.engine.library.downloads.folderOf(reference);
  mkdirSync(folder);
  writeFileSync(join(folder, "model.gguf"), "12345");
  const study = await lab.api("startStudy", { document: withValues(ASKING, { "mind.model": reference }) });
  await expect(lab.api("clearAnswerCache", {})).rejects.toThrow("is using the cache");
  await lab.api("pauseStudy", { study });
  expect((await lab.api("storage", {})).downloads.models).toMatchObject([
    { bytes: 5, neededBy: ASKING.title },
  ]);
  await expect(lab.api("removeModel", { reference })).rejects.toThrow("needs it");
  await lab.api("cancelStudy", { study });
  await lab.api("removeModel", { reference });
  expect((await lab.api("storage", {})).downloads).toMatchObject({ bytes: 0, models: [] });
});

test("a night's sleep spends none of a study's budget of time", async () => {
  await using lab = openLab(scriptedModel({ jitterMilliseconds: 30 }));
  const document = withValues(ASKING, { "budget.minutes": 5 });
  const study = lab.engine.workspace.addStudy(document, planRuns(document));
  await lab.api("resumeStudy", { study, jobs: 1 });
  await vi.waitUntil(async () => (await lab.api("status", { study })).share > 0, WAITING);
  const now = performance.now.bind(performance);
  const woken = vi.spyOn(performance, "now").mockImplementation(() => now() + 8 * HOUR_MILLISECONDS);
  onTestFinished(() => woken.mockRestore());
  expect((await lab.api("awaitStudy", { study })).status).toBe("done");
  const { workspace } = lab.engine;
  const seconds = [
    workspace.study(study).spent.seconds,
    ...workspace.runs(study).map(({ result }) => result!.seconds!),
  ];
  expect(Math.max(...seconds)).toBeLessThan(60);
});

test.skipIf(process.platform === "win32")(
  "the command line and the app share a workspace, and a stopped process keeps its study",
  async () => {
    await using lab = openLab(scriptedModel());
    const run = ["run", "polarization", "--agents", "200", "--replicates", "2", "--jobs", "1", "--json"];
    const other = spawn(process.execPath, [CLI, ...run, "--workspace", lab.workspace], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    onTestFinished(() => void other.kill("SIGKILL"));
    const ended = Promise.all([text(other.stdout), once(other, "exit")]);
    const isRunning = async () => (await lab.api("studies", {})).find(({ status }) => status === "running");
    const { id: study } = await vi.waitUntil(isRunning, WAITING);

    other.kill("SIGSTOP");
    expect((await lab.api("status", { study })).status).toBe("running");
    for (const call of ["resumeStudy", "deleteStudy"] as const)
      await expect(lab.api(call, { study })).rejects.toThrow("another Populace process");
    other.kill("SIGCONT");

    const own = lab.run(await lab.api("designOf", { study }), 1);
    while (other.exitCode === null) {
      expect((await lab.run(ASKING)).status).toBe("done");
      await lab.api("clearAnswerCache", {});
      await lab.api("removeLeftovers", {});
      expect((await lab.api("status", { study })).damaged).toEqual([]);
    }
    const [printed] = await ended;
    expect([other.exitCode, digestsOf(JSON.parse(printed))]).toEqual([0, digestsOf(await own)]);
    expect(await lab.engine.workspace.examineThoroughly(study)).toEqual([]);
    const file = new Database(join(lab.workspace, "workspace.sqlite"));
    expect(file.pragma("integrity_check", { simple: true })).toBe("ok");
    file.close();
  },
);
