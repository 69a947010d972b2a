import { describe, expect, test } from "vitest";
import { DAY } from "../../../engine/kernel/calendar.ts";
import { SINGLE_HANDED, type Crew } from "../../../engine/kernel/crew.ts";
import { People } from "../../../engine/kernel/people.ts";
import type { Mind } from "../../../engine/kernel/question.ts";
import { Random } from "../../../engine/kernel/random.ts";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import type { Study } from "../../../engine/study/design/schema.ts";
import { ThreadCrew } from "../../../engine/study/run/thread-crew.ts";
import { biographyOf } from "../../../engine/systems/crowd/biography.ts";
import { Crowd } from "../../../engine/systems/crowd/crowd.ts";
import { parameters } from "../../../engine/systems/crowd/parameters.ts";
import { nextStance, type Message } from "../../../engine/systems/crowd/questions.ts";
import { depthIn, STANCE_BITS, STANCES } from "../../../engine/systems/crowd/stances.ts";
import { standingsOf, type Standing } from "../../../engine/systems/crowd/standing.ts";
import type { State } from "../../../engine/systems/crowd/system.ts";
import { addTo } from "../../../engine/systems/crowd/tally.ts";
import { CASCADING, smallCrowd } from "../../support/crowds.ts";
import { historyOf, stageOf } from "../../support/lab.ts";
import { PlainCrowd } from "../../support/plain-crowd.ts";
import { fc } from "../../support/properties.ts";

/** Any stance may follow any message, and each profile answers in its own way. */
function whim(
  profile: number,
  { held, told, speaker }: Pick<Message, "held" | "told" | "speaker">,
): number[] {
  const random = new Random(profile, `${held} ${told} ${speaker.education} ${speaker.income}`);
  return STANCES.map(() => random.next());
}

const whimsicalMind: Mind = {
  answer: ({ cases }) => cases.map(({ agent, features }) => whim(agent, features as Message)),
};

/** Runs the study in the engine and in the plain implementation, which measures after every round. */
async function inBoth(study: Study, mind = whimsicalMind) {
  const simulation = stageOf(study).simulate(mind);
  const { metrics } = await historyOf(simulation);
  const played = simulation.checkpoint().states.crowd as State;
  const { agents, seed, parameters: own, standings } = played.blueprint;
  const profiles = Array.from(standings.ofProfile, (kind) => standings.kinds[kind]!);
  const answer = (profile: number, speaker: Standing, told: number, held: number) => {
    const message = { held: STANCES[held]!, told: STANCES[told]!, speaker, listener: profiles[profile]! };
    return mind === rulesMind ? nextStance.rule(message, own) : whim(profile, message);
  };
  const plain = new PlainCrowd({ agents, seed, parameters: own, profiles, answer });
  const expected = [plain.metrics()];
  for (const roundSeed of played.roundSeeds) {
    plain.play(roundSeed);
    expected.push(plain.metrics());
  }
  const measured = expected.map((_, round) =>
    Object.fromEntries(metrics.filter(([time]) => time === round * DAY).map(([, id, value]) => [id, value])),
  );
  return { played, plain, expected, measured };
}

async function playOn(crew: Crew, { blueprint, roundSeeds }: State, lettersPerWave?: number) {
  const crowd = new Crowd(blueprint, crew, { lettersPerWave });
  const tally = await crowd.seed();
  for (const seed of roundSeeds) addTo(tally, (await crowd.round(seed)).tally);
  return { tally, states: Array.from({ length: blueprint.agents }, (_, node) => crowd.stateOf(node)) };
}

async function expectEqual(study: Study, mind?: Mind) {
  const { played, plain, expected, measured } = await inBoth(study, mind);
  expect(measured).toEqual(expected);
  const { states } = await playOn(SINGLE_HANDED, played);
  expect(states.map((state) => `${state & STANCE_BITS} ${depthIn(state)}`).join()).toBe(
    plain.agents.map(({ stance, depth }) => `${stance} ${depth}`).join(),
  );
  return expected.at(-1)!;
}

describe("the compact engine equals a plain one, in every metric of every round and in every agent", () => {
  const spreads = [0, 0.6].flatMap((relaying) =>
    [false, true].map((influencersListen) => ({ relaying, influencersListen })),
  );

  test.each(["scale-free", "random", "regular", "small-world"])("on a %s network", async (shape) => {
    for (const spread of spreads) {
      const last = await expectEqual(
        smallCrowd({
          "population.agents": 601,
          "systems.crowd.network.shape": shape,
          "systems.crowd.spread": { ...spread, speaking: 0.2 },
        }),
      );
      expect(last["crowd.depth"]! > 1).toBe(spread.relaying > 0 || spread.influencersListen);
    }
  });

  test("under rules, and where cascades pass the greatest depth that is counted", async () => {
    await expectEqual(smallCrowd({ ...CASCADING, "systems.crowd.seeding.side": "agree" }), rulesMind);
    const deep = { "population.agents": 200, durationDays: 25, "systems.crowd.spread.relaying": 1 };
    expect(await expectEqual(smallCrowd(deep))).toMatchObject({ "crowd.depth": 15 });
  });

  test("with any settings", async () => {
    const share = (min = 0, max = 100) => fc.integer({ min, max }).map((percent) => percent / 100);
    const values = fc.record({
      seed: fc.nat(),
      "population.agents": fc.integer({ min: 2, max: 300 }),
      "systems.crowd.profiles": fc.integer({ min: 2, max: 30 }),
      "systems.crowd.network": fc.record({
        shape: fc.constantFrom("scale-free", "random", "regular", "small-world"),
        ties: fc.integer({ min: 1, max: 6 }),
        rewiring: share(),
      }),
      "systems.crowd.spread": fc.record({
        influencers: share(1),
        speaking: share(1),
        relaying: fc.oneof(fc.constant(0), share()),
        influencersListen: fc.boolean(),
      }),
      "systems.crowd.seeding": fc.record({
        side: fc.constantFrom("random", "agree", "disagree"),
        among: fc.constantFrom("hubs", "any"),
        share: share(),
        agreeing: share(0, 50),
        disagreeing: share(0, 50),
      }),
    });
    await fc.assert(
      fc.asyncProperty(values, async (each) => {
        await expectEqual(smallCrowd({ ...each, durationDays: 5 }));
      }),
      { numRuns: 40 },
    );
  });
});

