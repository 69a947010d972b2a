import { mean } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { drawNetwork } from "../../../engine/inputs/network/draw.ts";
import { networkSettings } from "../../../engine/inputs/network/settings.ts";
import {
  assortativity,
  groupsBy,
  homophily,
  meanClustering,
  neighboursOf,
} from "../../../engine/kernel/network-measures.ts";
import { Network, type Tie } from "../../../engine/kernel/network.ts";
import { People } from "../../../engine/kernel/people.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { settled } from "../../../engine/systems/city/events.ts";
import { heard } from "../../../engine/systems/opinion/events.ts";
import { bimodality } from "../../../engine/systems/opinion/metrics.ts";
import { layOut } from "../../../renderer/network/layout.ts";
import { live } from "../../support/city-life.ts";
import { stageWith } from "../../support/party.ts";
import { fc } from "../../support/properties.ts";

const POLARIZATION = readTemplate("polarization");
const SHAPES = ["small-world", "scale-free", "random", "communities", "similarity"];
const { people: MANY } = stageWith({ "population.agents": 1000 }, POLARIZATION).cast;

const first = (agents: number) => new People(MANY.columns, MANY.members.slice(0, agents));
const draw = (settings: object, people = MANY, seed = 1) =>
  drawNetwork(people, networkSettings.parse(settings), seed);
const friends = (size: number, ...pairs: [number, number][]) =>
  new Network(
    size,
    pairs.map(([a, b]): Tie => ({ a, b, kind: "friend", strength: 50 })),
  );
const byIdeology = (network: Network) =>
  homophily(network, groupsBy(MANY, MANY.column("ideo")!))!.coefficient;

describe("generated networks", () => {
  test("every shape is mutual and simple, with the stated mean degree", () => {
    const sizes = fc.record({
      shape: fc.constantFrom(...SHAPES),
      contacts: fc.nat(45),
      homophily: fc.constantFrom(0, 0.5, 1),
    });
    fc.assert(
      fc.property(fc.integer({ min: 2, max: 40 }), sizes, fc.nat(), (agents, settings, seed) => {
        const network = draw(settings, first(agents), seed);
        expect(network.ties.size).toBe(Math.floor((agents * Math.min(settings.contacts, agents - 1)) / 2));
        for (const tie of network.ties) {
          expect(tie.a).toBeLessThan(tie.b);
          expect(
            [network.tieOf(tie.a, tie.b), network.tieOf(tie.b, tie.a)].every((each) => each === tie),
          ).toBe(true);
        }
      }),
    );
  });

  test("a ring has the clustering that theory gives, a random network next to none, and a scale-free one hubs", () => {
    const [ring, random, hubs] = [{ rewiring: 0 }, { shape: "random" }, { shape: "scale-free" }].map(
      (settings) => neighboursOf(draw(settings)),
    );
    expect(ring![0]).toEqual([1, 2, 3, 997, 998, 999]);
    // 3(k − 2) ÷ 4(k − 1), with k = 6.
    expect(meanClustering(ring!)).toBeCloseTo(0.6);
    expect(meanClustering(random!)).toBeLessThan(0.02);
    const largest = (lists: number[][]) => Math.max(...lists.map(({ length }) => length));
    expect(largest(hubs!)).toBeGreaterThan(3 * largest(random!));
  });

  test("homophily follows its setting", () => {
    for (const share of [0, 0.5, 1])
      expect(byIdeology(draw({ shape: "communities", groupBy: "ideo", homophily: share }))).toBeCloseTo(
        share,
        1,
      );
    expect(byIdeology(draw({ shape: "similarity" }))).toBeGreaterThan(0.15);
  });

  test("family, colleagues and followers come on top of friends, each with strengths in its range", () => {
    const network = draw({ family: true, colleagues: 3, follows: 4 });
    const byKind = Map.groupBy(network.ties, ({ kind }) => kind);
    const range = (ties: Tie[]) =>
      [Math.min, Math.max].map((end) => end(...ties.map(({ strength }) => strength)));
    expect(Object.fromEntries(byKind.entries().map(([kind, ties]) => [kind, range(ties)]))).toEqual({
      family: [60, 90],
      colleague: [40, 70],
      friend: [30, 80],
      follower: [10, 30],
    });
    expect(byKind.get("family")!.length).toBe(
      MANY.households.reduce((sum, { length }) => sum + (length * (length - 1)) / 2, 0),
    );
    expect(byKind.get("colleague")!.some(({ a }) => MANY.members[a]!.occupation === "none")).toBe(false);
    expect(byKind.get("follower")!.length).toBe(4000);
    expect(byKind.get("follower")!.some(({ a, b }) => network.contactsOf(a).includes(b))).toBe(false);
  });

  test("with the city on, colleagues work at the same place", async () => {
    const life = await live(
      stageWith({ "network.colleagues": 4, "population.agents": 150, durationDays: 0.01 }),
    );
    const places = life.of(settled).map(({ workplace }) => workplace);
    const colleagues = [...life.stage.cast.network.ties].filter(({ kind }) => kind === "colleague");
    expect(colleagues.length).toBeGreaterThan(5);
    expect(colleagues.filter(({ a, b }) => places[a] === null || places[a] !== places[b])).toEqual([]);
  });
});

