import { mean } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { endOf } from "../../../engine/geo/course.ts";
import { minutesUntilClosing } from "../../../engine/geo/opening-hours.ts";
import { DAY, HOUR } from "../../../engine/kernel/calendar.ts";
import type { Mind } from "../../../engine/kernel/question.ts";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { parseStudy } from "../../../engine/study/design/check.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { began, readLeg, settled } from "../../../engine/systems/city/events.ts";
import { pull } from "../../../engine/systems/city/life/gravity.ts";
import { whatNext } from "../../../engine/systems/city/life/questions.ts";
import { radiusOfGyration } from "../../../engine/systems/city/measures/diary.ts";
import { motifOf } from "../../../engine/systems/city/measures/motifs.ts";
import { parameters } from "../../../engine/systems/city/parameters.ts";
import { expectLawfulMovement, live, type Life } from "../../support/city-life.ts";
import { stageOf } from "../../support/lab.ts";
import { fc } from "../../support/properties.ts";

const dayWith = (values: Record<string, unknown> = {}, mind?: Mind) =>
  live(
    stageOf(parseStudy(withValues(readTemplate("daily-life"), { "population.agents": 300, ...values }))),
    mind,
  );
const tripsFor = ({ trips }: Life, activity: string) =>
  trips.filter((trip) => trip.activity === activity).length;

/** Picks any option, and now and then fails. */
const ERRATIC: Mind = {
  answer: ({ question, parameters: own, cases }) =>
    cases.map(({ features, draw }) =>
      draw < 0.05 ? null : (question.rule(features, own) as number[]).map(() => 1),
    ),
};

test("nobody teleports, breaks a one-way rule or is in two places, whatever the mind, schedule and timeline", async () => {
  const timeline = fc.subarray([
    { id: "storm", action: "city.weather", atHour: 12, settings: { wind: 100, overHours: 9 } },
    { id: "closure", action: "city.close", atHour: 9, settings: { hours: 5 } },
    {
      id: "order",
      action: "city.evacuate",
      atHour: 10,
      settings: { urgency: 0.9, dangerHour: 16, liftedHour: 18 },
    },
  ]);
  const order = fc.constantFrom("synchronous", "random", "round-robin", "asynchronous");
  const property = fc.asyncProperty(
    fc.nat(),
    timeline,
    order,
    fc.boolean(),
    fc.constantFrom(1, 5, 45),
    async (seed, entries, turns, isErratic, tick) => {
      const values = {
        seed,
        timeline: entries,
        "schedule.order": turns,
        "systems.city.tickMinutes": tick,
        "population.agents": 40,
        durationDays: 1.3,
      };
      const study = parseStudy(withValues(readTemplate("evacuation"), { ...values, arms: [{ id: "only" }] }));
      const life = await live(stageOf(study), isErratic ? ERRATIC : rulesMind);
      expect(life.trips.length).toBeGreaterThan(40);
      expectLawfulMovement(life);
    },
  );
  await fc.assert(property, { numRuns: 30 });
});

describe("an ordinary weekday", async () => {
  const life = await dayWith();

  test("uses all four modes, with changes of bus, and only those with a car drive", () => {
    expect(new Set(life.trips.map(({ mode }) => mode)).size).toBe(4);
    expect(life.trips.some(({ legs }) => legs.filter(([mode]) => mode === "bus").length > 1)).toBe(true);
    const residents = life.of(settled);
    expect(life.trips.filter(({ mode, agent }) => mode === "drive" && !residents[agent]!.hasCar)).toEqual([]);
  });

  test("a car is always driven from where it was left", () => {
    const drives = life.trips
      .filter(({ mode }) => mode === "drive")
      .map(({ agent, legs }) => ({ agent, ...readLeg(legs.at(-1)!) }));
    for (const own of Map.groupBy(drives, ({ agent }) => agent).values()) {
      expect(own.slice(1).map(({ from }) => from)).toEqual(own.slice(0, -1).map(({ to }) => to));
    }
  });

  test("visitors set off only for places that are open", () => {
    const { places, openingHours } = life.stage.map!;
    const visits = life.trips.filter(({ activity }) => activity === "errand" || activity === "outing");
    const WEDNESDAY = 2;
    expect(visits.length).toBeGreaterThan(100);
    for (const { time, legs } of visits) {
      const [x, y] = legs.at(-1)![3];
      const there = places.filter((place) => place.x === x && place.y === y);
      expect(
        there.some(
          ({ hours }) => minutesUntilClosing(openingHours[hours]!, (WEDNESDAY * DAY + time) / 60) > 0,
        ),
      ).toBe(true);
    }
  });

  test("hunger interrupts work, and work is taken up again", () => {
    const days = Map.groupBy(life.of(began), ({ agent }) => agent)
      .values()
      .map((own) => own.map(({ activity }) => activity).join(" "));
    const working = days.filter((day) => day.includes("work")).toArray();
    expect(working.filter((day) => day.includes("work eat work")).length).toBeGreaterThan(working.length / 2);
  });

  test("its metrics agree with its trips", () => {
    const { trips, last } = life;
    expect(last("city.tripsPerPerson")).toBeCloseTo(trips.length / 300);
    expect(last("city.tripKilometres")).toBeCloseTo(mean(trips.map(({ metres }) => metres / 1000)));
    expect(last("city.modeShare:By bus")).toBeCloseTo(
      trips.filter(({ mode }) => mode === "bus").length / trips.length,
    );
    expect(last("city.wentOut")).toBeCloseTo(new Set(trips.map(({ agent }) => agent)).size / 300);
    expect(last("city.motifs:H")).toBeCloseTo(1 - last("city.wentOut"));
  });

  test("has far more commuting than a Sunday or a holiday", async () => {
    for (const calendar of [{ start: "2024-03-17" }, { start: "2024-03-13", holidays: ["2024-03-13"] }]) {
      const dayOff = await dayWith({ calendar });
      expect(tripsFor(dayOff, "study")).toBe(0);
      expect(tripsFor(dayOff, "work")).toBeLessThan(0.4 * tripsFor(life, "work"));
    }
  });

  test("fares, distance decay and the size of the city each move what they should", async () => {
    expect((await dayWith({ "systems.city.travel.busFare": 6 })).last("city.modeShare:By bus")).toBeLessThan(
      life.last("city.modeShare:By bus") / 2,
    );
    const errandMetres = ({ trips }: Life) =>
      mean(trips.filter(({ activity }) => activity === "errand").map(({ metres }) => metres));
    expect(errandMetres(await dayWith({ "systems.city.plans.distanceDecay": 0 }))).toBeGreaterThan(
      1.5 * errandMetres(life),
    );
    const crowded = await dayWith({ "systems.city.mostResidentsPerAgent": 1000 });
    expect(crowded.last("city.delayMinutes")).toBeGreaterThan(2 * life.last("city.delayMinutes"));
  });
});

