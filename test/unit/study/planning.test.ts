import { join } from "node:path";
import { expect, test } from "vitest";
import { HOUR } from "../../../engine/kernel/calendar.ts";
import { RunFile } from "../../../engine/store/run-file.ts";
import { checkStudy, parseStudy } from "../../../engine/study/design/check.ts";
import { differencesOf } from "../../../engine/study/design/differences.ts";
import { deviationsOf, freeze } from "../../../engine/study/design/freeze.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import type { Study } from "../../../engine/study/design/schema.ts";
import { readTemplate, templateIds } from "../../../engine/study/design/study-file.ts";
import {
  crossed,
  droppedBy,
  factorsIn,
  problemWith,
  sweep,
  withOverride,
} from "../../../renderer/design/factors.ts";
import { fieldsIn } from "../../../engine/study/design/declarations.ts";
import { newFolder } from "../../support/files.ts";
import { digestsOf, openLab, smokeOf } from "../../support/lab.ts";
import { fc } from "../../support/properties.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";

type Lab = ReturnType<typeof openLab>;

const small = (values = {}) =>
  smokeOf("polarization", { durationDays: 2, arms: [{ id: "main" }], references: [], ...values });
const NEWS = { id: "news", action: "opinion.persuade", atHour: 30, settings: { side: "opposite" } };

function withNews(branch: Study, values = {}) {
  return withValues(branch, {
    timeline: [...branch.timeline, NEWS],
    "arms.unchanged.overrides": { "timeline.news": null },
    replicates: 2,
    ...values,
  });
}

function eventsOf({ engine }: Lab, run: string) {
  using file = new RunFile(engine.workspace.runPath(run), { mustExist: true });
  return [...file.view.allEvents()];
}

test("futures share their parent's past and answers, differ after it, and replay without the parent", async () => {
  const model = scriptedModel();
  await using lab = openLab(model);
  const parent = await lab.run(small({ ...SCRIPTED_MIND, "mind.useCache": false }));
  const [{ id: run, digest }] = parent.runs as [(typeof parent.runs)[number]];
  const askedOfParent = model.requests.length;
  const branch = await lab.run(withNews(await lab.api("branchOf", { run, time: 24 * HOUR })));

  expect(branch.runs[0]!.digest).toBe(digest);
  expect(new Set(digestsOf(branch)).size).toBe(4);
  const pastOf = (id: string) => eventsOf(lab, id).filter(({ time }) => time <= 24 * HOUR);
  for (const { id } of branch.runs) expect(pastOf(id)).toEqual(pastOf(run));
  expect(model.requests.length - askedOfParent).toBeLessThan(4 * 0.6 * askedOfParent);
  expect(branch.effects[0]!.note).toContain("one shared past");

  const file = join(newFolder(), "branch.zip");
  await lab.api("writeStudyFile", { study: branch.study, file, kind: "bundle" });
  await using elsewhere = openLab();
  await elsewhere.api("openBundleFile", { file });
  const { runs } = await elsewhere.api("replayStudy", { study: branch.study });
  expect(runs.map((each) => [each.status, each.digest])).toEqual(
    digestsOf(branch).map((each) => ["done", each]),
  );
});

test("a model can take over from rules, and a branch can be branched", async () => {
  await using lab = openLab(scriptedModel());
  const parent = await lab.run(small());
  const first = await lab.run(
    withNews(await lab.api("branchOf", { run: parent.runs[0]!.id, time: 16 * HOUR }), SCRIPTED_MIND),
  );
  const future = first.runs.at(-1)!;
  expect([future.decisions.rules > 0, future.decisions.model > 0]).toEqual([true, true]);

  const again = await lab.api("branchOf", { run: future.id, time: 32 * HOUR });
  const second = await lab.run(withValues(again, { "mind.kind": "rules", replicates: 1 }));
  const pastOf = (id: string) => eventsOf(lab, id).filter(({ time }) => time <= 32 * HOUR);
  expect(pastOf(second.runs[0]!.id)).toEqual(pastOf(future.id));
  expect(digestsOf(await lab.api("replayStudy", { study: second.study }))).toEqual(digestsOf(second));
});

