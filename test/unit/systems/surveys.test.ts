import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { HOUR } from "../../../engine/kernel/calendar.ts";
import { userMessage } from "../../../engine/minds/language-model.ts";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { checkStudy, parseStudy } from "../../../engine/study/design/check.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { rehearse } from "../../../engine/study/planning/rehearsal.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { answered } from "../../../engine/systems/survey/events.ts";
import type { Parameters } from "../../../engine/systems/survey/system.ts";
import { live } from "../../support/city-life.ts";
import { newFolder, readCsv } from "../../support/files.ts";
import { historyOf, openLab, smokeOf, stageOf } from "../../support/lab.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";

const POLL = readTemplate("poll");
const QUESTIONNAIRE = (POLL.systems.survey as Parameters).questionnaires[0]!;
const ITEMS = "systems.survey.questionnaires.opinions.items";
const wave = (atHour: number, more = {}) => ({
  id: "wave",
  action: "survey.wave",
  atHour,
  settings: { questionnaire: "opinions" },
  ...more,
});
const parse = (text: string) =>
  Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true }).data;

function surveyed(template: string, entry: object, values: Record<string, unknown> = {}) {
  const study = smokeOf(template, values);
  return parseStudy(
    withValues(study, {
      "systems.survey.questionnaires": [QUESTIONNAIRE],
      timeline: [...study.timeline, entry],
    }),
  );
}

test.each(["party", "polarization"])(
  "a survey leaves the later events of %s unchanged, under rules and with a model",
  async (template) => {
    const values = { durationDays: 1, "population.agents": 6 };
    for (const usesModel of [false, true]) {
      const record = async (study: typeof POLL) => {
        const stage = stageOf(study, study.arms[0]!.id);
        const { events, states, metrics } = await historyOf(
          usesModel ? rehearse(stage, scriptedModel()) : stage.simulate(rulesMind),
        );
        const others = <Row extends [number, string, ...unknown[]]>(rows: Row[]) =>
          rows.filter(([, id]) => !id.startsWith("survey."));
        return {
          answers: events.length - others(events).length,
          rest: [others(events), states, others(metrics)],
        };
      };
      const [plain, asked] = [
        await record(smokeOf(template, values)),
        await record(surveyed(template, wave(8, { everyHours: 3.1 }), values)),
      ];
      expect([plain.answers, asked.answers]).toEqual([0, 6 * 10 * 6]);
      expect(asked.rest).toEqual(plain.rest);
    }
  },
);

describe("under rules", () => {
  test("answers follow the stated weights, and become outcomes", async () => {
    const weights = {
      "spending.weights": [6, 3, 1],
      "news.weights": [1, 0, 0.25],
      "satisfaction.weights": [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3],
    };
    const values = Object.fromEntries(
      Object.entries(weights).map(([path, value]) => [`${ITEMS}.${path}`, value]),
    );
    const life = await live(stageOf(smokeOf("poll", { ...values, "population.agents": 3000 })));
    const shares = ["spending/1", "spending/3", "news.1/1", "news.2/1", "news.3/1", "trust/1"].map((part) =>
      life.last(`survey.share:midday/${part}`),
    );
    for (const [index, expected] of [0.6, 0.1, 1, 0, 0.25, 0.5].entries())
      expect(Math.abs(shares[index]! - expected)).toBeLessThan(0.03);
    expect(life.last("survey.mean:midday/satisfaction")).toBeCloseTo(7.5, 0);
  });

  test("a rating can follow a state, as it stands after that moment's turn", async () => {
    const study = withValues(surveyed("polarization", wave(16), { "population.agents": 200 }), {
      [`${ITEMS}.satisfaction.follows`]: "opinion.attitude",
    });
    const life = await live(stageOf(study));
    const ratings = life.of(answered).filter(({ key }) => key === "satisfaction");
    const viewOf = (agent: number) => life.states.findLast(([, , own]) => own === agent)![3];
    expect(ratings.filter(({ agent, code }) => Math.abs(code! - viewOf(agent)) >= 1)).toEqual([]);
  });

  test("wording arms get a warning and no effect, but another number of answers is a difference", () => {
    expect(checkStudy(POLL).warnings.join()).toContain("differ only in what a model would read");
    const overrides = { [`${ITEMS}.spending.options`]: ["Too little", "Too much"] };
    expect(checkStudy(withValues(POLL, { "arms.1.overrides": overrides })).warnings).toEqual([]);
  });
});

