import { describe, expect, test } from "vitest";
import { isInside, Projection } from "../../../engine/geo/geometry.ts";
import { linkEnd, nodePoint } from "../../../engine/geo/streets.ts";
import { HOUR } from "../../../engine/kernel/calendar.ts";
import type { LonLat, Point } from "../../../engine/kernel/city-map.ts";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { parseStudy } from "../../../engine/study/design/check.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { rehearse } from "../../../engine/study/planning/rehearsal.ts";
import { runUnrecorded } from "../../../engine/study/run/stage.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { began, readLeg, settled, warned, weatherTurned } from "../../../engine/systems/city/events.ts";
import { severityOf, weatherAt, weatherInWords } from "../../../engine/systems/city/hazards/weather.ts";
import { live, type Life } from "../../support/city-life.ts";
import { stageOf } from "../../support/lab.ts";
import { scriptedModel } from "../../support/scripted-model.ts";

const MIDDLE: LonLat[] = [
  [-56.18, -34.908],
  [-56.165, -34.908],
  [-56.165, -34.897],
  [-56.18, -34.897],
];

const studyWith = (timeline: object[], values: Record<string, unknown> = {}) =>
  parseStudy(
    withValues(readTemplate("daily-life"), {
      "population.agents": 300,
      "systems.city.drawn.zones": [{ name: "Middle", outline: MIDDLE }],
      timeline,
      ...values,
    }),
  );
const dayWith = (...timeline: object[]) => live(stageOf(studyWith(timeline)));
const wind = (speed: number, atHour = 0) => ({
  id: "wind",
  action: "city.weather",
  atHour,
  settings: { wind: speed, rain: 0 },
});

function inZone({ stage }: Life, outline: LonLat[]) {
  const projection = new Projection(stage.map!.origin);
  return (point: Point) => isInside([outline.map((corner) => projection.toPoint(corner))], point);
}

describe("weather", async () => {
  const fair = await dayWith();

  test("moves evenly, and is put into words", () => {
    const halfWay = weatherAt(
      {
        from: { wind: 0, rain: 0, celsius: 20 },
        to: { wind: 140, rain: 20, celsius: 40 },
        since: 100,
        until: 300,
      },
      200,
    );
    expect([severityOf(halfWay), weatherInWords(halfWay)]).toEqual([
      70 / 120,
      "a gale and heavy rain and hot",
    ]);
  });

  test("a gale slows the roads, closes the parks and keeps some people in", async () => {
    const gale = await dayWith(wind(66));
    expect(gale.last("city.delayMinutes")).toBeGreaterThan(fair.last("city.delayMinutes") + 1);
    expect(gale.last("city.visits")).toBeLessThan(0.8 * fair.last("city.visits"));
    const parks = new Set(
      gale.stage.map!.places.filter(({ kind }) => kind === "park").map(({ x, y }) => `${x},${y}`),
    );
    const parkVisits = ({ trips }: Life) =>
      trips.filter(({ legs }) => parks.has(legs.at(-1)![3].join())).length;
    expect([parkVisits(fair) > 0, parkVisits(gale)]).toEqual([true, 0]);
  });

  test("a hurricane at noon changes nothing before it, and then stops buses, closes everything and sends people home", async () => {
    const storm = await dayWith(wind(130, 12));
    const isBefore = ({ time }: { time: number }) => time < 12 * HOUR;
    expect(storm.trips.filter(isBefore)).toEqual(fair.trips.filter(isBefore));
    expect(new Set(storm.trips.filter((trip) => !isBefore(trip)).map(({ mode }) => mode))).toEqual(
      new Set(["walk", "drive"]),
    );
    expect(
      storm
        .of(began)
        .filter((event) => !isBefore(event) && ["work", "errand", "outing"].includes(event.activity)),
    ).toEqual([]);
    expect(storm.series("city.activity")[16]).toBeLessThan(0.1);
    expect(storm.of(weatherTurned).map(({ text }) => text)).toEqual(
      Array(300).fill("a hurricane, with everything closed and no buses or taxis"),
    );
  });
});

