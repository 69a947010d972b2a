import { join } from "node:path";
import { sum } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { HOUR } from "../../../engine/kernel/calendar.ts";
import type { WeighRequest } from "../../../engine/minds/language-model.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { unzipped } from "../../support/bundles.ts";
import { newFolder, readCsv } from "../../support/files.ts";
import { digestsOf, openLab } from "../../support/lab.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import {
  decisionsIn,
  EFFECTS,
  PLANTED,
  PLANTING,
  recoveredEffects,
  taughtStudy,
  teach,
} from "../../support/teacher.ts";

type Lab = ReturnType<typeof openLab>;

const SMALL = { "population.agents": 120, "mind.mixture.training": 30, "mind.mixture.audits": 10 };
const teacher = (jitterMilliseconds = 0) => scriptedModel({ weigh: teach, jitterMilliseconds });
const decisionsOf = ({ engine }: Lab, run: string) => decisionsIn(engine.workspace.runPath(run));

async function mixtureOf({ api }: Lab, study: string, arm = 0) {
  const mixture = (await api("results", { study })).arms[arm]!.mixture!;
  return { ...mixture, ratings: mixture.questions.find(({ id }) => id === "opinion.stand")! };
}

async function expectReplay({ api }: Lab, ran: Parameters<typeof digestsOf>[0] & { study: string }) {
  const { runs } = await api("replayStudy", { study: ran.study });
  expect(runs.map(({ status, cause }) => cause ?? status)).toEqual(ran.runs.map(() => "done"));
  expect(digestsOf({ runs })).toEqual(digestsOf(ran));
}

test("the surrogate recovers a teacher's effects of profile, stance and treatment within 2 points, and says how well", async () => {
  const model = teacher();
  await using lab = openLab(model);
  const { study, runs } = await lab.run(taughtStudy());
  const recovered = recoveredEffects(await decisionsOf(lab, runs[0]!.id));
  for (const effect of ["profile", "stance", "treatment"] as const)
    expect(Math.abs(recovered[effect] - EFFECTS[effect]), effect).toBeLessThan(0.02);

  const { ratings, trainingCalls } = await mixtureOf(lab, study);
  expect(ratings.training).toBeGreaterThanOrEqual(100);
  expect(ratings.audits).toBeGreaterThanOrEqual(30);
  expect(ratings.answered.surrogate).toBeGreaterThan(1500);
  expect(ratings.isOff).toBe(false);
  expect(trainingCalls).toBe(ratings.training);
  const { backing } = await lab.api("status", { study });
  expect(backing!.modelCalls).toBe(model.requests.length);
  expect(backing!.profiles).toBeLessThanOrEqual(400);
});

test("a treatment that the surrogate was not taught goes to the model, until it has been learnt", async () => {
  await using lab = openLab(teacher());
  const { study, runs } = await lab.run(taughtStudy({ timeline: [], pauseAtHour: 9 }));
  const { action, settings } = PLANTING;
  await lab.api("intervene", { study, runs: [runs[0]!.id], entry: { action, settings, share: 0.5 } });
  await lab.api("resumeStudy", { study });
  const ran = await lab.api("awaitStudy", { study });

  const decisions = await decisionsOf(lab, runs[0]!.id);
  const first = decisions.find(({ isTreated }) => isTreated)!.batch;
  const lessons = decisions.filter(({ batch, bySurrogate }) => batch === first && !bySurrogate);
  expect(lessons.filter(({ isTreated }) => isTreated).length).toBeGreaterThanOrEqual(20);
  expect(lessons.filter(({ isTreated }) => !isTreated).length).toBeGreaterThanOrEqual(20);
  expect(recoveredEffects(decisions.filter(({ batch }) => batch.time >= first.time)).treatment).toBeCloseTo(
    EFFECTS.treatment,
    1.5,
  );
  await expectReplay(lab, ran);
});

test("a treatment that too few receive is never answered by the surrogate", async () => {
  await using lab = openLab(teacher());
  const timeline = [{ ...PLANTING, atHour: 1, who: { agents: ["3"] } }];
  const { runs } = await lab.run(taughtStudy({ timeline }));
  const treated = (await decisionsOf(lab, runs[0]!.id)).filter(({ isTreated }) => isTreated);
  expect(treated.map(({ bySurrogate }) => bySurrogate)).toEqual([false, false, false]);
});

