import { expect, test } from "vitest";
import { Random } from "../../../engine/kernel/random.ts";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { checkStudy } from "../../../engine/study/design/check.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { digestsOf, historyOf, openLab, smokeOf, stageOf } from "../../support/lab.ts";
import { fc } from "../../support/properties.ts";

const BARE = { "systems.opinion.record": "ends" };
const studyOf = (values: Record<string, unknown>) =>
  smokeOf("polarization", {
    "population.agents": 60,
    durationDays: 3,
    "systems.opinion.start.from": "spread",
    ...values,
  });

test("the first draws of all agents are those of each", () => {
  fc.assert(
    fc.property(fc.nat(2 ** 32 - 1), fc.string(), fc.nat(2 ** 34), (seed, purpose, time) => {
      const draws = [...Random.firstOfEach(seed, purpose, 5, time)];
      expect(draws).toEqual(draws.map((_, agent) => new Random(seed, purpose, agent, time).next()));
    }),
  );
});

test.each([
  {},
  { salt: 3, "timeline.persuader.share": 0.3, "systems.opinion.rule.repulsionRate": 0.2 },
  { "network.shape": "random", "network.contacts": 1, "network.follows": 1 },
  { "network.contacts": 0 },
  { "systems.opinion.voices": 3, "systems.opinion.rule.update": "average" },
  { "systems.opinion.exposure": "everyone" },
  { "schedule.activeShare": 0.5 },
  { "schedule.order": "random" },
  { "schedule.order": "asynchronous" },
])("without a record of turns, %j gives the same metrics and last views", async (values) => {
  const outcomeOf = async (more: object) => {
    const { metrics, states, events } = await historyOf(
      stageOf(studyOf({ ...values, ...more })).simulate(rulesMind),
    );
    const types = new Set(events.filter(([, , , other]) => other >= 0).map(([, type]) => type));
    return { metrics, views: new Map(states.map(([, , agent, view]) => [agent, view])), types };
  };
  const [whole, bare] = [await outcomeOf({}), await outcomeOf(BARE)];
  expect(bare.metrics).toEqual(
    whole.metrics.map(([time, id, value]) => [
      time,
      id,
      id === "opinion.bimodality" ? expect.closeTo(value, 12) : value,
    ]),
  );
  expect(bare.views).toEqual(whole.views);
  expect(bare.types).toEqual(new Set());
});

test("such a study resumes to the digests of an unbroken one", async () => {
  await using lab = openLab();
  const unbroken = await lab.run(studyOf(BARE), 1);
  const { study } = await lab.run(studyOf({ ...BARE, pauseAtHour: 30 }), 1);
  await lab.api("resumeStudy", { study });
  expect(digestsOf(await lab.api("awaitStudy", { study }))).toEqual(digestsOf(unbroken));
});

test.each([{ "mind.kind": "model", "mind.model": "any" }, { "systems.cognition": {} }])(
  "it is refused with %j",
  (values) => {
    expect(checkStudy(withValues(studyOf(BARE), values)).issues.map(({ path }) => path)).toEqual([
      "systems.opinion.record",
    ]);
  },
);
