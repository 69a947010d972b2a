/** `FAULT_SEED=N` tries other points. A case depends only on the seed and its name, so `-t NAME` replays it alone. */
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import Database from "better-sqlite3";
import { sum } from "simple-statistics";
import { beforeAll, describe, expect, test } from "vitest";
import type { Output } from "../../engine/api/api.ts";
import { Catalogue, SHIPPED_ONLY } from "../../engine/inputs/catalogue.ts";
import { Random, SEED_RANGE } from "../../engine/kernel/random.ts";
import { Workspace } from "../../engine/store/workspace.ts";
import { planRuns } from "../../engine/study/design/arms.ts";
import { parseStudy } from "../../engine/study/design/check.ts";
import { cityOf } from "../../engine/study/design/declarations.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import { isCompact } from "../../engine/study/design/size.ts";
import type { Study } from "../../engine/study/design/schema.ts";
import { readTemplate, templateIds } from "../../engine/study/design/study-file.ts";
import { buildVictim, liveAndDie } from "../support/faults/kill.ts";
import { drawTrap, PLACES, type Testimony, type Trap } from "../support/faults/traps.ts";
import { unrulyModel } from "../support/faults/unruly-model.ts";
import { newFolder } from "../support/files.ts";
import { digestsOf, openLab, smokeOf } from "../support/lab.ts";
import { SCRIPTED_MIND } from "../support/scripted-model.ts";
import { MIXED_MIND } from "../support/teacher.ts";

const SEED = Number(process.env.FAULT_SEED ?? 1);
const KILLS = 100;
/** Teaching a surrogate takes long, so only these run under a mixture: one of single agents, and the crowd. */
const MIXED = ["polarization", "mass-opinion"];
/** A process takes longer to set up a city or a crowd, so those have this share of the others' kills. */
const SLOW_SHARE = 0.45;
/** Of the lives with a model, about half lose a reply before they are killed. */
const LOST_AMONG = 60;
const TWO_JOBS_SHARE = 1 / 4;
const POPULATION_BYTES = 20_000;
const NEW_LINE = 10;
/** Each table with its order. Within an instant, the order of different journals means nothing. */
const HISTORY = {
  events: "sequence",
  states: "1, 2, 3",
  metrics: "1, 2",
  journals: "time, journal",
  surrogate_answers: "time",
};

const RULES_AGENTS = 20;
const IN_SECOND_COMMIT = { place: "replacing a checkpoint", after: 2, position: 0 } as const;

const TOLERANT = { "mind.maximumFailureShare": 1 };
const SMALL_MIXTURE = { "mind.mixture.training": 20, "mind.mixture.audits": 5, "mind.drawOneOrder": true };
const oneArm = (study: Study) => ({
  ...study,
  arms: study.arms.slice(-1),
  versus: undefined,
  references: [],
});
const STUDIES = {
  rules: (id: string) => smokeOf(id, { "population.agents": RULES_AGENTS, replicates: 1 }),
  model: (id: string) => smokeOf(id, { ...SCRIPTED_MIND, ...TOLERANT, replicates: 1 }),
  mixture: (id: string) =>
    oneArm(
      smokeOf(id, { ...MIXED_MIND, ...TOLERANT, ...SMALL_MIXTURE, "population.agents": 40, replicates: 2 }),
    ),
};
type Mind = keyof typeof STUDIES;

const isSlow = (study: Study) => cityOf(study) !== undefined || isCompact(study);
const WEIGHED = templateIds().flatMap((template) =>
  (Object.keys(STUDIES) as Mind[])
    .filter((mind) => mind !== "mixture" || MIXED.includes(template))
    .map((mind) => ({ template, mind, weight: isSlow(readTemplate(template)) ? SLOW_SHARE : 1 })),
);
const weightBefore = (index: number) => sum(WEIGHED.slice(0, index).map(({ weight }) => weight));
const killsBefore = (index: number) => Math.round((KILLS * weightBefore(index)) / weightBefore(Infinity));
const CASES = WEIGHED.map(
  ({ template, mind }, index) => [template, mind, killsBefore(index + 1) - killsBefore(index)] as const,
);