test("a network that was changed at random is restored whole, in the same order", () => {
  const change = fc.tuple(fc.nat(3), fc.nat(11), fc.nat(11));
  fc.assert(
    fc.property(fc.array(change, { minLength: 1, maxLength: 40 }), (changes) => {
      const network = draw({ contacts: 3, follows: 1 }, first(12));
      for (const [kind, a, b] of changes) {
        const tie = network.tieOf(a, b);
        if (kind === 0) network.cut(a, b);
        else if (tie && kind === 1) network.remove(tie);
        else if (tie) network.setStrength(tie, tie.strength / 3);
        else if (a !== b) network.add({ a, b, kind: "follower", strength: 20 });
      }
      const seen = (each: Network) =>
        MANY.members
          .slice(0, 12)
          .map((_, agent) => [
            each.sourcesOf(agent).map((other) => each.tieOf(agent, other)),
            each.contactsOf(agent),
            each.isCut(agent, 3),
          ]);
      expect(seen(Network.restore(12, network.save()!))).toEqual(seen(network));
    }),
  );
});

test("the measures match values worked out by hand", () => {
  const kite = friends(4, [0, 1], [1, 2], [0, 2], [2, 3]);
  expect(meanClustering(neighboursOf(kite))).toBeCloseTo((1 + 1 + 1 / 3 + 0) / 4);
  // Two of four ties are within a group, and each group has half of the ends.
  expect(homophily(kite, ["a", "a", "b", "b"])).toEqual({ within: 0.5, byChance: 0.5, coefficient: 0 });
  const pairs = friends(4, [0, 1], [2, 3]);
  expect(
    [
      [1, 1, 9, 9],
      [1, 9, 1, 9],
      [4, 4, 4, 4],
    ].map((views) => assortativity(pairs, views)),
  ).toEqual([1, -1, 0]);
  expect([bimodality([3, 3, 7, 7]), bimodality([5, 5])]).toEqual([1, 0]);
  expect(bimodality(Array.from({ length: 1000 }, (_, step) => step / 100))).toBeCloseTo(5 / 9);
});

test("opinions travel along any network, and like-minded communities are echo chambers", async () => {
  const [mixed, apart] = await Promise.all(
    [0, 1].map((share) => {
      const network = { shape: "communities", groupBy: "ideo", homophily: share, follows: 1 - share };
      return live(
        stageWith({ network, "population.agents": 300, timeline: [], arms: [{ id: "one" }] }, POLARIZATION),
      );
    }),
  );
  const { network } = mixed!.stage.cast;
  expect(new Set(mixed!.of(heard).map(({ agent, other }) => network.tieOf(agent, other)?.kind))).toEqual(
    new Set(["friend", "follower"]),
  );
  expect(mixed!.series("opinion.crossCutting")[0]).toBeCloseTo(0.5, 1);
  expect(apart!.last("opinion.crossCutting")).toBeLessThan(0.25);
  expect([mixed!, apart!].map((life) => life.series("opinion.assortativity")[0]! > 0.5)).toEqual([
    false,
    true,
  ]);
});

test("a drawing puts tied agents close together, and has a place for those with no tie", () => {
  const ties = [...draw({ shape: "communities", homophily: 0.95 }, first(200)).ties];
  for (const { positions } of layOut({
    nodes: 203,
    ends: Uint32Array.from(ties.flatMap(({ a, b }) => [a, b])),
  })) {
    const apart = (a: number, b: number) =>
      Math.hypot(positions[2 * a]! - positions[2 * b]!, positions[2 * a + 1]! - positions[2 * b + 1]!);
    expect(positions.every((value) => Math.abs(value) <= 1.001)).toBe(true);
    expect(mean(ties.map(({ a, b }) => apart(a, b)))).toBeLessThan(
      0.6 * mean(ties.map(({ a }, index) => apart(a, index % 200))),
    );
  }
  for (const { positions } of layOut({ nodes: 2, ends: new Uint32Array() }))
    expect(positions.every(Number.isFinite)).toBe(true);
});
