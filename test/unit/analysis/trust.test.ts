import { mean } from "simple-statistics";
import { expect, test } from "vitest";
import { DAY } from "../../../engine/kernel/calendar.ts";
import { reportOf } from "../../../engine/report/report.ts";
import { checkStudy } from "../../../engine/study/design/check.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { newFile } from "../../support/files.ts";
import { openLab, smokeOf } from "../../support/lab.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";

type Lab = ReturnType<typeof openLab>;

async function checked(lab: Lab, study: string, secondModel: string | null = null) {
  const check = await lab.api("awaitStudy", {
    study: await lab.api("startRobustness", { study, secondModel }),
  });
  expect(check.status).toBe("done");
  return (await lab.api("results", { study: check.study })).robustness;
}

test("under rules, a check repeats the effect and varies what rules can feel", async () => {
  await using lab = openLab();
  const { study, effects } = await lab.run(
    smokeOf("polarization", { "population.agents": 60, replicates: 4, durationDays: 2 }),
  );
  const { variations } = await lab.api("robustnessPlan", { study });
  expect(variations.filter(({ leftOut }) => leftOut === null).map(({ check }) => check)).toEqual([
    "original",
    "schedule",
    "exposure",
    "placebo",
  ]);

  const plots = await checked(lab, study);
  expect(plots.map(({ rows }) => rows[0]!.estimate)).toEqual(effects.map(({ estimate }) => estimate));
  const { rows, variance, summary, contrast } = plots.find((plot) => plot.outcome === "extremity")!;
  expect(contrast).toBe("“Like-minded” minus “Control”");
  expect(rows.map(({ check }) => check)).toEqual(["original", "schedule", "exposure", "placebo"]);
  expect(new Set(rows.map(({ estimate }) => estimate)).size).toBe(4);
  expect(summary).toBe("The effect holds under 2 of the 2 variations that changed a run.");
  expect(variance.map(({ source }) => source)).toEqual([
    "Another schedule",
    "Other exposure",
    "Replicate",
    "Chance",
  ]);
  expect(variance.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1);
  expect(await lab.api("robustnessChecks", { study })).toHaveLength(1);
});

test("a variation in which the arms themselves differ is left out, with the reason", async () => {
  await using lab = openLab();
  const arms = [{ id: "together" }, { id: "in-turn", overrides: { "schedule.order": "priority" } }];
  const { study } = await lab.run(smokeOf("polarization", { arms }));
  const { variations } = await lab.api("robustnessPlan", { study });
  expect(variations.find(({ check }) => check === "schedule")!.leftOut).toBe(
    "The arms themselves differ in this.",
  );
});

const QUESTION = "systems.survey.questionnaires.q.items.vote";
const TRUMP = "Trump";
const OTHER = "someone other than Trump";

/** The built-in people, asked how they voted. */
const poll = (values = {}) =>
  withValues(
    {
      replicates: 2,
      durationDays: 0.5,
      population: { agents: 150 },
      systems: {
        survey: {
          questionnaires: [
            {
              id: "q",
              items: [
                { id: "vote", text: "For whom did you vote?", options: [TRUMP, OTHER], column: "votetrump" },
              ],
            },
          ],
        },
      },
      timeline: [{ id: "wave", action: "survey.wave", atHour: 12, settings: { questionnaire: "q" } }],
      outcomes: [{ id: "trump", metric: "survey.share:wave/vote/1" }],
    },
    values,
  );

/** Republicans say Trump and the rest do not, wherever the option stands. */
const partisan = () =>
  scriptedModel({
    weigh({ prompt: { context, ending }, labels }) {
      const wanted = context.includes("Republican") ? TRUMP : OTHER;
      return labels.map((label) => Number(ending.includes(`${label}. ${wanted}\n`)));
    },
  });

test("a model that follows the persona matches people by subgroup, and even chances do not", async () => {
  const model = partisan();
  await using lab = openLab(model);
  const compare = async (document: object) => {
    const { study } = await lab.run(document);
    return lab.api("compareWithPeople", { study, arm: "main", wave: "wave", question: "vote", by: "pid7na" });
  };
  const [byModel, byChance] = [await compare(poll(SCRIPTED_MIND)), await compare(poll())];
  expect(model.requests.filter(({ prompt }) => prompt.context.includes("you voted for"))).toEqual([]);
  const predictors = byModel.predictors.map(({ title }) => title);
  expect(predictors).toContain("Party");
  expect(predictors).not.toContain("Vote in 2016");
  expect(byModel.warnings[0]).toContain("training data");

  const { agreement, people, regression } = byModel.overall!;
  expect(people).toEqual(byChance.overall!.people);
  expect(Math.abs(regression[0]! - people[0]!.estimate)).toBeLessThan(0.06);
  expect(Math.min(agreement!.agents, agreement!.regression)).toBeGreaterThan(0.75);
  expect(Math.abs(byChance.overall!.agreement!.agents - 0.5)).toBeLessThan(0.1);
  const scoresOf = ({ subgroups }: typeof byModel) =>
    subgroups!.rows.filter(({ group }) => group.includes("strong")).map(({ scores }) => scores.agents!);
  expect(Math.min(...scoresOf(byModel))).toBeGreaterThan(85);
  expect(Math.max(...scoresOf(byChance))).toBeLessThan(40);

  const lambdaOf = ({ powered }: typeof byModel) => powered!.shares[0]!.powered.lambda;
  expect(byModel.powered!.labelled + byModel.powered!.unlabelled).toBeLessThanOrEqual(300);
  expect(lambdaOf(byModel)).toBeGreaterThan(lambdaOf(byChance) + 0.1);
});