test("one taxi carries one party at a time, so the others wait", async () => {
  const free = { "systems.city.travel.taxiBaseFare": 0, "systems.city.travel.taxiFarePerKilometre": 0 };
  const ridesWith = async (taxis: number) =>
    (await dayWith({ ...free, "systems.city.travel.taxisPerThousand": taxis })).trips.filter(
      ({ mode }) => mode === "taxi",
    );
  const [scarce, plenty] = [await ridesWith(1), await ridesWith(100)];
  const legs = scarce.map(({ legs: [leg] }) => readLeg(leg!));
  expect(legs.filter((leg, at) => at > 0 && leg.start < endOf(legs[at - 1]!))).toEqual([]);
  expect(mean(scarce.map(({ waited }) => waited))).toBeGreaterThan(
    2 * mean(plenty.map(({ waited }) => waited)),
  );
  expect(await ridesWith(0)).toEqual([]);
});

test("a need decays at its stated rate", async () => {
  const { states, of } = await dayWith({ "population.agents": 2 });
  const waking = of(began).find(({ agent, time }) => agent === 0 && time > 0)!.time;
  const hunger = async (decay: number) => {
    const life = await dayWith({ "population.agents": 2, "systems.city.needs.hungerDecay": decay });
    return life.states.findLast(
      ([time, variable, agent]) => agent === 0 && variable === "city.hunger" && time <= waking,
    )![3];
  };
  expect(states.every(([, , , value]) => value >= 0 && value <= 1)).toBe(true);
  expect((await hunger(0)) - (await hunger(0.03))).toBeCloseTo((0.03 * waking) / HOUR, 1);
});

test("attitude, norm and control each weigh on an intention", () => {
  const plain = { activity: "errand", attitude: 0.5, norm: 0.5, control: 0.5, isPressing: false } as const;
  const odds = (change: object) => {
    const [changed, other] = whatNext.rule(
      { appraisals: [{ ...plain, ...change }, plain] } as never,
      parameters.parse({}),
    );
    return Math.log(changed! / other!);
  };
  expect([{ attitude: 1 }, { norm: 1 }, { control: 0 }, { isPressing: true }].map(odds)).toEqual(
    [2, 2.5, -2.5, 5].map((value) => expect.closeTo(value)),
  );
});

test("gravity, gyration and motifs match values worked out by hand", () => {
  expect(pull(4, 400, 2) / pull(1, 200, 2)).toBe(1);
  expect(pull(1, 200, 1) / pull(1, 800, 1)).toBe(4);
  expect(
    radiusOfGyration([
      [0, 0],
      [6, 0],
      [6, 8],
      [0, 8],
    ]),
  ).toBe(5);
  const days = [[], [5, 9], [5, 9, 5, 9], [5, 6, 5, 9], [5, 9, 6], [7, 9, 5, 6, 9], [1, 2, 3, 4, 5, 6]];
  expect(days.map((visited) => motifOf(9, visited))).toEqual([
    "H",
    "H-A-H",
    "H-A-H",
    "H-A-B-A-H",
    "H-A-H-B-H",
    "H-A-B-H-C-H",
    "Other",
  ]);
});

test("the city and opinion run in one world, and under rules neither disturbs the other's draws", async () => {
  const [alone, together] = [
    await dayWith({ "population.agents": 30 }),
    await dayWith({ "population.agents": 30, "systems.opinion": {} }),
  ];
  expect(together.trips).toEqual(alone.trips);
  expect(together.series("opinion.extremity").length).toBeGreaterThan(1);
});