test("the same words at another time are another treatment", async () => {
  // This teacher heeds a memory only if it has come twice.
  const weigh = ({ prompt, ...request }: WeighRequest) =>
    teach({
      ...request,
      prompt: {
        ...prompt,
        context: prompt.context.replace(PLANTED, ""),
        ending: prompt.ending.replace(PLANTED, ""),
      },
    });
  await using lab = openLab(scriptedModel({ weigh }));
  const arms = [
    { id: "twice", overrides: { "timeline.planted.everyHours": 1, "timeline.planted.untilHour": 2 } },
    { id: "once" },
  ];
  const { runs } = await lab.run(
    taughtStudy({
      arms,
      "timeline.planted.who.agents": Array.from({ length: 200 }, (_, each) => String(200 + each)),
      "timeline.planted.share": 1,
    }),
  );
  const [twice, once] = await Promise.all(
    runs.map(async ({ id }) => recoveredEffects(await decisionsOf(lab, id)).treatment),
  );
  expect(twice).toBeCloseTo(EFFECTS.treatment, 1.4);
  expect(once).toBeCloseTo(0, 1.4);
  expect(runs[0]!.decisions.model + runs[0]!.decisions.cache).toBeLessThan(45);
});

test("arms that differ in what a model reads have their own surrogates, and others share one", async () => {
  await using lab = openLab(teacher());
  const arms = [
    { id: "main" },
    { id: "larger", overrides: { "population.agents": 150 } },
    { id: "reworded", overrides: { "timeline.planted.settings.text": "It rained last year." } },
    { id: "topic", overrides: { "systems.opinion.topic": "a carbon tax" } },
    { id: "french", overrides: { "mind.language": "fr" } },
  ];
  const { study, runs } = await lab.run(taughtStudy({ ...SMALL, arms }));
  const hashes = await Promise.all(arms.map(async (_, arm) => (await mixtureOf(lab, study, arm)).surrogate));
  expect(hashes.map((hash) => hashes.indexOf(hash))).toEqual([0, 0, 0, 3, 4]);

  // The one that they share tells two wordings apart, though it cannot read.
  const effectIn = async (arm: number) => recoveredEffects(await decisionsOf(lab, runs[arm]!.id)).treatment;
  expect((await effectIn(0)) - (await effectIn(2))).toBeGreaterThan(EFFECTS.treatment / 2);

  await using other = openLab(scriptedModel({ weigh: teach, sha256: "1" }));
  const onOther = await other.run(taughtStudy({ ...SMALL, arms: arms.slice(0, 3) }));
  expect((await mixtureOf(other, onOther.study)).surrogate).not.toBe(hashes[0]);
});

test("the model makes all decisions of focal agents, and writes for them alone", async () => {
  await using lab = openLab(teacher());
  const { study, runs } = await lab.run(taughtStudy({ ...SMALL, "mind.mixture.focal": ["5"] }));
  const { decisions } = await lab.api("decisions", { run: runs[0]!.id, agent: 5, offset: 0, limit: 50 });
  expect(new Set(decisions.map(({ referral }) => referral!.reason))).toEqual(new Set(["focal"]));
  const own = (await decisionsOf(lab, runs[0]!.id)).filter(({ asked }) => asked.agent === 5);
  expect(own.map(({ bySurrogate }) => bySurrogate)).toEqual([false, false, false, false]);
  const { answered } = (await mixtureOf(lab, study)).questions.find(({ form }) => form === "speech")!;
  expect(answered.focal).toBe(decisions.length - own.length);
  expect(answered.stock).toBeGreaterThan(100);

  const { issues } = await lab.api("checkStudy", {
    document: withValues(taughtStudy(), { "mind.mixture.focal": ["400"] }),
  });
  expect(issues).toEqual([
    { path: "mind.mixture.focal", message: "has “400”, which is not a number from 0 to 399" },
  ]);
});

test("audits find a teacher who has changed, and the surrogate follows", async () => {
  let hasChanged = false;
  const weigh = (request: WeighRequest) =>
    hasChanged ? request.labels.map((_, point) => Number(point === 8)) : teach(request);
  await using lab = openLab(scriptedModel({ weigh }));
  const design = taughtStudy({
    "mind.useCache": false,
    durationDays: 3,
    pauseAtHour: 1,
    "mind.mixture.audits": 60,
  });
  const { study, runs } = await lab.run(design);
  hasChanged = true;
  await lab.api("resumeStudy", { study });
  await lab.api("awaitStudy", { study });

  const { ratings } = await mixtureOf(lab, study);
  expect([ratings.drifts > 0, ratings.answered.drift > 0, ratings.error!.gap.high! < 0]).toEqual([
    true,
    true,
    true,
  ]);
  const routine = (await decisionsOf(lab, runs[0]!.id)).filter(({ bySurrogate }) => bySurrogate);
  const inFavourAt = (time: number) => {
    const answers = routine.filter(({ batch }) => batch.time === time).map(({ answer }) => answer);
    return sum(answers.map((answer) => answer[8]!)) / sum(answers.flat());
  };
  expect(inFavourAt(routine.at(-1)!.batch.time)).toBeGreaterThan(inFavourAt(routine[0]!.batch.time) + 0.4);
});

