import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Output } from "../../engine/api/api.ts";
import { composeStudy, type StudyFlags } from "../../engine/hosts/cli/compose.ts";
import type { Mind } from "../../engine/kernel/question.ts";
import type { LoadedModel } from "../../engine/minds/language-model.ts";
import { loadLlamaModel } from "../../engine/minds/llama/load.ts";
import { hashGguf } from "../../engine/minds/models/gguf-file.ts";
import { rulesMind } from "../../engine/minds/rules-mind.ts";
import type { Study } from "../../engine/study/design/schema.ts";
import { runUnrecorded } from "../../engine/study/run/stage.ts";
import { templateIds } from "../../engine/study/design/study-file.ts";
import { populace } from "../support/cli.ts";
import { newFolder, readCsv } from "../support/files.ts";
import { digestsOf, openLab, smokeOf, stageOf } from "../support/lab.ts";

/** A smoke study puts the same questions to several agents, and each costs the model about a second. */
const SMALLER: Record<string, Record<string, number>> = {
  "daily-life": { durationDays: 0.45 },
  deliberation: { "population.agents": 4, "systems.meeting.roles.member.seats": 1 },
  dictator: { "population.agents": 4 },
  inflammatory: { durationDays: 0.09 },
  polarization: { "population.agents": 2 },
  poll: { "population.agents": 2 },
  "trust-game": { "population.agents": 2 },
  ubi: { "population.agents": 2 },
  ultimatum: { "population.agents": 2 },
  water: { "population.agents": 5, durationDays: 6 },
};

async function kindsAskedUnderRules(study: Study, arm: string): Promise<Set<string>> {
  const asked = new Set<string>();
  const watcher: Mind = {
    answer(batch, counts) {
      asked.add(batch.question.id);
      return rulesMind.answer(batch, counts);
    },
  };
  await runUnrecorded(stageOf(study, arm).simulate(watcher));
  return asked;
}

/** The arm that asks the most kinds of question under rules, or the last of several. The others only repeat its prompts. */
async function richestArm(template: string) {
  const study = smokeOf(template);
  let richest = { arm: "", kinds: new Set<string>() };
  for (const { id } of study.arms) {
    const kinds = await kindsAskedUnderRules(study, id);
    if (kinds.size >= richest.kinds.size) richest = { arm: id, kinds };
  }
  return richest;
}

/** One order of the options takes a third of the time. The desktop tests ask in every order. */
const ONE_ORDER = "mind.drawOneOrder";
/** An interview has one prompt in every study, and this template's agents have the most to put in it. */
const BY_COMMAND_LINE = "party";
const TIMEOUT_MILLISECONDS = 420_000;

const path = process.env.TEST_MODEL!;

function expectAnswersByTheModel({ runs }: Output<"awaitStudy">): void {
  for (const { decisions } of runs)
    expect([decisions.rules, decisions.model + decisions.cache > 3]).toEqual([0, true]);
}

const expectModelHash = (exported: string) =>
  expect(readCsv(exported, "runs.csv")[0]!.model_sha256).toMatch(/^[0-9a-f]{64}$/);

describe.runIf(path)("on a real model", () => {
  // Starting the engine and loading the model take about as long as a smoke study, so these share both.
  let model: LoadedModel;
  beforeAll(async () => {
    model = await loadLlamaModel({
      path,
      name: "test",
      sha256: await hashGguf(path),
      contextTokens: Math.max(...templateIds().map((id) => smokeOf(id).mind.contextTokens)),
      scratchFolder: newFolder(),
    });
  });
  afterAll(() => model.dispose());

  test.each(templateIds().filter((id) => id !== BY_COMMAND_LINE))(
    "%s replays to its digests with no model",
    async (id) => {
      const { arm, kinds } = await richestArm(id);
      const smaller = SMALLER[id] ?? {};
      expect(await kindsAskedUnderRules(smokeOf(id, smaller), arm)).toEqual(kinds);

      const [workspace, folder] = [newFolder(), newFolder()];
      const flags: StudyFlags = {
        smoke: true,
        arm: [arm],
        model: "lent",
        set: [[ONE_ORDER, true], ...Object.entries(smaller)],
      };
      let ran;
      {
        await using lab = openLab({ ...model, dispose: async () => undefined }, workspace);
        ran = await lab.run(composeStudy(id, flags, lab.engine.catalogue));
      }
      expect([ran.cause, ran.status]).toEqual([null, "done"]);
      expectAnswersByTheModel(ran);

      await using withoutModel = openLab(undefined, workspace);
      const replayed = await withoutModel.api("replayStudy", { study: ran.study });
      expect(replayed.runs.map(({ status }) => status)).toEqual(["done"]);
      expect(digestsOf(replayed)).toEqual(digestsOf(ran));
      await withoutModel.api("exportStudy", { study: ran.study, folder });
      expectModelHash(folder);
    },
    TIMEOUT_MILLISECONDS,
  );

  test(
    `${BY_COMMAND_LINE} runs from the command line, gives an interview and replays with the model file removed`,
    async () => {
      const [workspace, link, out] = [newFolder(), join(newFolder(), "model.gguf"), newFolder()];
      symlinkSync(path, link);
      const { arm } = await richestArm(BY_COMMAND_LINE);
      const flags = ["--smoke", "--arm", arm, "--model", link, "--set", `${ONE_ORDER}=true`];
      const ran = populace(workspace, "run", BY_COMMAND_LINE, ...flags);
      expect(ran.status).toBe(0);
      expectAnswersByTheModel(ran.json);
      expect(populace(workspace, "interview", ran.json.runs[0].id, "0", "How are you?").json.answer).toMatch(
        /\w+ \w+/,
      );

      rmSync(link);
      const replayed = populace(workspace, "replay", ran.json.study);
      expect(replayed.status).toBe(0);
      expect(digestsOf(replayed.json)).toEqual(digestsOf(ran.json));
      populace(workspace, "export", ran.json.study, "--out", out);
      expectModelHash(out);
    },
    TIMEOUT_MILLISECONDS,
  );
});
