import { existsSync, readFileSync } from "node:fs";
import { Job } from "bullmq";
import { describe, expect, test, vi } from "vitest";
import { Board } from "../../engine/cluster/board.ts";
import { HOUR } from "../../engine/kernel/calendar.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import { RunThread } from "../../engine/study/queue/run-thread.ts";
import { readTemplate } from "../../engine/study/design/study-file.ts";
import { SHARED_FROM_AGENTS } from "../../engine/systems/crowd/crowd.ts";
import { joinWorker, REDIS, startRedis, startWorker } from "../support/cluster.ts";
import { smallCrowd } from "../support/crowds.ts";
import { newFile } from "../support/files.ts";
import { digestsOf, openLab, smokeOf } from "../support/lab.ts";

type Lab = ReturnType<typeof openLab>;

const SMALL = smokeOf("polarization", { replicates: 3 });
/** A run takes a few tenths of a second, so that something can happen in the middle of one. */
const SLOWER = withValues(readTemplate("polarization"), { replicates: 2, "population.agents": 1000 });

const eventually = <Result>(check: () => Result | Promise<Result>) =>
  vi.waitFor(check, { timeout: 60_000, interval: 10 });
const finishedIn = (lines: string[]) => lines.filter((line) => line.startsWith("Finished")).length;

async function runOn(lab: Lab, queue: string, document: unknown) {
  return lab.api("awaitStudy", { study: await lab.api("startStudy", { document, queue }) });
}

let slowerHere: Promise<(string | null)[]> | undefined;
const digestsOfSlower = (lab: Lab) => (slowerHere ??= lab.run(SLOWER).then(digestsOf));