test.each([
  [`${ITEMS}.spending.options`, ["Only"], "spending.options must have at least two lines"],
  [`${ITEMS}.spending.options`, ["A", "A"], "has “A” twice"],
  [`${ITEMS}.spending.weights`, [1, 2], "have 3 numbers"],
  [`${ITEMS}.news.weights`, [2, 0, 0], "must be chances from 0 to 1"],
  [`${ITEMS}.satisfaction.max`, 100, "must be from 1 to 20"],
  [`${ITEMS}.satisfaction.follows`, "city.hunger", "a state of a system that is on"],
  [`${ITEMS}.trust.id`, "spending", "repeats the id “spending”"],
  ["timeline.midday.settings.questionnaire", "other", "the id of a questionnaire: opinions"],
])("a questionnaire with %s = %j is refused", (path, value, message) => {
  expect(() => parseStudy(withValues(POLL, { [path]: value }))).toThrow(message);
});

test("an outcome that no wave measures gets a warning", () => {
  expect(
    checkStudy(withValues(POLL, { "outcomes.0.metric": "survey.share:midday/spending/9" })).warnings.join(),
  ).toContain("will be empty");
});

test.each([null, "scripted"])(
  "a survey at once gives the answers of a wave at that moment, and changes no file (model: %s)",
  async (reference) => {
    const model = scriptedModel();
    await using lab = openLab(model);
    const who = { where: [{ subject: "age", is: "atLeast", value: "50" }] };
    const values = {
      "population.agents": 8,
      durationDays: 0.8,
      "mind.useCache": false,
      "mind.memories": 6,
      arms: null,
      ...(reference && SCRIPTED_MIND),
    };
    const { study, runs } = await lab.run(surveyed("party", wave(14, { who }), values));
    const prompts = () =>
      model.requests
        .splice(0)
        .map(({ prompt }) => userMessage(prompt))
        .filter((text) => text.includes("A survey asks"))
        .sort();
    const [ofWave, before] = [prompts(), readFileSync(lab.engine.workspace.runPath(runs[0]!.id))];

    const round = await lab.api("startSurvey", {
      run: runs[0]!.id,
      time: 14 * HOUR,
      who,
      questionnaire: QUESTIONNAIRE,
      model: reference,
    });
    expect(await lab.api("awaitRound", { round })).toMatchObject({
      status: "done",
      answers: expect.toSatisfy((count: number) => count >= 20 && count < 80),
    });
    const answers = async (source: string) =>
      parse((await lab.api("fieldworkCsv", { study, source })).text).map(({ agent, item, part, answer }) =>
        [agent, item, part, answer].join(),
      );
    expect((await answers(`round:${round}`)).sort()).toEqual((await answers("wave")).sort());
    expect(prompts()).toEqual(ofWave);
    expect(readFileSync(lab.engine.workspace.runPath(runs[0]!.id)).equals(before)).toBe(true);
  },
);

