import { mean } from "simple-statistics";
import { expect, test } from "vitest";
import type { Mind } from "../../../engine/kernel/question.ts";
import { total } from "../../../engine/kernel/shares.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { accounted, decreed, delivered } from "../../../engine/systems/commons/events.ts";
import { paid } from "../../../engine/systems/economy/events.ts";
import { live, type Life } from "../../support/city-life.ts";
import { answering, erratic } from "../../support/economy.ts";
import { stageWith } from "../../support/party.ts";
import { fc } from "../../support/properties.ts";

const TEMPLATE = { ...readTemplate("water"), arms: [{ id: "main", title: "", factors: {}, overrides: {} }] };
const town = (values: Record<string, unknown> = {}, mind?: Mind) => live(stageWith(values, TEMPLATE), mind);
const meanOf = (life: Life, name: string) => mean(life.series(`commons.${name}`));
const powers = (...allowed: string[]) =>
  Object.fromEntries(
    ["rations", "prices", "appeals"].map((power) => [
      `systems.commons.authority.${power}`,
      allowed.includes(power),
    ]),
  );

test("water is conserved, whatever the settings, the schedule and the answers", async () => {
  const within = (min: number, max: number) => fc.double({ min, max, noNaN: true });
  const settings = fc.record({
    seed: fc.nat(1e6),
    durationDays: within(1, 60),
    "population.agents": fc.integer({ min: 2, max: 30 }),
    "schedule.order": fc.constantFrom("synchronous", "random", "round-robin", "priority", "asynchronous"),
    "schedule.activeShare": within(0, 1),
    "systems.commons.stepDays": within(0.5, 10),
    "systems.commons.reservoir.capacity": fc.integer({ min: 1, max: 3000 }),
    "systems.commons.reservoir.startsAt": fc.constantFrom(0, 1),
    "systems.commons.reservoir.inflow": within(0, 600),
    "systems.commons.reservoir.evaporation": within(0, 1),
    "systems.commons.aid.relief.supply": within(0, 100),
  });
  await fc.assert(
    fc.asyncProperty(settings, fc.boolean(), async (values, isErratic) => {
      const steps = (await town(values, isErratic ? erratic : undefined)).of(accounted);
      const capacity = values["systems.commons.reservoir.capacity"] * values["population.agents"];
      let [level, stored] = [values["systems.commons.reservoir.startsAt"] * capacity, 0];
      for (const step of steps) {
        level += step.inflow - step.evaporated - step.drawn - step.spilled;
        stored += step.brought - step.handedOut;
        expect([step.level, step.stored, level >= 0 && level <= capacity && stored >= 0]).toEqual([
          level,
          stored,
          true,
        ]);
      }
      expect(steps.length).toBeGreaterThan(0);
    }),
    { numRuns: 60 },
  );
});

test("feedback and each of the authority's measures save water", async () => {
  const levelWith = async (values: object) =>
    meanOf(await town({ "systems.commons.feedback": false, ...powers(), ...values }), "level");
  const unchecked = await levelWith({});
  for (const values of [
    { "systems.commons.feedback": true },
    powers("rations"),
    powers("prices"),
    powers("appeals"),
  ])
    expect(await levelWith(values)).toBeGreaterThan(unchecked);
});

test("a ration holds whatever households ask for, and the authority that sets it is the character", async () => {
  const life = await town(
    { durationDays: 6 },
    answering({ "commons.draw": 15, "commons.ration": [0, 0, 1] }),
  );
  expect([life.series("commons.use"), life.last("commons.rationed")]).toEqual([[50, 50], 1]);
  expect(life.of(decreed)[0]).toMatchObject({ agent: life.stage.cast.people.find("authority"), ration: 50 });
});

test("a dry reservoir is shared by those who draw at once, and leaves the last in turn with nothing", async () => {
  const dry = {
    "systems.commons.reservoir.startsAt": 0,
    "systems.commons.reservoir.inflow": 35,
    "systems.commons.aid": [],
    durationDays: 9,
  };
  const [together, inTurn] = [await town(dry), await town({ ...dry, "schedule.order": "random" })];
  expect([together.last("commons.short"), together.last("commons.inequality") < 0.01]).toEqual([1, true]);
  expect(inTurn.last("commons.short")).toBeLessThan(0.7);
  expect(inTurn.states.some(([, , , litres]) => litres === 0)).toBe(true);
});

test("aid reaches those who are short", async () => {
  const [helped, left] = [
    await town({ "systems.commons.aid.relief.supply": 20 }),
    await town({ "systems.commons.aid": [] }),
  ];
  expect([meanOf(helped, "short"), meanOf(left, "short") > 0.1]).toEqual([0, true]);
  expect(helped.of(delivered)[0]).toMatchObject({ group: "relief", plan: "neediest" });
});

test("with the economy on, households pay for what they drew", async () => {
  const life = await town({ "systems.economy": {}, durationDays: 30, ...powers() });
  const billed = total(life.of(paid).flatMap(({ purpose, cents }) => (purpose === "bill" ? cents : [])));
  // $2 for 1,000 litres, and each bill is rounded to the cent.
  expect(billed / total(life.of(accounted).map(({ drawn }) => drawn))).toBeCloseTo(0.2, 3);
});
