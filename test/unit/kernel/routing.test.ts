import { describe, expect, test } from "vitest";
import { BusPlanner } from "../../../engine/geo/bus-planner.ts";
import { courseOf, positionOn } from "../../../engine/geo/course.ts";
import { distance, Projection } from "../../../engine/geo/geometry.ts";
import { costsBy, Router } from "../../../engine/geo/router.ts";
import { linkEnd, nodePoint } from "../../../engine/geo/streets.ts";
import { Timetable } from "../../../engine/geo/timetable.ts";
import { SHIPPED_ONLY } from "../../../engine/inputs/catalogue.ts";
import { BusNetwork } from "../../../engine/inputs/city/bus-network.ts";
import { unpackMap } from "../../../engine/inputs/city/city.ts";
import { HOUR } from "../../../engine/kernel/calendar.ts";
import {
  ACCESS,
  type Access,
  type BusLine,
  type CityMap,
  type Streets,
} from "../../../engine/kernel/city-map.ts";
import { Random } from "../../../engine/kernel/random.ts";
import { travel } from "../../../engine/systems/city/travel/parameters.ts";
import { Traffic } from "../../../engine/systems/city/travel/traffic.ts";
import { fc } from "../../support/properties.ts";
import { buildTown, corner } from "../../support/town.ts";

const pointAt = ({ origin }: CityMap, column: number, row: number) =>
  new Projection(origin).toPoint(corner(column, row));

/** Dijkstra's algorithm as it is taught, with no queue and no bound. */
function plainDijkstra(
  streets: Streets,
  access: Access,
  costs: Float64Array,
  from: number,
  isBarred: (node: number) => boolean,
) {
  const allowed = [...costs.keys()].filter(
    (link) => streets.access[link]! & ACCESS[access] && !isBarred(linkEnd(streets, link)),
  );
  const exits = Map.groupBy(allowed, (link) => streets.linkStart[link]!);
  const best = new Map([[from, 0]]);
  const open = new Set([from]);
  while (open.size > 0) {
    const node = [...open].reduce((a, b) => (best.get(b)! < best.get(a)! ? b : a));
    open.delete(node);
    for (const link of exits.get(node) ?? []) {
      const [next, cost] = [linkEnd(streets, link), best.get(node)! + costs[link]!];
      if (cost >= (best.get(next) ?? Infinity)) continue;
      best.set(next, cost);
      open.add(next);
    }
  }
  return best;
}

function expectCheapestRoutes(streets: Streets, access: Access, seed: number, barredShare: number): void {
  const random = new Random(seed, "routes");
  const router = new Router(streets, access);
  if (router.nodes.length === 0) return;
  const costs = costsBy(streets, (street) => 1 / streets.speedLimit[street]!);
  costs.byLink = costs.byLink.map((cost) => (random.next() < 0.3 ? cost * random.between(1, 20) : cost));
  const isBarred = (node: number) => new Random(seed, "barred", node).next() < barredShare;
  const anyNode = () => router.nodes[random.below(router.nodes.length)]!;
  const from = anyNode();
  const best = plainDijkstra(streets, access, costs.byLink, from, isBarred);
  for (const to of Array.from({ length: 20 }, anyNode)) {
    const links = router.route(from, to, costs, isBarred);
    expect(links !== null).toBe(best.has(to));
    if (barredShare === 0) expect(links).not.toBeNull();
    if (links === null) continue;
    expect(links.reduce((sum, link) => sum + costs.byLink[link]!, 0)).toBeCloseTo(best.get(to)!, 6);
    expect([from, ...links.map((link) => linkEnd(streets, link))]).toEqual([
      ...links.map((link) => streets.linkStart[link]),
      to,
    ]);
  }
}

const streetTags = fc.array(
  fc.constantFrom<Record<string, string>>(
    {},
    {},
    { oneway: "yes" },
    { oneway: "-1" },
    { maxspeed: "70" },
    { highway: "footway" },
  ),
  { minLength: 1, maxLength: 60 },
);
const access = fc.constantFrom<Access>("walk", "drive", "bus");

