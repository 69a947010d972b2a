import { readdirSync } from "node:fs";
import { mean } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { effectsOf } from "../../../engine/analysis/effects.ts";
import { meanInterval } from "../../../engine/analysis/intervals.ts";
import { HOUR } from "../../../engine/kernel/calendar.ts";
import { withValue } from "../../../engine/study/design/paths.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { newFolder, readCsv } from "../../support/files.ts";
import { openLab, smokeOf } from "../../support/lab.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";

describe("effects", () => {
  const template = readTemplate("polarization");
  const runsOf = (arm: string, values: number[]) =>
    values.map((value, replicate) => ({ arm, replicate, result: { outcomes: { "more-polarized": value } } }));
  // Student's sleep data of 1908. The paired interval is 0.7001142 to 2.4598858.
  const runs = [
    ...runsOf("control", [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2]),
    ...runsOf("like-minded", [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4, 99]).reverse(),
  ];

  test("are paired by replicate, and leave out a run with no partner", () => {
    const [effect, unfinished] = effectsOf(template, runs, String);
    expect(effect).toMatchObject({ arm: "like-minded", versus: "control", replicates: 10, mind: "rules" });
    expect([effect!.estimate, effect!.low, effect!.high].map((value) => value!.toFixed(6))).toEqual([
      "1.580000",
      "0.700114",
      "2.459886",
    ]);
    expect(unfinished).toMatchObject({ arm: "opposing", estimate: null, replicates: 0 });
  });

  test("are withheld where rules could not read the difference", () => {
    const reworded = withValue(template, "arms.1.overrides", {
      "timeline.persuader.settings.otherTopic": "birds",
    });
    expect(effectsOf(reworded, runs, String)[0]).toMatchObject({
      estimate: null,
      note: expect.stringContaining("rules cannot read"),
    });
  });

  test("one replicate gives no interval", () => {
    expect(meanInterval([3])).toEqual({ estimate: 3, low: null, high: null, replicates: 1 });
  });
});

test("the export is tidy, agrees with itself, explains every column and holds no live formula", async () => {
  const formula = '=HYPERLINK("x"),\ny';
  await using lab = openLab(
    scriptedModel({ write: ({ prompt }) => (prompt.context === "" ? undefined : formula) }),
  );
  const { study, runs, effects } = await lab.run(
    smokeOf("polarization", { ...SCRIPTED_MIND, replicates: 3 }),
  );
  await lab.api("interview", { run: runs[0]!.id, agent: 2, question: "-why?", model: "scripted" });
  const folder = newFolder();
  await lab.api("exportStudy", { study, folder });

  const metrics = readCsv(folder, "metrics.csv");
  expect(Object.keys(metrics[0]!)).toEqual(["run", "arm", "replicate", "seed", "time", "metric", "value"]);
  const ofFirstRun = (row: Record<string, string>) => row.run === runs[0]!.id;
  const ends = readCsv(folder, "agents.csv")
    .filter(ofFirstRun)
    .map((row) => Number(row["opinion.attitude.end"]));
  expect(
    Number(metrics.filter(ofFirstRun).findLast((row) => row.metric === "opinion.mean")!.value),
  ).toBeCloseTo(mean(ends));
  expect(readCsv(folder, "outcomes.csv")).toHaveLength(9 * 5);
  expect(readCsv(folder, "effects.csv").map((row) => Number(row.low))).toEqual(effects.map(({ low }) => low));
  expect(effects.some(({ low }) => low! < 0)).toBe(true);
  expect(readCsv(folder, "runs.csv")[0]).toMatchObject({
    digest: runs[0]!.digest,
    model: "Scripted",
    factor_persuader: "off-topic",
  });
  expect(readCsv(folder, "decisions.csv").filter(ofFirstRun)).toHaveLength(
    runs[0]!.decisions.model + runs[0]!.decisions.cache,
  );
  expect(readCsv(folder, "events.csv").find((row) => row.type === "opinion.wrote")!.text).toBe(`'${formula}`);
  expect(readCsv(folder, "interviews.csv")).toMatchObject([
    { agent: "2", question: "'-why?", answer: `'${formula}` },
  ]);

  const explained = new Set(
    readCsv(folder, "codebook.csv").flatMap((row) => [`${row.file} ${row.column}`, row.value]),
  );
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".csv") && name !== "codebook.csv")) {
    expect(
      Object.keys(readCsv(folder, file)[0]!).filter((column) => !explained.has(`${file} ${column}`)),
    ).toEqual([]);
  }
  expect(metrics.filter((row) => !explained.has(row.metric))).toEqual([]);
});

test("the panel and an interview know nothing later than their moment", async () => {
  const model = scriptedModel();
  await using lab = openLab(model);
  const { runs } = await lab.run(smokeOf("polarization", SCRIPTED_MIND));
  const who = { run: runs[2]!.id, agent: 1 };
  const [early, late] = [await lab.api("agent", { ...who, time: 9 * HOUR }), await lab.api("agent", who)];
  expect(late.time).toBe(16 * HOUR);
  const memoriesAt = async (time: number) =>
    (await lab.api("memories", { ...who, time, search: "", only: "all", offset: 0, limit: 100 })).memories;
  const [earlyMemories, lateMemories] = [await memoriesAt(early.time), await memoriesAt(late.time)];
  expect(earlyMemories).toEqual(lateMemories.filter(({ time }) => time <= 8 * HOUR));

  const { decisions } = await lab.api("decisions", { ...who, time: 9 * HOUR, offset: 0, limit: 10 });
  expect(decisions[0]).toMatchObject({
    time: 8 * HOUR,
    outcome: String(early.variables[0]!.changes.at(-1)!.value),
  });
  expect(model.requests.map(({ prompt }) => prompt.context)).toContain(decisions[0]!.context);

  await lab.api("interview", { ...who, question: "Later?", model: "scripted" });
  const first = await lab.api("interview", { ...who, time: 9 * HOUR, question: "First?", model: "scripted" });
  const { prompt } = await lab.api("interview", {
    ...who,
    time: 9 * HOUR,
    question: "Second?",
    model: "scripted",
  });
  for (const { text } of earlyMemories) expect(prompt).toContain(text);
  expect(prompt).toContain(`You answered: "${first.answer}"`);
  expect(prompt).not.toContain("Later?");
  expect(prompt).not.toContain(lateMemories.find(({ text }) => text.includes("wrote"))!.text);
});

test("the agent list searches, sorts and pages", async () => {
  await using lab = openLab();
  const { runs } = await lab.run(smokeOf("polarization", { "population.agents": 30 }));
  const query = {
    run: runs[2]!.id,
    search: "",
    sortBy: "change",
    descending: true,
    offset: 0,
    limit: 30,
  } as const;
  const { rows } = await lab.api("agents", query);
  expect(rows.map(({ change }) => change)).toEqual(
    rows.map(({ current, first }) => current! - first!).sort((a, b) => b - a),
  );
  expect(await lab.api("agents", { ...query, offset: 28 })).toMatchObject({
    total: 30,
    rows: rows.slice(28),
  });
  expect((await lab.api("agents", { ...query, search: rows[3]!.name.toUpperCase() })).rows).toEqual([
    rows[3],
  ]);
  expect((await lab.api("agents", { ...query, search: "%' OR 1 --" })).total).toBe(0);
});
