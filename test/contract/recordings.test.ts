import { statSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { readRecordings, recordingPath } from "../../engine/bundle/recordings.ts";
import { digestsOf, openLab } from "../support/lab.ts";

const MOST_BYTES = 2_000_000;

// The bundles were stored by an earlier build, so these also guard stored formats, prompts and digests.
test.each(readRecordings())("the recording $id names its model, and replays with none", async (recording) => {
  expect(statSync(recordingPath(recording)).size).toBeLessThan(MOST_BYTES);
  await using lab = openLab();
  const { study, title } = await lab.api("openRecording", { recording: recording.id });
  expect(title).toBe(recording.title);

  const recorded = await lab.api("awaitStudy", { study });
  for (const { decisions } of recorded.runs)
    expect([decisions.rules, decisions.model > 0]).toEqual([0, true]);
  const asked = { run: recorded.runs[0]!.id, agent: 0 };
  expect((await lab.api("agent", asked)).model?.name).toContain(recording.model);
  expect(await lab.api("transcript", asked)).toMatchObject(
    recording.questions.map((question) => ({
      question,
      modelName: expect.stringContaining(recording.model),
    })),
  );

  const exchanges = await lab.api("latestExchanges", { study, limit: 50 });
  expect(exchanges).toHaveLength(recording.arms.length * recording.interviewed * recording.questions.length);
  expect((await lab.api("designOf", { study })).guide).toEqual(recording.values.guide);

  const replayed = await lab.api("replayStudy", { study });
  expect(new Set(replayed.runs.map(({ status }) => status))).toEqual(new Set(["done"]));
  expect(digestsOf(replayed)).toEqual(digestsOf(recorded));
  expect(await lab.api("openRecording", { recording: recording.id })).toMatchObject({ study, isNew: false });
});

test("a recording is named by its id, and never by a path", async () => {
  await using lab = openLab();
  await expect(lab.api("openRecording", { recording: "index" })).rejects.toThrow("The recordings are");
});

test("opening a bundle again puts back a damaged run", async () => {
  await using lab = openLab();
  const opening = { recording: "committee" };
  const { study } = await lab.api("openRecording", opening);
  const sound = await lab.api("awaitStudy", { study });
  truncateSync(lab.engine.workspace.runPath(sound.runs[1]!.id), 9000);
  expect((await lab.api("status", { study })).damaged).toHaveLength(1);

  expect(await lab.api("openRecording", opening)).toMatchObject({ isNew: false, restoredRuns: 1 });
  expect((await lab.api("status", { study })).damaged).toEqual([]);
  expect(digestsOf(await lab.api("replayStudy", { study }))).toEqual(digestsOf(sound));
});