describe("routes", () => {
  test("cost what plain Dijkstra's do, in any town, with any traffic and barriers", async () => {
    const property = fc.asyncProperty(
      streetTags,
      access,
      fc.nat(),
      fc.constantFrom(0, 0.2),
      async (tags, kind, seed, barred) => {
        const { map } = await buildTown({ size: 6, streetTags: [{}, ...tags] });
        expectCheapestRoutes(map.streets, kind, seed, barred);
      },
    );
    await fc.assert(property, { numRuns: 60 });
  });

  test("cost what plain Dijkstra's do on the built-in city", () => {
    const { streets } = unpackMap(SHIPPED_ONLY.get("city", "montevideo").content);
    fc.assert(
      fc.property(access, fc.nat(), (kind, seed) => expectCheapestRoutes(streets, kind, seed, 0)),
      { numRuns: 12 },
    );
  });

  test("never drive against a one-way tag, though walkers may", async () => {
    // Every block of the grid is drawn eastward or northward, and the 60 of them take the tags in turn.
    const property = fc.asyncProperty(
      fc.array(fc.constantFrom("no", "yes", "-1"), { minLength: 60, maxLength: 60 }),
      fc.nat(),
      async (ways, seed) => {
        const { streets } = (
          await buildTown({ size: 6, streetTags: ways.map((oneway) => ({ oneway, name: oneway })) })
        ).map;
        const router = new Router(streets, "drive");
        const [from, to] = new Random(seed, "ends")
          .sample(router.nodes.length, 2)
          .map((index) => router.nodes[index]!);
        for (const link of to === undefined
          ? []
          : router.route(
              from!,
              to,
              costsBy(streets, () => 1),
            )!) {
          const [start, end] = [
            nodePoint(streets, streets.linkStart[link]!),
            nodePoint(streets, linkEnd(streets, link)),
          ];
          const isAsDrawn = end[0] + end[1] > start[0] + start[1];
          expect(streets.names[link >> 1]).not.toBe(isAsDrawn ? "-1" : "yes");
        }
        expect(streets.access.every((bits) => bits & ACCESS.walk)).toBe(true);
      },
    );
    await fc.assert(property, { numRuns: 40 });
  });
});