type Lab = ReturnType<typeof openLab>;

/**
 * A workspace with the study, not yet begun. Each process would take long to read the shipped population and to build the
 * shipped city, so the study names imports in their place: the first respondents, and the city ready built.
 */
function prepare(given: Study): { workspace: string; study: string } {
  const workspace = new Workspace(newFolder());
  const people = SHIPPED_ONLY.get("population", given.population.source);
  workspace.inputs.add("population", {
    description: { ...people.description, id: "few" },
    content: people.content.subarray(0, people.content.indexOf(NEW_LINE, POPULATION_BYTES)),
  });
  const city = cityOf(given) && SHIPPED_ONLY.get("city", cityOf(given)!);
  if (city) workspace.inputs.add("city", { ...city, description: { ...city.description, id: "built" } });
  const document = parseStudy(
    withValues(given, { "population.source": "few", ...(city && { "systems.city.map": "built" }) }),
    new Catalogue(workspace.inputs),
  );
  const study = workspace.addStudy(document, planRuns(document));
  workspace.close();
  return { workspace: workspace.folder, study };
}

async function runUnbroken(lab: Lab, study: string) {
  await lab.api("resumeStudy", { study, jobs: 1 });
  return lab.api("awaitStudy", { study });
}

/** All that must be the same. A digest is carried in the checkpoint, so it alone would miss history that was stored twice. */
function recordOf({ engine }: Lab, { status, cause, runs, effects }: Output<"awaitStudy">) {
  const recordedRuns = runs.map(({ id, digest, outcomes, decisions: { model, cache, ...others } }) => {
    const file = new Database(engine.workspace.runPath(id));
    const history = Object.entries(HISTORY).map(([table, order]) => {
      const rows = file.prepare(`SELECT * FROM ${table} ORDER BY ${order}`).raw().all();
      return `${table} ${hash("sha256", JSON.stringify(rows))}`;
    });
    const integrity = file.pragma("integrity_check", { simple: true });
    file.close();
    return { digest, outcomes, decisions: { answered: model + cache, ...others }, history, integrity };
  });
  return { status, cause, effects, runs: recordedRuns };
}

const interview = ({ api }: Lab, run: string) =>
  api("interview", { run, agent: 0, question: "How are you?", model: "scripted" });

/** With two jobs, and replies that come late and out of order. Whoever can be is interviewed as the study goes on. */
async function finish(lab: Lab, study: string) {
  expect((await lab.api("status", { study })).status).toBe("interrupted");
  const begun = lab.engine.workspace.runs(study).findLast(({ id, result, progress }) => {
    if (result === null && progress === null) return false;
    using open = lab.engine.runs.open(id);
    return open.view.latestTime() !== null;
  });
  await lab.api("resumeStudy", { study, jobs: 2 });
  if (begun) await interview(lab, begun.id);
  return lab.api("awaitStudy", { study });
}

let victim: string;
beforeAll(async () => {
  victim = await buildVictim();
});

async function surviveKills(document: Study, traps: Trap[], random: Random) {
  const { workspace, study } = prepare(document);
  const deaths: Testimony[] = [];
  for (const trap of traps) {
    const manners = { seed: SEED, lateness: random.below(SEED_RANGE), lost: random.below(LOST_AMONG) };
    // With two jobs, what a kill leaves depends on the threads, and a later point would not follow from the seed.
    const jobs = trap === traps.at(-1) && random.next() < TWO_JOBS_SHARE ? 2 : 1;
    deaths.push(await liveAndDie(victim, { workspace, study, manners, jobs, trap }));
  }
  expect(deaths.map(({ status }) => status)).toEqual(traps.map(() => "interrupted"));
  await using lab = openLab(unrulyModel({ seed: SEED, lateness: SEED }), workspace);
  return { deaths, found: recordOf(lab, await finish(lab, study)) };
}