test("an unchanged future of any template is its parent", async () => {
  await using lab = openLab();
  for (const id of templateIds().filter(
    (each) => !("city" in readTemplate(each).systems) || each === "party",
  )) {
    const study = smokeOf(id);
    const parent = await lab.run(
      { ...study, replicates: 1, arms: study.arms.slice(-1), versus: undefined },
      1,
    );
    const run = parent.runs[0]!.id;
    const branch = await lab.api("branchOf", { run, time: (await lab.api("lastBranchTime", { run })) >> 1 });
    expect(digestsOf(await lab.run({ ...branch, arms: branch.arms.slice(0, 1) }, 1)), id).toEqual(
      digestsOf(parent),
    );
  }
});

test("a branch cannot change its past, and its parent stays while it is needed", async () => {
  await using lab = openLab();
  const parent = await lab.run(small());
  const run = parent.runs[0]!.id;
  const branch = await lab.api("branchOf", { run, time: 24 * HOUR });
  const faultsOf = async (values: Record<string, unknown>) =>
    (await lab.api("checkStudy", { document: withNews(branch, values) })).issues.map(({ path }) => path);

  expect(await faultsOf({ "timeline.persuader.untilHour": 24 })).toEqual([]);
  expect(await faultsOf({ "timeline.persuader.untilHour": 16 })).toEqual(["timeline.persuader.untilHour"]);
  expect(await faultsOf({ "timeline.news.atHour": 24 })).toEqual(["timeline.news.atHour"]);
  expect(await faultsOf({ "arms.changed.overrides": { "systems.opinion.voices": 3 } })).toEqual([
    "arms.1.overrides.systems.opinion.voices",
  ]);
  expect(await faultsOf({ "branch.run": "gone" })).toEqual(["branch"]);
  await expect(lab.api("branchOf", { run, time: 48 * HOUR })).rejects.toThrow("before its end");

  await lab.run(withNews(branch, { pauseAtHour: 30 }));
  await expect(lab.api("deleteStudy", { study: parent.study })).rejects.toThrow("branches from it");
});

test("a budget of calls is never exceeded, holds over a resume, and changes no result once raised", async () => {
  const model = scriptedModel();
  await using lab = openLab(model);
  const stopped = await lab.run(small({ ...SCRIPTED_MIND, "budget.modelCalls": 25 }));
  const { study } = stopped;
  const resume = async () => {
    await lab.api("resumeStudy", { study });
    return lab.api("awaitStudy", { study });
  };
  expect([stopped.status, stopped.cause?.code, model.requests.length]).toEqual([
    "paused",
    "budget-spent",
    25,
  ]);
  expect([(await resume()).cause?.code, model.requests.length]).toEqual(["budget-spent", 25]);

  await lab.api("setBudget", { study, budget: { modelCalls: 0 } });
  await using other = openLab(scriptedModel());
  expect(digestsOf(await resume())).toEqual(digestsOf(await other.run(small(SCRIPTED_MIND))));
  expect((await lab.api("status", { study })).spent.modelCalls).toBe(model.requests.length);
});

test("a budget of time pauses a study that would go on for long", async () => {
  await using lab = openLab();
  const { status, cause, study } = await lab.run(small({ durationDays: 36_500, "budget.minutes": 0.005 }));
  expect([status, cause?.message]).toEqual(["paused", expect.stringContaining("0.005 minutes is used up")]);
  expect((await lab.api("status", { study })).spent.seconds).toBeGreaterThanOrEqual(0.3);
});

test("a pilot shares no seed with its study, and a smaller effect takes more replicates and time", async () => {
  await using lab = openLab();
  const document = smokeOf("polarization", { "population.agents": 30, replicates: 5 });
  const pilot = await lab.api("awaitStudy", { study: await lab.api("startPilot", { document }) });
  const seeds = new Set((await lab.run(document)).runs.map(({ seed }) => seed));
  expect(pilot.runs.filter(({ seed }) => seeds.has(seed))).toEqual([]);

  const planFor = async (effect: number) =>
    (await lab.api("replicatesNeeded", { study: pilot.study, outcome: "extremity", effect }))[0]!;
  const [fine, coarse] = [await planFor(0.001), await planFor(0.002)];
  expect(fine.likely.replicates / coarse.likely.replicates).toBeCloseTo(4, 1);
  expect(fine.likely.seconds / coarse.likely.seconds).toBeCloseTo(4, 1);
  expect(fine.cautious.replicates).toBeGreaterThan(fine.likely.replicates);
});