describe("in a grid of 100 m blocks", async () => {
  const { map } = await buildTown();
  const { streets } = map;
  const network = new BusNetwork(streets);
  const nodeAt = (column: number, row: number) => network.stopAt(pointAt(map, column, row))!;
  const [street] = network.hopsAlong([nodeAt(0, 0), nodeAt(1, 0)]) as [[number]];

  test("a course passes each link in its own time", () => {
    const links = network.hopsAlong([nodeAt(0, 0), nodeAt(2, 0)])[0]!;
    const course = courseOf(streets, {
      start: 100,
      from: pointAt(map, 0, -0.5),
      to: pointAt(map, 2, 0),
      links,
      seconds: [50, 10, 100, 0],
    });
    const expected = [
      [0, 0, -0.5],
      [125, 0, -0.25],
      [155, 0.5, 0],
      [185, 1.25, 0],
      [999, 2, 0],
    ] as const;
    for (const [time, column, row] of expected)
      expect(distance(positionOn(course, time), pointAt(map, column, row))).toBeLessThan(0.2);
  });

  describe("traffic", () => {
    // 100 m at 60% of 30 km/h is 20 s, and 600 vehicles an hour are 150 in a period.
    const trafficOf = (vehiclesEach: number, roadSpeed = 1) => {
      const traffic = new Traffic(streets, travel.parse({}), new Map(), vehiclesEach);
      traffic.survey(0, roadSpeed);
      return traffic;
    };

    test("slows by the BPR curve, and with the weather", () => {
      const traffic = trafficOf(60);
      const times = [0, 1, 2].map(() => traffic.drive(street, 0)[0]!);
      [20, 20 * (1 + 0.15 * 0.4 ** 4), 20 * (1 + 0.15 * 0.8 ** 4)].forEach((seconds, index) =>
        expect(times[index]).toBeCloseTo(seconds, 1),
      );
      expect(trafficOf(1, 0.5).drive(street, 0)[0]).toBeCloseTo(40, 1);
    });

    test("lets no more through a bottleneck than its capacity, in the order of arrival", () => {
      fc.assert(
        fc.property(fc.integer({ min: 1, max: 400 }), (vehiclesEach) => {
          const traffic = trafficOf(vehiclesEach);
          const times = Array.from(
            { length: Math.ceil(1200 / vehiclesEach) + 1 },
            () => traffic.drive(street, 0)[0]!,
          );
          expect(times).toEqual(times.toSorted((a, b) => a - b));
          expect(times.at(-1)! - 23).toBeCloseTo((HOUR * vehiclesEach * (times.length - 1)) / 600, 0);
        }),
      );
    });

    test("sends later drivers around a queue, once they have seen it", () => {
      const traffic = trafficOf(150);
      const route = () => new Router(streets, "drive").route(nodeAt(0, 0), nodeAt(1, 0), traffic.costs)!;
      traffic.drive(street, 0);
      expect(route()).toEqual(street);
      traffic.survey(0, 1);
      expect(route()).toHaveLength(3);
      traffic.survey(HOUR, 1);
      expect(route()).toEqual(street);
    });
  });

  describe("buses", () => {
    const line = (corners: [number, number][], departures: number[][]): BusLine => {
      const stops = corners.map(([column, row]) => nodeAt(column, row));
      const weekday = Int32Array.from(departures.flat());
      return {
        name: "",
        stops,
        hops: network.hopsAlong(stops),
        times: { weekday, saturday: new Int32Array(), sunday: new Int32Array() },
      };
    };
    const lines = [
      line(
        [
          [0, 0],
          [5, 0],
          [11, 0],
        ],
        [
          [600, 700, 800],
          [1800, 1900, 2000],
          [86_700, 86_800, 86_900],
        ],
      ),
      line(
        [
          [11, 1],
          [11, 11],
        ],
        [
          [850, 1000],
          [1000, 1150],
          [2200, 2350],
        ],
      ),
    ];
    const service = { first: 0, last: 0, headway: 600, metresPerSecond: 5 };
    const plan = (time: number, yesterday: "weekday" | "sunday", isBarred?: (node: number) => boolean) =>
      new BusPlanner(streets, lines).plan({
        from: pointAt(map, 0, 1),
        to: pointAt(map, 11, 11),
        time,
        before: Infinity,
        secondsPerMetre: 1,
        timetable: new Timetable(streets, lines, service, "weekday", yesterday),
        isBarred,
      });

    test("a plan walks, waits, rides, changes on foot and takes the first bus that can be caught", () => {
      const found = plan(400, "sunday")!;
      expect(found.rides).toEqual([
        { line: 0, board: 0, alight: 2, leaves: 600 },
        { line: 1, board: 0, alight: 1, leaves: 1000 },
      ]);
      expect([Math.round(found.arrives), found.secondsAboard]).toEqual([1150, 350]);
      expect(Math.round(plan(550, "sunday")!.arrives)).toBe(2350);
      expect(plan(1750, "sunday")).toBeNull();
    });

    test("yesterday's bus past 24:00 runs this morning", () => {
      expect(Math.round(plan(0, "weekday")!.arrives)).toBe(1000);
      expect(Math.round(plan(0, "sunday")!.arrives)).toBe(1150);
    });

    test("a closed stop is not used", () => {
      expect(plan(400, "sunday", (node) => node === nodeAt(11, 1))).toBeNull();
    });
  });
});
