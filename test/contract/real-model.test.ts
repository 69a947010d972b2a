import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { templateIds } from "../../engine/study/study-file.ts";
import { populace } from "../support/cli.ts";
import { newFolder, readCsv } from "../support/files.ts";
import { digestsOf } from "../support/lab.ts";

test.runIf(process.env.TEST_MODEL).each(templateIds())(
  "%s on a real model replays to its digests with the model file removed",
  (id) => {
    const workspace = newFolder();
    const model = join(newFolder(), "model.gguf");
    symlinkSync(process.env.TEST_MODEL!, model);
    // One order of the options takes a third of the time. The desktop tests ask in every order.
    const ran = populace(
      workspace,
      "run",
      id,
      "--smoke",
      "--model",
      model,
      "--set",
      "mind.drawOneOrder=true",
    );
    expect(ran.status).toBe(0);
    for (const { decisions } of ran.json.runs)
      expect([decisions.rules, decisions.model + decisions.cache > 3]).toEqual([0, true]);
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