test("pauses, the order of replies and the number of jobs change no digest", async () => {
  const design = taughtStudy({ ...SMALL, replicates: 2, durationDays: 2 });
  await using lab = openLab(teacher());
  const unbroken = await lab.run(design, 1);
  expect(new Set(digestsOf(unbroken)).size).toBe(2);

  await using broken = openLab(teacher(3));
  const study = await broken.api("startStudy", { document: { ...design, pauseAtHour: 17 }, jobs: 2 });
  // Once while the surrogate is taught, once at the study's own pause, and once at the first answer after that.
  const pauseAfter = async (calls: number) => {
    while ((await broken.api("status", { study })).spent.modelCalls < calls) await new Promise(setImmediate);
    await broken.api("pauseStudy", { study });
  };
  await pauseAfter(1);
  await broken.api("resumeStudy", { study });
  expect((await broken.api("awaitStudy", { study })).status).toBe("paused");
  const { spent } = await broken.api("status", { study });
  await broken.api("resumeStudy", { study });
  await pauseAfter(spent.modelCalls + 1);
  await broken.api("resumeStudy", { study });
  const resumed = await broken.api("awaitStudy", { study });
  expect(digestsOf(resumed)).toEqual(digestsOf(unbroken));
  expect((await mixtureOf(broken, study)).ratings).toEqual((await mixtureOf(lab, unbroken.study)).ratings);
});

test("a mixture branches, and its bundle replays, exports and reports with no model", async () => {
  await using lab = openLab(teacher());
  const parent = await lab.run(taughtStudy(SMALL));
  const design = await lab.api("branchOf", { run: parent.runs[0]!.id, time: 9 * HOUR });
  const branch = await lab.run(
    withValues(design, { replicates: 2, "arms.changed.overrides": { "mind.kind": "rules" } }),
  );
  expect(branch.effects[0]!.note).toContain("conditional on the frozen surrogate");
  const { study } = branch;
  const file = join(newFolder(), "mixture.zip");
  await lab.api("writeStudyFile", { study, file, kind: "bundle" });

  await using elsewhere = openLab();
  await elsewhere.api("openBundleFile", { file });
  await expectReplay(elsewhere, branch);
  expect(await mixtureOf(elsewhere, study)).toEqual(await mixtureOf(lab, study));
  const folder = newFolder();
  await elsewhere.api("exportStudy", { study, folder });
  const audits = readCsv(folder, "decisions.csv").filter(
    ({ referral, time }) => referral === "audit" && Number(time) > 9 * HOUR,
  );
  expect(audits).toHaveLength(sum(readCsv(folder, "mixture.csv").map((row) => Number(row.by_audit))));
  expect(sum(Object.values(JSON.parse(audits[0]!.surrogate_probabilities!)))).toBeCloseTo(1);
  expect(audits.some(({ prompt }) => prompt!.includes(PLANTED))).toBe(true);
  const report = (await unzipped(file)).get("report.html")!.toString();
  for (const words of ["conditional on the frozen surrogate", "Who answered", "distinct profiles"])
    expect(report).toContain(words);

  await lab.api("writeStudyFile", { study: parent.study, file, kind: "bundle-without-microdata" });
  await elsewhere.api("openBundleFile", { file });
  const { gap } = (await mixtureOf(lab, parent.study)).ratings.error!;
  expect((await mixtureOf(elsewhere, parent.study)).ratings.error!.gap).toEqual({
    ...gap,
    answer: `Answer ${Number(gap.answer) + 1}`,
  });
});

describe("a budget", () => {
  const SPEED = {
    readMillisecondsPerToken: 5,
    writeMillisecondsPerToken: 20,
    keepsPrefixes: true,
    device: "none",
  };
  const timedLab = (model = teacher()) => {
    const lab = openLab(model);
    lab.engine.workspace.models.setSpeed("scripted", SPEED);
    return lab;
  };

  test("in minutes becomes a quota of calls, which is recorded and kept", async () => {
    const model = teacher();
    await using lab = timedLab(model);
    const document = taughtStudy({
      "mind.mixture.training": 400,
      "mind.mixture.audits": 100,
      "budget.minutes": 3,
    });
    const { seconds } = (await lab.api("estimate", { document }))!;
    expect(seconds).toBeGreaterThan(120);
    expect(seconds).toBeLessThan(180);
    const { study, status, deviations } = await lab.run({
      ...document,
      frozen: await lab.api("freezeStudy", { document }),
    });
    expect(deviations.map(({ path }) => path)).toEqual(["quota.share"]);
    const { quota } = await lab.api("designOf", { study });
    expect([status, quota!.share < 0.6]).toEqual(["done", true]);
    expect(model.requests.length).toBeLessThanOrEqual(quota!.modelCalls);
    expect(model.requests.length).toBeGreaterThan(quota!.modelCalls / 2);
  });

  test("that is too small is refused with one that would do", async () => {
    await using lab = timedLab();
    const start = (modelCalls: number) => lab.run(taughtStudy({ "budget.modelCalls": modelCalls }));
    const refusal = await start(10).catch((error: Error) => error.message);
    const [, least] = /needs at least (\d+) model calls/.exec(refusal as string)!;
    expect((await start(Number(least))).status).toBe("done");
  });
});