describe.runIf(REDIS)("runs under rules", () => {
  test("give the digests of one machine over two workers, which are sent an imported network, and leave nothing in Redis", async () => {
    await using redis = await startRedis();
    await using lab = openLab();
    const ring = Array.from({ length: 30 }, (_, node) => `${node},${(node + 1) % 30}`).join("\n");
    const { id } = await lab.api("importNetwork", {
      title: "Ring",
      file: newFile("ring.csv", `source,target\n${ring}`),
    });
    const document = withValues(SMALL, {
      "network.shape": "imported",
      "network.source": id,
      "population.agents": 30,
    });
    const here = await lab.run(document);

    await using first = await joinWorker(redis.url);
    await using second = await joinWorker(redis.url);
    const spread = await runOn(lab, redis.url, document);
    expect(spread.status).toBe("done");
    expect(digestsOf(spread)).toEqual(digestsOf(here));
    expect(spread.effects).toEqual(here.effects);
    expect([first, second].map(({ lines }) => finishedIn(lines) > 0)).toEqual([true, true]);

    const replayed = await lab.api("replayStudy", { study: spread.study });
    expect(replayed.runs.map(({ status }) => status)).toEqual(spread.runs.map(() => "done"));
    expect(await redis.inspect((client) => client.keys("populace:study:*"))).toEqual([
      `populace:study:${spread.study}:closed`,
    ]);
  });

  test("of a crowd that takes all cores go through a worker one at a time", async () => {
    await using redis = await startRedis();
    await using lab = openLab();
    await using worker = await joinWorker(redis.url, undefined, { jobs: 2 });
    using deferring = vi.spyOn(Job.prototype, "moveToDelayed");
    const crowd = smallCrowd({ "population.agents": SHARED_FROM_AGENTS, replicates: 2, durationDays: 1 });
    expect((await runOn(lab, redis.url, crowd)).status).toBe("done");
    expect(deferring).toHaveBeenCalled();
    await eventually(() => expect(finishedIn(worker.lines)).toBe(2));
  });

  test("of a branch are sent their parent", async () => {
    await using redis = await startRedis();
    await using lab = openLab();
    await using worker = await joinWorker(redis.url);
    const parent = await lab.run(SMALL);
    const branch = withValues(await lab.api("branchOf", { run: parent.runs[0]!.id, time: HOUR }), {
      replicates: 1,
    });
    const spread = await runOn(lab, redis.url, branch);
    expect(digestsOf(spread)).toEqual(digestsOf(await lab.run(branch)));
    await eventually(() => expect(finishedIn(worker.lines)).toBe(spread.runs.length));
  });

  test("are taken over from a worker that is killed in the middle of one", async () => {
    await using redis = await startRedis();
    await using lab = openLab();
    await using doomed = await startWorker(redis.url, "doomed");
    const study = await lab.api("startStudy", { document: SLOWER, queue: redis.url });
    await eventually(async () =>
      expect(await redis.inspect((client) => new Board(client, study).progress())).not.toHaveLength(0),
    );
    await doomed.stop("SIGKILL");

    await using heir = await joinWorker(redis.url);
    expect(digestsOf(await lab.api("awaitStudy", { study }))).toEqual(await digestsOfSlower(lab));
    expect(heir.lines.filter((line) => line.startsWith("Taking over"))).toHaveLength(1);
  });

  test.each([true, false])("outlast a crash of Redis (which keeps its data: %s)", async (keepsItsData) => {
    await using redis = await startRedis({ keepsItsData });
    await using lab = openLab();
    await using first = await joinWorker(redis.url);
    await using _second = await joinWorker(redis.url);
    const study = await lab.api("startStudy", { document: SLOWER, queue: redis.url });
    await eventually(() => expect(finishedIn(first.lines)).toBeGreaterThan(0));
    await redis.crashAndRestart();
    expect((await lab.api("status", { study })).status).toBe("running");
    expect(digestsOf(await lab.api("awaitStudy", { study }))).toEqual(await digestsOfSlower(lab));
  });

  test.each([undefined, null])(
    "go on while the app is closed, and are collected, not made again, on resuming with the queue %s. A second delivery does not count",
    async (queue) => {
      await using redis = await startRedis();
      const before = openLab();
      const here = await before.run(SMALL);
      const study = await before.api("startStudy", { document: SMALL, queue: redis.url });
      await eventually(async () =>
        expect((await before.api("status", { study })).notes).toEqual(["Waiting for a worker to join."]),
      );
      await before.engine.close();
      {
        await using worker = await joinWorker(redis.url);
        await eventually(() => expect(finishedIn(worker.lines)).toBe(here.runs.length));
      }

      await using after = openLab(undefined, before.workspace);
      const { workspace } = after.engine;
      const [first, other] = [workspace.runs(study)[0]!, workspace.runs(here.study)[1]!];
      const counts = await redis.inspect((client) =>
        new Board(client, study).deliver(first.id, other.result!, workspace.runPath(other.id)),
      );
      expect(counts).toBe(false);
      expect((await after.api("status", { study })).status).toBe("interrupted");
      const made = vi.spyOn(RunThread, "take");
      await after.api("resumeStudy", { study, queue });
      expect(digestsOf(await after.api("awaitStudy", { study }))).toEqual(digestsOf(here));
      expect(made).not.toHaveBeenCalled();
      made.mockRestore();
    },
  );

  test("pause with a worker's failure, and one resume gets past all such failures", async () => {
    await using redis = await startRedis();
    await using lab = openLab();
    const study = await lab.api("startStudy", { document: SMALL, queue: redis.url });
    await eventually(async () => expect((await lab.api("status", { study })).notes).toHaveLength(1));
    const failAll = () =>
      redis.inspect(async (client) => {
        for (const { id } of lab.engine.workspace.runs(study))
          await new Board(client, study).fail(id, { code: "disk", message: "Full.", badInput: false });
      });
    await failAll();
    expect((await lab.api("awaitStudy", { study })).cause?.message).toBe("Full.");
    await failAll();
    await using _worker = await joinWorker(redis.url);
    await lab.api("resumeStudy", { study });
    expect((await lab.api("awaitStudy", { study })).status).toBe("done");
  });

  test("are not taken from a worker that sends another run's file, or no run file", async () => {
    await using redis = await startRedis();
    await using lab = openLab();
    const { workspace } = lab.engine;
    const other = workspace.runs((await lab.run(SMALL)).study).at(-1)!;
    const study = await lab.api("startStudy", { document: SMALL, queue: redis.url });
    const { id } = workspace.runs(study)[0]!;
    const files = {
      "is that of another run": workspace.runPath(other.id),
      "is not a Populace run file": newFile("run", "hello"),
    };
    for (const [problem, path] of Object.entries(files)) {
      await lab.api("resumeStudy", { study });
      await redis.inspect((client) => new Board(client, study).deliver(id, other.result!, path));
      expect((await lab.api("awaitStudy", { study })).cause?.message).toContain(problem);
      expect(existsSync(workspace.runPath(id))).toBe(false);
    }
  });

  test("are refused to a worker of another version, with the reason on both sides, and can go on here", async () => {
    await using redis = await startRedis({ password: "hunter2/secret" });
    await using lab = openLab();
    await using old = await joinWorker(redis.url, undefined, { name: "attic", release: "0.0.1+00000000" });
    const { study, status, cause } = await runOn(lab, redis.url, SMALL);
    expect(status).toBe("paused");
    expect(cause).toMatchObject({
      code: "workers-refused",
      message: expect.stringMatching(/attic.*runs Populace 0\.0\.1/),
    });
    expect(old.lines).toEqual([expect.stringContaining("Install the same version")]);

    expect((await lab.api("status", { study })).queue).toBe(redis.address);
    for (const file of ["workspace.sqlite", "workspace.sqlite-wal"])
      expect(readFileSync(`${lab.workspace}/${file}`).includes("hunter2")).toBe(false);
    await lab.api("resumeStudy", { study, queue: null });
    expect((await lab.api("awaitStudy", { study })).status).toBe("done");
  });

  test("are dropped by workers when the study is paused, and stay here where they pause by design", async () => {
    await using redis = await startRedis();
    await using lab = openLab();
    const study = await lab.api("startStudy", { document: SMALL, queue: redis.url });
    const waiting = () =>
      redis.inspect(async (client) => (await client.keys(`populace:runs-*:${study}-*`)).length);
    await eventually(async () => expect(await waiting()).toBeGreaterThan(0));
    await lab.api("pauseStudy", { study });
    await using worker = await joinWorker(redis.url);
    await eventually(async () => expect(await waiting()).toBe(0));

    const pausing = await runOn(lab, redis.url, withValues(SMALL, { pauseAtHour: 1 }));
    expect(pausing.runs.every(({ share, status }) => share > 0 && status === "paused")).toBe(true);
    expect(worker.lines).toEqual([]);
  });
});