test("answers meet a column by their words in any order, by their place when all are reworded, and else not at all", () => {
  const verdictOn = (options: string[]) => {
    const { issues, warnings } = checkStudy(poll({ [`${QUESTION}.options`]: options }));
    return [...issues.map(({ message }) => message), ...warnings].join();
  };
  expect(verdictOn([OTHER.toUpperCase(), TRUMP, "Nobody"])).toBe("");
  expect(verdictOn(["Un autre", "Donald Trump"])).toContain("by their order");
  expect(verdictOn([TRUMP, "Clinton"])).toContain("has answers that are not this question's");
});

test("a check under a model runs every variation, and shows a result that rests on the persona", async () => {
  const model = partisan();
  await using lab = openLab(model);
  const republicans = { "timeline.wave.who": { where: [{ subject: "pid7na", is: "atLeast", value: "5" }] } };
  const { study } = await lab.run(
    poll({ ...SCRIPTED_MIND, ...republicans, replicates: 3, "population.agents": 60 }),
  );
  const [{ rows }] = (await checked(lab, study, "another")) as [Awaited<ReturnType<typeof checked>>[number]];
  expect(Object.fromEntries(rows.map(({ check, verdict }) => [check, verdict]))).toEqual({
    paraphrase: "Changed no run",
    reversed: "Changed no run",
    model: "Changed no run",
    personas: "Moves the outcome",
    rules: "Moves the outcome",
    placebo: "Changed no run",
  });
});

test("subgroups' effects average to the whole, and a point's agents to its value", async () => {
  await using lab = openLab();
  const outcomes = [{ id: "mean", metric: "opinion.mean" }];
  const values = {
    "population.agents": 40,
    "population.fixed": true,
    replicates: 3,
    durationDays: 2,
    outcomes,
  };
  const { study, effects } = await lab.run(smokeOf("polarization", values));
  const { rows } = await lab.api("subgroups", { study, measure: "opinion.attitude", by: "female" });
  const treated = rows.filter(({ arm }) => arm === effects[0]!.arm);
  expect(treated.map(({ group }) => group)).toEqual(["man", "woman"]);
  expect(treated.reduce((sum, row) => sum + (row.agentsPerRun / 40) * row.effect!.estimate!, 0)).toBeCloseTo(
    effects[0]!.estimate!,
    9,
  );

  // Arms start alike, so the effect on the change is the same, while its mean is not.
  const [, changed] = (
    await lab.api("subgroups", { study, measure: "opinion.attitude:change", by: "female" })
  ).rows;
  expect(changed!.effect!.estimate).toBeCloseTo(treated[0]!.effect!.estimate!, 9);
  expect(Math.abs(changed!.mean.estimate!)).toBeLessThan(treated[0]!.mean.estimate! / 2);

  const parts = await lab.api("point", { study, metric: "opinion.mean", time: DAY });
  const { run, time, since, value } = parts.at(-1)!;
  const behind = await lab.api("behind", { run, metric: "opinion.mean", time, since, offset: 0, limit: 100 });
  expect([parts.length, time, since]).toEqual([9, DAY, (2 * DAY) / 3]);
  expect(mean(behind.rows.map(({ after }) => after!))).toBeCloseTo(value, 9);
  const moves = behind.rows.map(({ before, after }) => Math.abs(after! - before!));
  expect(moves).toEqual(moves.toSorted((a, b) => b - a));
});

test("behind a survey's bar are just those who gave that answer", async () => {
  await using lab = openLab(partisan());
  const { study } = await lab.run(poll({ ...SCRIPTED_MIND, replicates: 1, "population.agents": 30 }));
  const metric = "survey.share:wave/vote/1";
  const { run, time, since, value } = (await lab.api("point", { study, metric }))[0]!;
  const { total, rows } = await lab.api("behind", { run, metric, time, since, offset: 0, limit: 100 });
  expect(total).toBe(Math.round(30 * value));
  expect(new Set(rows.map(({ did, decisions }) => `${did} ${decisions}`))).toEqual(new Set([`${TRUMP} 1`]));
});

