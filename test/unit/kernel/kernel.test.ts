import { mean, sampleCorrelation } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { Calendar, DAY, HOUR } from "../../../engine/kernel/calendar.ts";
import { EventQueue } from "../../../engine/kernel/event-queue.ts";
import type { RecordedEvent } from "../../../engine/kernel/history.ts";
import { keepInMind } from "../../../engine/kernel/self/working-memory.ts";
import { pick, Random } from "../../../engine/kernel/random.ts";
import { turnsOf, type ScheduleSettings } from "../../../engine/kernel/schedule.ts";
import { fc } from "../../support/properties.ts";

const upTo = (length: number) => Array.from({ length }, (_, index) => index);

describe("keyed randomness", () => {
  const draws: Record<string, (index: number) => number> = {
    seed: (index) => new Random(index, "a").next(),
    purpose: (index) => new Random(1, `a${index}`).next(),
    agent: (index) => new Random(1, "a", index).next(),
    time: (index) => new Random(1, "a", 0, index * 2 ** 28).next(),
    occurrence: (index) => new Random(1, "a", 0, 0, index).next(),
  };

  test.each(Object.keys(draws))("neighbouring values of %s give uniform, unrelated draws", (part) => {
    const values = upTo(10_000).map(draws[part]!);
    const tenths = upTo(10).map((tenth) => values.filter((value) => Math.floor(10 * value) === tenth).length);
    const chiSquared = tenths.reduce((sum, count) => sum + (count - 1000) ** 2 / 1000, 0);
    expect(chiSquared).toBeLessThan(27.9); // The 99.9th percentile with 9 degrees of freedom.
    expect(Math.abs(sampleCorrelation(values.slice(1), values.slice(0, -1)))).toBeLessThan(0.035);
    expect(new Set(values).size).toBe(values.length);
  });

  test("a sample is distinct and in range, and starts with any smaller sample", () => {
    fc.assert(
      fc.property(fc.nat(), fc.nat(200), fc.nat(200), (seed, size, count) => {
        const sample = new Random(seed, "a").sample(size, count);
        expect(new Set(sample).size).toBe(Math.min(size, count));
        expect(sample.every((value) => value >= 0 && value < size)).toBe(true);
        expect(new Random(seed, "a").sample(size, count + 5).slice(0, sample.length)).toEqual(sample);
      }),
    );
  });

  test("a draw falls on the weights laid end to end, and never on a zero", () => {
    expect([0, 0.24, 0.25, 0.999].map((draw) => pick([0, 1, 0, 3, 0], draw))).toEqual([1, 1, 3, 3]);
    expect(() => pick([0, 0], 0.5)).toThrow("needs some weight");
  });
});

test("events leave the queue by time, priority and arrival, also across a save", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(5), fc.nat(2))), fc.nat(), (entries, cut) => {
      let queue = new EventQueue();
      for (const [index, [time, priority]] of entries.entries()) {
        if (index === cut % entries.length) queue = new EventQueue(structuredClone(queue.save()));
        queue.push({ time, priority, owner: "a", action: "b", data: index });
      }
      const expected = [...entries.keys()].sort(
        (a, b) => entries[a]![0] - entries[b]![0] || entries[a]![1] - entries[b]![1],
      );
      expect(entries.map(() => queue.pop()!.data)).toEqual(expected);
    }),
  );
});

test("the calendar knows weekdays, weekends, holidays and leap days", () => {
  const calendar = new Calendar({ start: "2024-02-28", holidays: ["2024-03-01"] });
  expect(calendar.date(DAY)).toBe("2024-02-29");
  expect(upTo(6).map((day) => calendar.dayType(day * DAY))).toEqual([
    "weekday",
    "weekday",
    "holiday",
    "weekend",
    "weekend",
    "weekday",
  ]);
  expect(calendar.describe(DAY + 8.5 * HOUR)).toBe("Thursday 08:30");
});

describe("schedules", () => {
  const turns = (order: ScheduleSettings["order"], agents: number, activeShare = 1, index = 0) =>
    turnsOf(
      { order, activeShare, priorityBy: "" },
      {
        agents,
        index,
        random: (agent) => new Random(1, "turn", agent, index),
        priority: (agent) => agent % 3,
      },
    );

  test("synchronous agents act as one group, and the others one by one", () => {
    expect(turns("synchronous", 4)).toEqual([[0, 1, 2, 3]]);
    expect(turns("round-robin", 3)).toEqual([[0], [1], [2]]);
  });

  test("random order is a new permutation on each tick", () => {
    expect(
      turns("random", 30)
        .flat()
        .toSorted((a, b) => a - b),
    ).toEqual(upTo(30));
    expect(turns("random", 30, 1, 0)).not.toEqual(turns("random", 30, 1, 1));
  });

  test("priority puts higher values first", () => {
    expect(turns("priority", 6).map(([agent]) => agent! % 3)).toEqual([2, 2, 1, 1, 0, 0]);
  });

  test("round-robin gives everyone a turn before anyone has a second", () => {
    expect(upTo(5).flatMap((tick) => turns("round-robin", 10, 0.4, tick).flat())).toEqual([
      ...upTo(10),
      ...upTo(10),
    ]);
  });

  test("the share active is exact over time, and nobody acts twice in a tick", () => {
    const orders = fc.constantFrom("synchronous", "random", "round-robin", "priority");
    fc.assert(
      fc.property(orders, fc.integer({ min: 1, max: 40 }), fc.nat(100), (order, agents, percent) => {
        const ticks = upTo(10).map((tick) => turns(order, agents, percent / 100, tick).flat());
        expect(Math.abs(ticks.flat().length - (agents * percent) / 10)).toBeLessThanOrEqual(0.5 + 1e-9);
        for (const tick of ticks) expect(new Set(tick).size).toBe(tick.length);
      }),
    );
  });

  test("asynchronous clocks ring as a Poisson process", () => {
    const rings = Map.groupBy(turns("asynchronous", 20_000, 0.5).flat(), (agent) => agent);
    const counts = upTo(20_000).map((agent) => rings.get(agent)?.length ?? 0);
    expect(mean(counts)).toBeCloseTo(0.5, 1);
    expect(mean(counts.map((count) => Number(count === 0)))).toBeCloseTo(Math.exp(-0.5), 1);
    expect(Math.max(...counts)).toBeGreaterThan(2);
    expect(turns("asynchronous", 10, 0)).toEqual([]);
  });
});

function inMind(times: number[], capacity: number): number[] {
  const recent: RecordedEvent[] = [];
  for (const time of times) keepInMind(recent, { time, type: "a", agent: 0, other: 0, data: null }, capacity);
  return recent.map(({ time }) => time);
}

test("working memory is bounded, and holds the latest events in order", () => {
  fc.assert(
    fc.property(fc.nat(12), fc.nat(60), (capacity, events) => {
      const memories = inMind(upTo(events), capacity);
      expect(memories.length).toBeLessThanOrEqual(capacity + 1);
      expect(memories.length).toBeGreaterThanOrEqual(Math.min(events, capacity / 2));
      expect(memories).toEqual(upTo(events).slice(events - memories.length));
    }),
  );
});

test("nothing from the present moment is forgotten", () => {
  expect(inMind([0, 0, 0, 1, 1, 1, 1], 2)).toEqual([0, 1, 1, 1, 1]);
});
