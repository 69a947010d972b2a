import { describe, expect, test } from "vitest";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { runUnrecorded } from "../../../engine/study/run/stage.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { planned } from "../../../engine/systems/cognition/events.ts";
import { live, type Life } from "../../support/city-life.ts";
import { also, lifeWith, stageWith } from "../../support/party.ts";

const setState = (variable: string, value: number, everyHours = 0) => ({
  id: "set",
  action: "agents.setState",
  everyHours,
  settings: { variable, value },
});

describe("emotions", () => {
  const POLARIZATION = readTemplate("polarization");
  const withOpinion = (values: Record<string, unknown>) =>
    live(
      stageWith(
        { "systems.cognition": {}, "timeline.persuader.settings.side": "opposite", arms: null, ...values },
        POLARIZATION,
      ),
    );
  const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

  test("rise with an event, and fade by half in each half-life", async () => {
    const memory = {
      id: "m",
      action: "agents.plantMemory",
      atHour: 1,
      settings: { emotion: "fear", importance: 4 },
    };
    const life = await withOpinion({ timeline: [memory], durationDays: 0.3 });
    expect(life.series("cognition.fear").filter((_, hour) => hour % 3 === 1)).toEqual([3, 2, 1.5]);
  });

  test("come from opposing views, and anger closes minds", async () => {
    const [feeling, numb] = [
      await withOpinion({}),
      await withOpinion({ "systems.cognition.parts.emotions": false }),
    ];
    expect(Math.max(...feeling.series("cognition.anger"))).toBeGreaterThan(2);
    expect(feeling.last("opinion.extremity")).toBeGreaterThan(numb.last("opinion.extremity"));
    expect(numb.last("opinion.extremity")).toBe(
      (await withOpinion({ "systems.cognition": null })).last("opinion.extremity"),
    );
  });

  test("and needs feed each other, and fear keeps people in", async () => {
    const usual = await lifeWith();
    const [afraid, lonely] = [
      await lifeWith(also(setState("cognition.fear", 10, 1))),
      await lifeWith(also(setState("city.social", 0, 1))),
    ];
    const safety = ({ states }: Life) =>
      mean(states.filter(([, variable]) => variable === "city.safety").map(([, , , value]) => value));
    expect(afraid.trips.length).toBeLessThan(usual.trips.length / 2);
    expect(safety(afraid)).toBeLessThan(safety(usual));
    expect(mean(lonely.series("cognition.sadness"))).toBeGreaterThan(
      mean(usual.series("cognition.sadness")) + 1,
    );
  });

  test("and a warning revise the day's plans", async () => {
    const life = await lifeWith({
      ...also({ id: "w", action: "city.warn", atHour: 10, settings: {} }),
      "population.agents": 100,
      durationDays: 1,
    });
    const revisions = life.of(planned).filter(({ cause }) => cause === "the warning");
    const timeAtHome = (plans: typeof revisions) =>
      plans.flatMap(({ blocks }) => blocks.flat()).filter((part) => part === "time at home").length;
    const drafts = life
      .of(planned)
      .filter(({ cause, agent }) => cause === null && revisions.some((each) => each.agent === agent));
    expect(revisions.length).toBeGreaterThan(5);
    expect(timeAtHome(revisions)).toBeGreaterThan(timeAtHome(drafts));
  });

  test("that an event leaves alone leave the plan alone", async () => {
    const memory = { id: "m", action: "agents.plantMemory", atHour: 13, settings: { emotion: "none" } };
    const parts = { emotions: false, conversation: false, reflection: false, observation: false };
    const life = await lifeWith({ timeline: [memory], "systems.cognition.parts": parts, durationDays: 1 });
    expect(life.of(planned).map(({ cause }) => cause)).toEqual(Array.from({ length: 25 }, () => null));
  });

  test("cost nothing while nothing happens", async () => {
    const simulation = stageWith({
      systems: { cognition: {} },
      timeline: [],
      outcomes: [],
      arms: null,
      durationDays: 3650,
      "population.agents": 2,
    }).simulate(rulesMind);
    let instants = 0;
    await runUnrecorded(simulation, () => ++instants < 0);
    expect(instants).toBeLessThan(1010);
  });
});

test("an attitude moves toward what is argued, as worked out by hand", async () => {
  const argument = {
    id: "a",
    action: "agents.tell",
    atHour: 1,
    settings: { topic: "car-free", stance: 10, emotion: "none" },
  };
  const life = await lifeWith({
    timeline: [argument],
    durationDays: 0.1,
    "systems.cognition.topics.car-free.spread": 0,
  });
  // From 5, by a rate of 0.3 × a neutral warmth of 0.5 × a gap of 5.
  expect(life.last("cognition.attitude:car-free")).toBeCloseTo(5.75);
});
