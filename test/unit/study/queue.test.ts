import { expect, test, vi } from "vitest";
import { PopulaceError } from "../../../engine/errors.ts";
import { digestsOf, openLab, smokeOf } from "../../support/lab.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";

const study = smokeOf("polarization", {
  ...SCRIPTED_MIND,
  replicates: 2,
  durationDays: 2,
  "mind.useCache": false,
});
const slowModel = (sha256?: string) => scriptedModel({ jitterMilliseconds: 30, sha256 });

async function startAndWait(lab: ReturnType<typeof openLab>, share: number): Promise<string> {
  const id = await lab.api("startStudy", { document: study });
  await vi.waitUntil(async () => (await lab.api("status", { study: id })).share > share, {
    timeout: 60_000,
    interval: 5,
  });
  return id;
}

test("a paused study asks nothing more, and resumes to the digests of an unbroken one", async () => {
  await using unbroken = openLab(scriptedModel());
  const expected = await unbroken.run(study);

  const model = slowModel();
  await using lab = openLab(model);
  const id = await startAndWait(lab, 0.2);
  await lab.api("pauseStudy", { study: id });
  const asked = model.requests.length;
  expect(await lab.api("awaitStudy", { study: id })).toMatchObject({ status: "paused", cause: null });
  expect(model.requests).toHaveLength(asked);

  await lab.api("resumeStudy", { study: id });
  const resumed = await lab.api("awaitStudy", { study: id });
  expect(digestsOf(resumed)).toEqual(digestsOf(expected));
  expect(resumed.runs.map(({ decisions }) => decisions)).toEqual(
    expected.runs.map(({ decisions }) => decisions),
  );
});

test("a cancelled study keeps its finished runs, and cannot be resumed", async () => {
  await using lab = openLab(slowModel());
  const id = await startAndWait(lab, 0.4);
  await lab.api("cancelStudy", { study: id });
  const { runs, effects } = await lab.api("awaitStudy", { study: id });
  expect([runs[0]!.status, runs[1]!.status, runs[5]!.status]).toEqual(["done", "done", "cancelled"]);
  expect(effects[0]).toMatchObject({ replicates: 1, low: null });
  await expect(lab.api("resumeStudy", { study: id })).rejects.toThrow("was cancelled");
  await lab.api("deleteStudy", { study: id });
  expect(await lab.api("studies", {})).toEqual([]);
});

test("model studies wait their turn and can be paused in the queue, while rules go ahead", async () => {
  await using lab = openLab(scriptedModel({ jitterMilliseconds: 500 }));
  const first = await lab.api("startStudy", { document: study });
  const second = await lab.api("startStudy", { document: study });
  expect((await lab.run(smokeOf("polarization"))).status).toBe("done");
  expect((await lab.api("status", { study: second })).status).toBe("queued");
  await lab.api("pauseStudy", { study: second });
  expect((await lab.api("status", { study: second })).status).toBe("paused");
  expect((await lab.api("status", { study: first })).status).toBe("running");
});

test("a second process sees a study running and cannot take it, and later finds it interrupted", async () => {
  const first = openLab(slowModel("one"));
  const id = await startAndWait(first, 0.02);
  await using second = openLab(slowModel("another"), first.workspace);
  expect((await second.api("status", { study: id })).status).toBe("running");
  await expect(second.api("resumeStudy", { study: id })).rejects.toThrow("another Populace process");
  await expect(second.api("deleteStudy", { study: id })).rejects.toThrow("another Populace process");

  await first.engine.close();
  expect((await second.api("status", { study: id })).status).toBe("interrupted");
  await second.api("resumeStudy", { study: id });
  expect((await second.api("awaitStudy", { study: id })).cause?.code).toBe("model-changed");
});

test("too many failed answers pause the study with the cause, and never turn into rules", async () => {
  await using lab = openLab(scriptedModel({ weigh: ({ labels }) => labels.map(() => 0.001) }));
  const { status, cause, runs } = await lab.run(study);
  expect(status).toBe("paused");
  expect(cause).toMatchObject({
    code: "too-many-failures",
    message: expect.stringContaining("only 1.1% on the allowed answers"),
  });
  expect(runs[0]!.decisions).toMatchObject({ rules: 0, model: 0, failed: 6 });
});

test("a few failed answers are counted per arm, and replay as failures", async () => {
  await using lab = openLab(
    scriptedModel({ write: ({ prompt }) => (prompt.ending.includes("enthusiast") ? " " : "Fine.") }),
  );
  const ended = await lab.run(study);
  const { arms } = await lab.api("results", { study: ended.study });
  expect(arms.map(({ decisions }) => decisions.failed)).toEqual([12, 0, 0]);
  expect(digestsOf(await lab.api("replayStudy", { study: ended.study }))).toEqual(digestsOf(ended));
});

test("an agent cannot be interviewed before the run's first step is on record", async () => {
  await using lab = openLab(scriptedModel({ weigh: ({ labels }) => labels.map(() => 0) }));
  const { runs } = await lab.run(study);
  const asked = { run: runs[0]!.id, agent: 0, question: "Well?", model: "scripted" };
  await expect(lab.api("interview", asked)).rejects.toThrow("still on its first step");
});

test("a model that breaks pauses the study, which goes on once it is mended", async () => {
  let isBroken = true;
  const write = () => {
    if (isBroken) throw new PopulaceError("model-gone", "The device was lost.");
    return "Fine.";
  };
  await using lab = openLab(scriptedModel({ write }));
  const { study: id, cause } = await lab.run(study);
  expect(cause?.message).toBe("The device was lost.");
  isBroken = false;
  await lab.api("resumeStudy", { study: id });
  expect(await lab.api("awaitStudy", { study: id })).toMatchObject({ status: "done", cause: null });
});

test("a repeated study comes wholly from the cache, with the same digests and a full ledger", async () => {
  await using lab = openLab(scriptedModel());
  const cached = smokeOf("polarization", SCRIPTED_MIND);
  const first = await lab.run(cached);
  const second = await lab.run(cached);
  expect(second.runs.map(({ decisions }) => decisions.model)).toEqual([0, 0, 0]);
  expect(digestsOf(second)).toEqual(digestsOf(first));
  expect(digestsOf(await lab.api("replayStudy", { study: second.study }))).toEqual(digestsOf(first));
});