test("weights apply once, whether agents carry them or are drawn by them", async () => {
  await using lab = openLab(partisan());
  // One in four is a Republican, and they weigh nine times as much: three quarters of the population.
  const rows = Array.from({ length: 40 }, (_, row) =>
    row % 4 === 0 ? `Republican,${TRUMP},9` : `Democrat,${OTHER},1`,
  );
  const file = newFile("people.csv", ["party,votetrump,weight", ...rows].join("\n"));
  const { id } = await lab.api("importPopulation", { title: "People", file });
  for (const [draw, agents, tolerance] of [
    ["each", 40, 1e-9],
    ["sample", 400, 0.06],
  ] as const) {
    const { study, runs } = await lab.run(
      poll({ ...SCRIPTED_MIND, replicates: 1, population: { source: id, draw, agents } }),
    );
    const { overall } = await lab.api("compareWithPeople", {
      study,
      arm: "main",
      wave: "wave",
      question: "vote",
    });
    const { totals } = await lab.api("crossTab", { study, source: "wave", key: "vote", by: "" });
    expect(overall!.people[0]!.estimate).toBeCloseTo(0.75, 9);
    for (const share of [runs[0]!.outcomes.trump!, overall!.agents[0]!.estimate, totals[0]!.cells[0]!.share!])
      expect(Math.abs(share - 0.75)).toBeLessThan(tolerance);
  }
});

test("a rating on another scale, or with labelled ends, is not compared in silence", () => {
  const warningsOf = (rating: object) =>
    checkStudy(
      poll({ [QUESTION]: { id: "vote", type: "rating", text: "How so?", ...rating } }),
    ).warnings.join();
  expect(warningsOf({ column: "ideo", min: 0, max: 10 })).toContain("only from 1 to 5");
  expect(warningsOf({ column: "ideo" })).toContain("“not at all” with “very liberal”");
  expect(warningsOf({ column: "female", type: "yesNo" })).toMatch(/names follow from it.*“Yes” with “woman”/);
});

test("the report owns up to a leak, gives the regression what the persona tells, and publishes no single answer", async () => {
  await using lab = openLab(partisan());
  const { study } = await lab.run(
    poll({
      ...SCRIPTED_MIND,
      "mind.persona": "You are {{age}}, and voted for {{votetrump}}.",
      "population.agents": 8,
      "timeline.wave.who.agents": [0, 1, 2],
    }),
  );
  const report = await reportOf(lab.engine, study);
  for (const words of [
    "leaks into prompts: the persona names it",
    "The regression uses Age.",
    "no survey weight",
  ])
    expect(report).toContain(words);
  const restricted = await reportOf(lab.engine, study, true);
  expect([restricted.includes("The agents score"), restricted.includes("fewer than 30 people")]).toEqual([
    false,
    true,
  ]);
});

test("behind an outcome are its own values, and behind a share of views just those in it", async () => {
  await using lab = openLab();
  const { study, runs } = await lab.run(
    smokeOf("polarization", { "population.agents": 40, durationDays: 2 }),
  );
  const changes = await lab.api("point", { study, metric: "opinion.extremity", outcome: "extremity" });
  expect(changes.map(({ value }) => value)).toEqual(runs.map(({ outcomes }) => outcomes.extremity));
  for (const metric of ["opinion.morePolarized", "opinion.unchanged", "opinion.at7"])
    for (const { run, time, since, value } of await lab.api("point", { study, metric }))
      expect((await lab.api("behind", { run, metric, time, since, offset: 0, limit: 1 })).total).toBe(
        Math.round(40 * value),
      );
});

test("a check of crossed factors tests each factor and their interaction", async () => {
  await using lab = openLab();
  const arms = ["same", "opposite"].flatMap((side) =>
    [1, 3].map((voices) => ({
      id: `${side}-${voices}`,
      factors: { side, voices },
      overrides: { "timeline.persuader.settings.side": side, "systems.opinion.voices": voices },
    })),
  );
  const outcomes = [{ id: "extremity", metric: "opinion.extremity" }];
  const { study } = await lab.run(
    smokeOf("polarization", { arms, outcomes, replicates: 2, "population.agents": 20 }),
  );
  const { factorEffects } = await lab.api("results", { study });
  const plots = (await checked(lab, study)).slice(0, 3);
  expect(plots.map(({ contrast, rows }) => [contrast, rows[0]!.estimate, rows.length])).toEqual(
    factorEffects.map(({ term, estimate }) => [term, estimate, 4]),
  );
});