/** Runs a study unbroken, with one job and prompt replies, and again with a kill at each trap. */
async function trial(document: Study, traps: Trap[], random: Random) {
  const reference = prepare(document);
  await using calm = openLab(unrulyModel({ seed: SEED }), reference.workspace);
  const [unbroken, survived] = await Promise.all([
    runUnbroken(calm, reference.study),
    surviveKills(document, traps, random),
  ]);
  expect(unbroken).toMatchObject({ status: "done", cause: null });
  return { ...survived, unbroken, expected: recordOf(calm, unbroken) };
}

describe(`with seed ${SEED}`, () => {
  const landed: (Testimony & { mind: Mind })[] = [];
  const failedAnswers: number[] = [];

  test.each(CASES)("%s under %s ends as if unbroken, after %i kills", async (template, mind, kills) => {
    const random = new Random(SEED, `${template} ${mind}`);
    const study = STUDIES[mind](template);
    const traps = Array.from({ length: kills }, (_, life) =>
      drawTrap(random, { isFirst: life === 0, killsLeft: kills - life, hasModel: mind !== "rules" }),
    );
    // There are few mixtures, and each should be taken up from a checkpoint, with what its surrogate has learnt.
    if (mind === "mixture") Object.assign(traps[0]!, IN_SECOND_COMMIT);
    const { deaths, unbroken, expected, found } = await trial(study, traps, random);
    expect(found, `Killed while ${deaths.map(({ place }) => place).join(", ")}`).toEqual(expected);
    landed.push(...deaths.map((death) => ({ ...death, mind })));
    failedAnswers.push(...unbroken.runs.map(({ decisions }) => decisions.failed));
    if (mind === "mixture") return;

    // With a few agents, two arms of one replicate may happen to be alike, and to rules all wordings are.
    const arms = unbroken.effects.some(({ estimate }) => estimate !== null) ? 2 : 1;
    expect(new Set(digestsOf(unbroken)).size).toBeGreaterThanOrEqual(arms);
    const reseeded = prepare({
      ...oneArm(study),
      seed: study.seed + 1,
      replicates: mind === "rules" ? 2 : 1,
    });
    await using lab = openLab(unrulyModel({ seed: SEED }), reseeded.workspace);
    const { runs: others } = await runUnbroken(lab, reseeded.study);
    const digests = [digestsOf(unbroken).at(-1), ...digestsOf({ runs: others })];
    expect(new Set(digests).size).toBe(digests.length);

    const path = lab.engine.workspace.runPath(others[0]!.id);
    const before = readFileSync(path);
    await interview(lab, others[0]!.id);
    expect(readFileSync(path).equals(before)).toBe(true);
  });

  test("all kills landed in unfinished studies, in every kind of place, and on checkpoints under every mind", () => {
    const byPlace = Map.groupBy(landed, ({ place }) => place);
    console.info(Object.fromEntries(Array.from(byPlace, ([place, { length }]) => [place, length])));
    expect(landed).toHaveLength(KILLS);
    // Another seed may well miss one of the rare places.
    if (process.env.FAULT_SEED === undefined)
      expect(new Set(byPlace.keys())).toEqual(new Set(Object.keys(PLACES)));
    const resumed = landed.filter(({ hadCheckpoint }) => hadCheckpoint).map(({ mind }) => mind);
    expect(new Set(resumed)).toEqual(new Set(Object.keys(STUDIES)));
    expect(sum(failedAnswers)).toBeGreaterThan(KILLS);
  });
});

test("the canary: an engine whose commits can tear is caught", async () => {
  const trap: Trap = { ...IN_SECOND_COMMIT, haste: 1500, tears: true };
  const { deaths, expected, found } = await trial(
    oneArm(smokeOf("polarization", { durationDays: 3, replicates: 2 })),
    [trap],
    new Random(1, ""),
  );
  expect(deaths[0]!.place).toBe(trap.place);
  expect(found.runs[0]).not.toEqual(expected.runs[0]);
  expect(found.runs[1]).toEqual(expected.runs[1]);
});
