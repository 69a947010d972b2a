import { expect, test } from "vitest";
import { z } from "zod";
import { Calendar, DAY, HOUR } from "../../../engine/kernel/calendar.ts";
import { Network } from "../../../engine/kernel/network.ts";
import { OUTSIDER, People } from "../../../engine/kernel/people.ts";
import type { ChoiceQuestion } from "../../../engine/kernel/question.ts";
import { scheduleSettings } from "../../../engine/kernel/schedule.ts";
import { lexicalRelevance } from "../../../engine/kernel/self/relevance.ts";
import { Simulation, type Plan } from "../../../engine/kernel/simulation.ts";
import type { EventKind, System } from "../../../engine/kernel/system.ts";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { historyOf } from "../../support/lab.ts";

const AGENTS = 400;
const NOTHING = {
  parameters: z.unknown(),
  questions: [],
  events: [],
  metrics: [],
  variables: () => [{ id: "sky.in", title: "", description: "", unit: "", words: () => "" }],
  interventions: {},
};

const rained: EventKind<{ litres: number }> = {
  id: "sky.rained",
  description: "",
  data: z.object({ litres: z.number() }),
};
const level = { id: "barrel.level", title: "", description: "", unit: "litres" };
const stayIn: ChoiceQuestion<null, unknown> = {
  id: "sky.stayIn",
  title: "",
  form: "choice",
  features: z.null(),
  prompt: "",
  words: () => ({}),
  options: () => ["out", "in"],
  ruleInWords: "",
  rule: () => [1, 3],
};

/** Two small systems with different paces, which meet through one event. */
const sky: System = {
  ...NOTHING,
  id: "sky",
  initialState: () => null,
  actions: {
    start: (scope) => scope.queue(30 * DAY, "rain", 5),
    *rain({ world }, litres: number) {
      const cases = Array.from({ length: AGENTS }, (_, agent) => ({ agent, features: null }));
      for (const [agent, choice] of (yield* world.choose(stayIn, null, cases)).entries())
        world.track({ id: "sky.in" }, agent, choice!);
      world.record(rained, OUTSIDER, OUTSIDER, { litres });
    },
  },
  interventions: {
    seed: {
      title: "",
      description: "",
      settings: z.unknown(),
      apply: ({ world }, _, targets) =>
        targets.forEach((agent) => world.record(rained, agent, OUTSIDER, { litres: 0 })),
    },
  },
};

const barrel: System<unknown, { litres: number }> = {
  ...NOTHING,
  id: "barrel",
  initialState: () => ({ litres: 0 }),
  actions: {
    start(scope) {
      scope.world.measure(level, scope.state.litres);
      scope.queue(scope.world.now + 100 * DAY, "start");
    },
  },
  reactions: [
    {
      to: rained,
      react: ({ state }, event) => void (state.litres += (event.data as { litres: number }).litres),
    },
  ],
};

function simulate(systems: System[], timeline: Plan["timeline"] = []): Simulation {
  const members = Array.from({ length: AGENTS }, () => ({
    sourceId: "",
    name: "",
    household: 0,
    occupation: "none" as const,
    attributes: [],
  }));
  return new Simulation({
    seed: 1,
    saltAt: () => 0,
    endTime: 100 * DAY,
    calendar: new Calendar({ start: "2024-01-01", holidays: [] }),
    schedule: scheduleSettings.parse({}),
    people: new People([], members),
    network: new Network(AGENTS),
    memoryCapacity: 0,
    mind: rulesMind,
    relevance: lexicalRelevance,
    byHand: [],
    systems: systems.map((system) => ({ system, parameters: null })),
    timeline,
  });
}

test("one system changes another through a typed event", async () => {
  const lastLevel = async (systems: System[]) => (await historyOf(simulate(systems))).metrics.at(-1)![2];
  expect(await lastLevel([barrel])).toBe(0);
  expect(await lastLevel([sky, barrel])).toBe(5);
});

test("idle time costs nothing", async () => {
  const simulation = simulate([sky, barrel]);
  const times = [];
  while (!simulation.finished) times.push(await simulation.advance().then(() => simulation.time / DAY));
  expect(times).toEqual([0, 30, 100]);
});

test("the engine draws from a choice's distribution, whatever else is switched on", async () => {
  const { states } = await historyOf(simulate([sky]));
  expect(states.filter(([, , , choice]) => choice === 1).length / AGENTS).toBeCloseTo(0.75, 1);
  expect((await historyOf(simulate([barrel, sky]))).states).toEqual(states);
});

test("an intervention repeats within its hours, and reaches the same share each time", async () => {
  const entry = {
    id: "e",
    action: "sky.seed",
    settings: {},
    atHour: 2,
    everyHours: 3,
    untilHour: 9,
    share: 0.25,
    who: { agents: [], where: [] },
  };
  const { events } = await historyOf(simulate([sky], [entry]));
  const reached = Map.groupBy(
    events.filter(([, , agent]) => agent !== OUTSIDER),
    ([time]) => time / HOUR,
  );
  expect([...reached.keys()]).toEqual([2, 5, 8]);
  const agentsAt = (hour: number) => reached.get(hour)!.map(([, , agent]) => agent);
  expect(agentsAt(2)).toHaveLength(100);
  expect(agentsAt(8)).toEqual(agentsAt(2));
});

test("a system cannot queue into the past or record a non-number", async () => {
  const broken = (start: System["actions"]["start"]) => simulate([{ ...sky, actions: { start } }]).advance();
  await expect(broken((scope) => scope.queue(-1, "start"))).rejects.toThrow("sky queued start for -1");
  await expect(broken(({ world }) => world.measure(level, Number.NaN))).rejects.toThrow(
    "barrel.level is NaN",
  );
});