test("edits to a frozen design are deviations, unless they cannot change a result", () => {
  const study = withValues(readTemplate("polarization"), {
    "mind.kind": "model",
    "mind.model": "/home/a/m.gguf",
  });
  const frozen = { ...study, frozen: freeze(study, new Date()) };
  const after = (values: Record<string, unknown>) => deviationsOf(parseStudy(withValues(frozen, values)));
  expect(frozen.frozen.design).not.toContain("/home/a");
  expect(after({ title: "Renamed", "budget.minutes": 5, "mind.model": "D:\\models\\m.gguf" })).toEqual([]);
  expect(after({ replicates: 3, "outcomes.flipped": null, "timeline.persuader.atHour": 16 })).toEqual([
    { path: "outcomes.flipped", title: null, was: expect.stringContaining("opinion.flipped"), now: "(none)" },
    { path: "replicates", title: "Replicates", was: String(study.replicates), now: "3" },
    { path: "timeline.persuader.atHour", title: "First at", was: "8", now: "16" },
  ]);
  expect(after({ arms: study.arms.toReversed() }).map(({ path }) => path)).toEqual(["arms"]);

  const onFile = parseStudy({ ...study, frozen: freeze(study, new Date(), ["aa"]) });
  expect([["aa"], ["bb"]].map((used) => deviationsOf(onFile, used).map(({ now }) => now))).toEqual([
    [],
    ["bb"],
  ]);

  const forged = withValues(frozen, {
    "frozen.design": frozen.frozen.design.replace('"seed":1', '"seed":2'),
  });
  expect(checkStudy(forged).issues).toEqual([{ path: "frozen", message: expect.stringContaining("hash") }]);
});

test("two documents have differences just when their JSON differs", () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      fc.nat(2),
      fc.record({ a: tie("tree"), b: tie("tree") }, { noNullPrototype: true }),
      fc.uniqueArray(
        fc.record({ id: fc.constantFrom("x", "y"), a: tie("tree") }, { noNullPrototype: true }),
        { selector: ({ id }) => id },
      ),
    ),
  }));
  fc.assert(
    fc.property(tree, tree, (was, now) => {
      expect(differencesOf(was, now).length > 0).toBe(JSON.stringify(was) !== JSON.stringify(now));
      expect(differencesOf(was, structuredClone(was))).toEqual([]);
    }),
  );
});

test("crossed factors give a valid arm for each combination, from which they are read back", () => {
  const study = readTemplate("polarization");
  const fields = fieldsIn(study);
  const fieldAt = (path: string) => fields.find((field) => field.path === path)!;
  const voices = fieldAt("systems.opinion.voices");
  const happens = { ...fieldAt("population.fixed"), path: "timeline.persuader" };
  const factors = [
    { name: "campaign", field: happens, levels: [false, true] },
    { name: "voices", field: voices, levels: sweep(voices, 1, 3, 5) },
    { name: "hour", field: fieldAt("timeline.persuader.atHour"), levels: [8, 16.5] },
  ];
  const designed = parseStudy({ ...study, arms: crossed(factors) });
  expect(designed.arms.map(({ id }) => id).slice(0, 3)).toEqual(["off-1-8", "off-1-16-5", "off-2-8"]);
  expect(designed.arms).toHaveLength(12);
  expect(factorsIn(designed, [...fields, happens])).toEqual(factors);
  expect([droppedBy(factors, designed), droppedBy(factors.slice(1), designed)]).toEqual([
    [],
    ["timeline.persuader"],
  ]);
  expect(withOverride(designed.arms[0]!, voices.path, 7)).toMatchObject({
    title: "campaign: off, voices: 7, hour: 8",
    factors: { voices: 7 },
  });
  expect(problemWith([{ ...factors[1]!, levels: [2, 2] }])).toContain("are the same");
  expect(sweep(fieldAt("schedule.activeShare"), 0.1, 0.4, 4)).toEqual([0.1, 0.2, 0.3, 0.4]);
});

test("drafts and new names outlast the program", async () => {
  const first = openLab();
  const { study } = await first.run(small());
  await first.api("renameStudy", { study, title: "Another name" });
  for (const draft of ["a", "b", "c", "a"])
    await first.api("saveDraft", { draft, document: { replicates: "ten" } });
  await first.api("deleteDraft", { draft: "b" });
  await first.engine.close();

  await using lab = openLab(undefined, first.workspace);
  expect((await lab.api("drafts", {})).map(({ id, document }) => [id, document])).toEqual([
    ["a", { replicates: "ten" }],
    ["c", { replicates: "ten" }],
  ]);
  expect((await lab.api("status", { study })).title).toBe("Another name");
});