test("cross-tabulations agree with the exported answers, by trait, band and another answer", async () => {
  await using lab = openLab(scriptedModel());
  const { study, effects } = await lab.run(
    smokeOf("poll", { ...SCRIPTED_MIND, "population.agents": 30, replicates: 2 }),
  );
  expect(effects[0]).toMatchObject({ outcome: "too-little", replicates: 2, low: expect.any(Number) });
  const out = newFolder();
  await lab.api("exportStudy", { study, folder: out });
  const [answers, agents] = [readCsv(out, "answers.csv"), readCsv(out, "agents.csv")];
  expect(
    answers.find(({ arm, item }) => arm === "welfare-forbid" && item === "spending")!.question,
  ).toContain("welfare");
  const answerOf = ({ run, agent }: Record<string, string>, item: string) =>
    answers.find((row) => row.run === run && row.agent === agent && row.item === item)!.answer;
  const tab = (by: string) => lab.api("crossTab", { study, source: "midday", key: "spending", by });
  const count = (keep: (row: Record<string, string>) => boolean) =>
    agents.filter((row) => row.arm === "poor-allow" && answerOf(row, "spending") === "Too much" && keep(row))
      .length;
  const cell = async (by: string, group: string) =>
    (await tab(by)).rows.find((row) => row.arm === "poor-allow" && row.group === group)!.cells[2]!.count;

  expect(await cell("female", "woman")).toBe(count(({ female }) => female === "1"));
  expect(await cell("answer:trust", "No")).toBe(count((row) => answerOf(row, "trust") === "No"));
  const { rows, totals } = await tab("age");
  expect(new Set(rows.map(({ group }) => group)).size).toBe(4);
  expect(await cell("age", rows[0]!.group)).toBe(
    count(({ age }) => Number(age) <= Number(rows[0]!.group.replace("Up to ", ""))),
  );
  expect(totals.map((row) => [row.answers, row.replicates])).toEqual([
    [60, 2],
    [60, 2],
  ]);
});

test("failed answers are counted and left out of shares, and too many stop a round with the cause", async () => {
  let fails = ({ owner }: { owner?: { agent: number } }) => owner!.agent === 0;
  await using lab = openLab(
    scriptedModel({ weigh: (request) => request.labels.map(() => (fails(request) ? 0 : 0.2)) }),
  );
  const { study, runs } = await lab.run(
    smokeOf("poll", { ...SCRIPTED_MIND, "population.agents": 12, "mind.useCache": false }),
  );
  const { totals } = await lab.api("crossTab", { study, source: "midday", key: "trust", by: "" });
  expect([
    totals[0]!.answers,
    totals[0]!.failed,
    totals[0]!.cells[0]!.share! + totals[0]!.cells[1]!.share!,
  ]).toEqual([11, 1, 1]);

  fails = () => true;
  const round = await lab.api("startSurvey", {
    run: runs[0]!.id,
    questionnaire: QUESTIONNAIRE,
    model: "scripted",
  });
  expect(await lab.api("awaitRound", { round })).toMatchObject({
    status: "stopped",
    cause: { code: "too-many-failures" },
  });
  const out = newFolder();
  await lab.api("exportStudy", { study, folder: out });
  expect(readCsv(out, "round-decisions.csv")[0]).toMatchObject({
    round: String(round),
    source: "failed",
    prompt: expect.stringContaining("A survey asks"),
  });
  const nobody = { where: [{ subject: "age", is: "atLeast", value: "500" }] };
  await expect(
    lab.api("startSurvey", { run: runs[0]!.id, who: nobody, questionnaire: QUESTIONNAIRE, model: null }),
  ).rejects.toThrow("No agent is in that group");
});

test("an outcome follows an answer that an arm moves, and arms that ask at other hours are tabulated together", async () => {
  await using lab = openLab();
  const overrides = {
    [`${ITEMS}.spending.options`]: ["Too much", "About right", "Too little"],
    [`${ITEMS}.spending.weights`]: [0, 0, 1],
    "timeline.midday.atHour": 6,
  };
  const { study, runs } = await lab.run(
    smokeOf("poll", { [`${ITEMS}.spending.weights`]: [1, 0, 0], "arms.1.overrides": overrides }),
  );
  expect(runs.map(({ outcomes }) => outcomes["too-little"])).toEqual([1, 1]);
  const { totals } = await lab.api("crossTab", { study, source: "midday", key: "spending", by: "" });
  expect(totals.map(({ time, cells }) => [time / HOUR, cells[0]!.share])).toEqual([
    [12, 1],
    [6, 1],
  ]);
});
