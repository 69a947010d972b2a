import { mean } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { isInside, Projection } from "../../../engine/geo/geometry.ts";
import { HOUR } from "../../../engine/kernel/calendar.ts";
import type { LonLat } from "../../../engine/kernel/city-map.ts";
import { checkStudy, parseStudy } from "../../../engine/study/design/check.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { conferred, counted, settled, warned } from "../../../engine/systems/city/events.ts";
import { verdictOf } from "../../../engine/systems/city/hazards/evacuation.ts";
import { live } from "../../support/city-life.ts";
import { stageOf } from "../../support/lab.ts";

describe("an evacuation", async () => {
  const study = withValues(readTemplate("evacuation"), { "population.agents": 600 });
  const life = await live(stageOf(study, "standard"));
  const { people } = life.stage.cast;
  const flights = life.trips.filter(({ activity }) => activity === "shelter");
  const zones = (study.systems.city as { drawn: { zones: { outline: LonLat[] }[] } }).drawn.zones;
  const subjects = life
    .of(settled)
    .filter(({ longitude, latitude }) =>
      zones.some(({ outline }) => isInside([outline], [longitude, latitude])),
    );

  test("is decided by a majority, or by lot in a tie", () => {
    expect([
      verdictOf([0, 2, 2], 0),
      verdictOf([0, 2], 0.2),
      verdictOf([0, 2], 0.7),
      verdictOf([null], 0.5),
    ]).toEqual(["stay", "leave", "stay", "wait"]);
  });

  test("takes whole households, together and in one vehicle, and only those that heard and decided to go", () => {
    const leavers = new Set(
      life
        .of(conferred)
        .filter(({ verdict }) => verdict === "leave")
        .map(({ agent }) => agent),
    );
    const reached = new Set(life.of(warned).map(({ agent }) => agent));
    expect(flights.length).toBeGreaterThan(30);
    for (const [household, trips] of Map.groupBy(flights, ({ agent }) => people.householdOf(agent))) {
      expect(trips.map(({ agent }) => agent)).toEqual(people.households[household]);
      expect(new Set(trips.map(({ legs }) => JSON.stringify(legs))).size).toBe(1);
      expect(trips.filter(({ vehicles }) => vehicles > 0).length).toBeLessThanOrEqual(1);
      expect(trips.every(({ agent }) => leavers.has(agent) && reached.has(agent))).toBe(true);
    }
    expect(reached.isSubsetOf(new Set(subjects.map(({ agent }) => agent)))).toBe(true);
  });

  test("has outcomes that agree with its trips", () => {
    const safe = new Set(flights.filter(({ arrives }) => arrives <= 19 * HOUR).map(({ agent }) => agent));
    const leftBehind = (group: typeof subjects) => mean(group.map(({ agent }) => Number(!safe.has(agent))));
    expect(life.last("city.leftBehind")).toBeCloseTo(leftBehind(subjects));
    expect(mean(life.of(counted).map((fate) => Number(fate.leftBehind)))).toBeCloseTo(leftBehind(subjects));
    expect(life.last("city.leftBehindByCar:No car")).toBeCloseTo(
      leftBehind(subjects.filter(({ hasCar }) => !hasCar)),
    );
    const cleared = 14 * HOUR + HOUR * life.last("city.clearance");
    const shareBy = (time: number) => mean(flights.map(({ arrives }) => Number(arrives <= time)));
    expect([shareBy(cleared + 0.5) >= 0.9, shareBy(cleared - 0.5) < 0.9]).toEqual([true, true]);
  });

  test("gets the same first votes when it is ordered a little earlier", async () => {
    const firstVotes = ({ of }: typeof life) =>
      new Map(
        of(conferred)
          .reverse()
          .map(({ agent, vote }) => [agent, vote]),
      );
    expect(
      firstVotes(await live(stageOf(withValues(study, { "timeline.order.atHour": 13.9 }), "standard"))),
    ).toEqual(firstVotes(life));
  });

  test("closes its zones to visitors when the danger arrives", () => {
    const projection = new Projection(life.stage.map!.origin);
    const visits = life.trips.filter(
      ({ place, legs }) =>
        place !== "home" &&
        zones.some(({ outline }) => isInside([outline], projection.toLonLat(legs.at(-1)![3]))),
    );
    expect([visits.length > 0, visits.filter(({ time }) => time >= 19 * HOUR)]).toEqual([true, []]);
  });

  test("that reaches nobody leaves everyone behind, with no time to clear", async () => {
    const unheard = await live(
      stageOf(withValues(study, { "timeline.order.share": 0, "population.agents": 100 }), "standard"),
    );
    expect([
      unheard.last("city.compliance"),
      unheard.last("city.leftBehind"),
      unheard.series("city.clearance"),
    ]).toEqual([0, 1, []]);
  });

  test("ends with evacuees going home when it is lifted", async () => {
    const lifted = await live(
      stageOf(
        withValues(study, { "timeline.order.settings.liftedHour": 21, "population.agents": 100 }),
        "early",
      ),
    );
    const evacuees = lifted.trips.filter(({ activity }) => activity === "shelter");
    expect(evacuees.length).toBeGreaterThan(0);
    for (const { agent, time } of evacuees) {
      const next = lifted.trips.find((trip) => trip.agent === agent && trip.time > time)!;
      expect([next.place, next.time >= 21 * HOUR]).toEqual(["home", true]);
    }
  });

  test("keeps its outcomes when the order is repeated past the danger, and counts a later danger afresh", async () => {
    const small = withValues(study, {
      "population.agents": 100,
      "timeline.order.settings.liftedHour": 20,
      "timeline.order.everyHours": 2,
    });
    const repeated = await live(stageOf(small, "standard"));
    expect(repeated.last("city.compliance")).toBeGreaterThanOrEqual(repeated.last("city.evacuated"));
    expect(repeated.last("city.evacuated")).toBeGreaterThan(0.3);

    const unheard = {
      id: "second",
      action: "city.evacuate",
      atHour: 34,
      share: 0,
      settings: { dangerHour: 40 },
    };
    const twice = await live(
      stageOf(parseStudy({ ...small, durationDays: 2, timeline: [...small.timeline, unheard] }), "standard"),
    );
    expect(["compliance", "evacuated", "leftBehind"].map((name) => twice.last(`city.${name}`))).toEqual([
      0, 0, 1,
    ]);
  });

  test("to a shelter inside the zone is warned of", () => {
    const { warnings } = checkStudy(
      withValues(study, { "systems.city.drawn.shelters.0.at": [-56.16, -34.92] }),
    );
    expect(warnings.join()).toContain("“North school” lies in a zone that is evacuated");
  });

  test.each([
    [{ "timeline.order.settings.liftedHour": 3 }, "liftedHour must be 0, or not before the danger"],
    [{ "systems.city.drawn.zones": [] }, "systems.city.drawn.zones must have a zone"],
    [
      { "systems.city.drawn.shelters": [], "systems.city.drawn.exits": [] },
      "systems.city.drawn.shelters must have a shelter",
    ],
    [
      { "timeline.order.settings.zone": "Beach" },
      "timeline.order.settings.zone must be empty, or a zone that is drawn on the map: Old town",
    ],
    [
      { "systems.city.drawn.exits.0.at": [2.35, 48.85] },
      "systems.city.drawn.exits has “North road”, which lies outside Central Montevideo",
    ],
    [
      { "timeline.order.settings.dangerHour": 3 },
      "timeline.order.settings.dangerHour must be after the order",
    ],
    [{ "systems.city.map": "atlantis" }, "systems.city.map must be one of montevideo"],
  ])("that cannot work is refused in the form", (values, expected) => {
    expect(
      checkStudy(withValues(study, values))
        .issues.map(({ path, message }) => `${path} ${message}`)
        .join(),
    ).toContain(expected);
  });
});