describe("a warning", () => {
  const TEXT = "Beware of the tide";
  const warning = (share: number, zone = "") => ({
    id: "warning",
    action: "city.warn",
    atHour: 6,
    share,
    settings: { text: TEXT, threat: 0.9, zone },
  });

  test("keeps in those whom it reaches, and not the others", async () => {
    const life = await dayWith(warning(0.5));
    const reached = new Set(life.of(warned).map(({ agent }) => agent));
    const trips = Object.groupBy(life.trips, ({ agent }) => (reached.has(agent) ? "reached" : "others"));
    expect(reached.size).toBe(150);
    expect(trips.reached!.length).toBeLessThan(trips.others!.length / 2);
  });

  test("is not cancelled by a milder one", async () => {
    const milder = { id: "milder", action: "city.warn", atHour: 7, settings: { threat: 0.1, hours: 0.5 } };
    expect((await dayWith(warning(1), milder)).trips.length).toBeLessThan(
      1.2 * (await dayWith(warning(1))).trips.length,
    );
  });

  test("between two ticks does the same in a run that is resumed just before it", async () => {
    const stage = stageOf(
      studyWith([wind(100, 10.1), { ...warning(1), atHour: 10.2 }], {
        "systems.city.tickMinutes": 30,
        durationDays: 0.5,
      }),
    );
    const first = stage.simulate(rulesMind);
    await runUnrecorded(first, () => first.time > 10 * HOUR);
    const resumed = stage.simulate(rulesMind, {
      past: { checkpoint: structuredClone(first.checkpoint()), events: [], states: [] },
    });
    expect((await runUnrecorded(resumed)).digest).toBe((await runUnrecorded(first)).digest);
  });

  test("for a zone reaches its residents, and nobody at home elsewhere", async () => {
    const life = await dayWith({ ...warning(1, "Middle"), atHour: 2 });
    const residents = life
      .of(settled)
      .filter(({ longitude, latitude }) => isInside([MIDDLE], [longitude, latitude]));
    expect(life.of(warned).map(({ agent }) => agent)).toEqual(residents.map(({ agent }) => agent));
  });

  test("enters the prompts of those whom it reaches, and no others", async () => {
    const stage = stageOf(studyWith([warning(0.5)], { "population.agents": 8, durationDays: 0.5 }));
    const model = scriptedModel();
    await runUnrecorded(rehearse(stage, model));
    const told = model.requests
      .filter(({ prompt }) => JSON.stringify(prompt).includes(TEXT))
      .map(({ owner }) => owner!.agent);
    expect(new Set(told)).toEqual(new Set((await live(stage)).of(warned).map(({ agent }) => agent)));
    expect(new Set(told).size).toBe(4);
  });
});

test("a closed area has no visitors and no through traffic, until it opens again", async () => {
  const life = await dayWith({
    id: "closure",
    action: "city.close",
    atHour: 6,
    settings: { zone: "Middle", hours: 10 },
  });
  const { streets } = life.stage.map!;
  const isClosed = inZone(life, MIDDLE);
  const legsOf = (trips: Life["trips"]) =>
    trips
      .flatMap(({ legs }) => legs.map(readLeg))
      .filter(({ mode, links }) => mode !== "bus" && links.length > 0);
  const crossing = (trips: Life["trips"]) =>
    legsOf(trips).filter(({ links }) => {
      const nodes = [streets.linkStart[links[0]!]!, ...links.map((link) => linkEnd(streets, link))].map(
        (node) => isClosed(nodePoint(streets, node)),
      );
      return !nodes[0] && !nodes.at(-1) && nodes.includes(true);
    });
  const { during, after } = Object.groupBy(
    life.trips.filter(({ time }) => time >= 6 * HOUR),
    ({ time }) => (time < 16 * HOUR ? "during" : "after"),
  );
  const visiting = (trips: Life["trips"]) =>
    trips.filter(({ place, legs }) => place !== "home" && isClosed(legs.at(-1)![3]));
  expect([crossing(during!), visiting(during!)]).toEqual([[], []]);
  expect([crossing(after!).length > 0, visiting(after!).length > 0]).toEqual([true, true]);
});