describe.each([
  ["no cascades", {}],
  ["cascades", CASCADING],
])("with %s", (_, values) => {
  test("the result depends neither on the number of hands, nor on the size of waves, nor on threads", async () => {
    const { played } = await inBoth(smallCrowd(values));
    const alone = await playOn(SINGLE_HANDED, played);
    expect(alone.tally).toEqual(played.tally);
    for (const [hands, lettersPerWave] of [
      [1, 100],
      [2, undefined],
      [3, 200],
      [7, 500],
      [32, undefined],
    ]) {
      const crew: Crew = {
        hire: (trade, brief) => Array.from({ length: hands! }, () => SINGLE_HANDED.hire(trade, brief)[0]!),
      };
      expect(await playOn(crew, played, lettersPerWave)).toEqual(alone);
    }
    await using threads = new ThreadCrew(3);
    expect(await playOn(threads, played, 300)).toEqual(alone);
  });

  test("an agent's biography is what happened to them", async () => {
    const { played, plain } = await inBoth(smallCrowd({ ...values, "population.agents": 400 }));
    let heard = 0;
    for (const agent of plain.agents.filter(({ id }) => id % 9 === 0)) {
      const biography = await biographyOf(played, agent.id, SINGLE_HANDED);
      const messages = plain.messages.filter(({ listener }) => listener === agent);
      expect(biography).toEqual({
        startingStance: messages[0]?.held ?? agent.stance,
        spoke: plain.speakers.flatMap((speakers, index) => (speakers.includes(agent) ? index + 1 : [])),
        heard: messages.map(({ listener: __, speaker, ...message }) => {
          const [held, told] = [STANCES[message.held]!, STANCES[message.told]!];
          const weights = whim(agent.profile, { held, told, speaker: speaker.standing });
          const chance = weights[message.ended]! / weights.reduce((total, weight) => total + weight);
          return { ...message, speaker: speaker.id, chance: expect.closeTo(chance, 4) };
        }),
      });
      heard += messages.length;
    }
    expect(heard).toBeGreaterThan(50);
  });
});

test("the rule moves a listener one step, more often toward high standing and less often from it", () => {
  const [low, high] = (["low", "high"] as const).map((level) => ({ education: level, income: level })) as [
    Standing,
    Standing,
  ];
  const after = (message: Message) =>
    nextStance.rule(message, parameters.parse({})).map((weight) => Number(weight.toFixed(6)));
  // 0.3 × 1.3 × 1.3, and 0.3 × 0.7 × 0.7.
  expect(after({ held: "disagree", told: "agree", speaker: high, listener: low })).toEqual([0.493, 0.507, 0]);
  expect(after({ held: "neutral", told: "disagree", speaker: low, listener: high })).toEqual([
    0.147, 0.853, 0,
  ]);
  expect(after({ held: "agree", told: "agree", speaker: high, listener: low })).toEqual([0, 0, 1]);
});

test("levels are thirds of the profiles, with equal values together and no middle between two", () => {
  const rows = [
    [0, 10],
    [0, 20],
    [0, 20],
    [0, 30],
    [0, 30],
    [1, 90],
    [null, null],
  ];
  const people = new People(
    ["degree", "pay"].map((id) => ({ id, title: id })),
    rows.map((attributes, household) => ({
      sourceId: "",
      name: "",
      household,
      occupation: "none",
      attributes,
    })),
  );
  const { kinds, ofProfile } = standingsOf(people, parameters.parse({ education: "degree", income: "pay" }));
  expect(Array.from(ofProfile, (kind) => `${kinds[kind]!.education} ${kinds[kind]!.income}`)).toEqual([
    "low low",
    "low middle",
    "low middle",
    "low high",
    "low high",
    "high high",
    "unknown unknown",
  ]);
});

test("where every answer fails, nobody moves", async () => {
  const { metrics } = await historyOf(
    stageOf(smallCrowd()).simulate({ answer: ({ cases }) => cases.map(() => null) }),
  );
  const last = (id: string) => metrics.findLast(([, metric]) => metric === id)![2];
  expect([last("crowd.messages") > 0, last("crowd.changeRate")]).toEqual([true, 0]);
});
