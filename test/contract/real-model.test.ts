import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Mind } from "../../engine/kernel/question.ts";
import { rulesMind } from "../../engine/minds/rules-mind.ts";
import { runUnrecorded } from "../../engine/study/stage.ts";
import { templateIds } from "../../engine/study/study-file.ts";
import { populace } from "../support/cli.ts";
import { newFolder, readCsv } from "../support/files.ts";
import { digestsOf, smokeOf, stageOf } from "../support/lab.ts";

/** The arm that asks the most kinds of question under rules, or the last of several. The others only repeat its prompts. */
async function richestArm(template: string): Promise<string> {
  const study = smokeOf(template);
  let richest = { arm: "", kinds: 0 };
  for (const { id } of study.arms) {
    const asked = new Set<string>();
    const watcher: Mind = {
      answer(batch, counts) {
        asked.add(batch.question.id);
        return rulesMind.answer(batch, counts);
      },
    };
    await runUnrecorded(stageOf(study, id).simulate(watcher));
    if (asked.size >= richest.kinds) richest = { arm: id, kinds: asked.size };
  }
  return richest.arm;
}

test.runIf(process.env.TEST_MODEL).each(templateIds())(
  "%s on a real model replays to its digests with the model file removed",
  async (id) => {
    const workspace = newFolder();
    const model = join(newFolder(), "model.gguf");
    symlinkSync(process.env.TEST_MODEL!, model);
    // One order of the options takes a third of the time. The desktop tests ask in every order.
    const ran = populace(
      workspace,
      "run",
      id,
      "--smoke",
      "--arm",
      await richestArm(id),
      "--model",
      model,
      "--set",
      "mind.drawOneOrder=true",
    );
    expect(ran.status).toBe(0);
    for (const { decisions } of ran.json.runs)
      expect([decisions.rules, decisions.model + decisions.cache > 3]).toEqual([0, true]);
    // An interview has one prompt in every study, and the party's agents have the most to put in it.
    if (id === "party")
      expect(populace(workspace, "interview", ran.json.runs[0].id, "0", "How are you?").json.answer).toMatch(
        /\w+ \w+/,
      );

    rmSync(model);
    const replayed = populace(workspace, "replay", ran.json.study);
    expect(replayed.status).toBe(0);
    expect(digestsOf(replayed.json)).toEqual(digestsOf(ran.json));
    const out = newFolder();
    populace(workspace, "export", ran.json.study, "--out", out);
    expect(readCsv(out, "runs.csv")[0]!.model_sha256).toMatch(/^[0-9a-f]{64}$/);
  },
  420_000,
);
