import { mean, sampleCorrelation, sum } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { graphOf, type Graph } from "../../../engine/systems/crowd/graph.ts";
import { Shuffle } from "../../../engine/systems/crowd/shuffle.ts";
import { fc } from "../../support/properties.ts";

const SHAPES = ["scale-free", "random", "regular", "small-world"] as const;
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);
const contactsIn = (graph: Graph, node: number) =>
  upTo(graph.degreeOf(node)).map((index) => graph.contactOf(node, index));
const seeds = fc.integer();
const networks = fc.record({
  shape: fc.constantFrom(...SHAPES),
  ties: fc.integer({ min: 1, max: 20 }),
  rewiring: fc.double({ min: 0, max: 1, noNaN: true }),
});

describe("a shuffle", () => {
  test("puts every number at exactly one place, and finds that place again", () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 1500 }), seeds, (size, seed) => {
        const shuffle = new Shuffle(size, seed);
        const order = upTo(size).map((place) => shuffle.at(place));
        expect(order.toSorted((a, b) => a - b)).toEqual(upTo(size));
        expect(order.map((value) => shuffle.placeOf(value))).toEqual(upTo(size));
      }),
    );
  });

  test("can be undone at sizes past 32 bits", () => {
    fc.assert(
      fc.property(fc.integer({ min: 2 ** 31, max: 4e10 }), fc.nat(1000), seeds, (size, thousandths, seed) => {
        const shuffle = new Shuffle(size, seed);
        const place = Math.floor(((size - 1) * thousandths) / 1000);
        const value = shuffle.at(place);
        expect([Number.isInteger(value), value >= 0, value < size]).toEqual([true, true, true]);
        expect(shuffle.placeOf(value)).toBe(place);
      }),
    );
  });

  test("says nothing of a number by its place or its neighbour, and favours none over seeds", () => {
    const shuffle = new Shuffle(40_000, 7);
    const order = upTo(40_000).map((place) => shuffle.at(place));
    // Four standard errors.
    expect(Math.abs(sampleCorrelation(upTo(40_000), order))).toBeLessThan(0.02);
    expect(Math.abs(sampleCorrelation(order.slice(1), order.slice(0, -1)))).toBeLessThan(0.02);

    const firsts = Map.groupBy(upTo(20_000), (seed) => new Shuffle(200, seed).at(0));
    const chiSquared = sum(upTo(200).map((value) => ((firsts.get(value)?.length ?? 0) - 100) ** 2 / 100));
    // The 99.9th percentile with 199 degrees of freedom.
    expect(chiSquared).toBeLessThan(266);
  });
});

describe("a computed network", () => {
  test("has every tie at both of its ends, a mean degree of twice the ties made, and its hubs first", () => {
    fc.assert(
      fc.property(fc.integer({ min: 2, max: 200 }), networks, seeds, (nodes, network, seed) => {
        const graph = graphOf(nodes, network, seed);
        const ends = upTo(nodes).flatMap((node) =>
          contactsIn(graph, node).map((contact) => [node, contact] as const),
        );
        const sorted = (codes: number[]) => Float64Array.from(codes).sort().join();
        expect(ends).toHaveLength(2 * network.ties * nodes);
        expect(sorted(ends.map(([a, b]) => b * nodes + a))).toBe(sorted(ends.map(([a, b]) => a * nodes + b)));
        const degrees = upTo(nodes).map((node) => graph.degreeOf(node));
        expect(degrees).toEqual(degrees.toSorted((a, b) => b - a));
      }),
    );
  });

  test.each(SHAPES)("of two billion nodes can follow a %s tie there and back", (shape) => {
    const nodes = 2_000_000_000;
    const graph = graphOf(nodes, { shape, ties: 20, rewiring: 0.3 }, 5);
    for (const node of [4_000_000, 1_234_567_890, nodes - 1])
      for (const contact of contactsIn(graph, node).slice(0, 30))
        expect(contactsIn(graph, contact)).toContain(node);
  });

  const shareWithDegree = (shape: (typeof SHAPES)[number]) => {
    const graph = graphOf(200_000, { shape, ties: 3, rewiring: 0 }, 1);
    const byDegree = Map.groupBy(upTo(200_000), (node) => graph.degreeOf(node));
    return (degree: number) => (byDegree.get(degree)?.length ?? 0) / 200_000;
  };

  test("that is scale-free follows Barabási and Albert's law, 2m(m + 1) ÷ k(k + 1)(k + 2)", () => {
    const share = shareWithDegree("scale-free");
    // The ties of the tail that no network of this size has go to nodes of the lowest degree.
    for (const degree of [3, 4])
      expect(Math.abs(share(degree) - 24 / (degree * (degree + 1) * (degree + 2)))).toBeLessThan(0.015);
    for (const degree of [5, 6, 10, 20, 50])
      expect(share(degree)).toBeCloseTo(24 / (degree * (degree + 1) * (degree + 2)), 4);
    expect(share(2)).toBe(0);
  });

  test("that is random adds a Poisson number of ties to those made, and a regular one as many again", () => {
    const share = shareWithDegree("random");
    for (const [received, factorial] of [1, 1, 2, 6, 24, 120].entries())
      expect(share(3 + received)).toBeCloseTo((Math.exp(-3) * 3 ** received) / factorial, 3);
    expect(shareWithDegree("regular")(6)).toBe(1);
  });

  test.each([0, 0.1, 0.5])(
    "that is a ring with %f rewired clusters as Watts and Strogatz's does",
    (rewiring) => {
      const graph = graphOf(3000, { shape: "small-world", ties: 3, rewiring }, 3);
      const clustering = upTo(3000).map((node) => {
        const contacts = contactsIn(graph, node);
        return (
          contacts.flatMap((contact) => contactsIn(graph, contact)).filter((far) => contacts.includes(far))
            .length / 30
        );
      });
      // Barrat and Weigt's approximation.
      expect(Math.abs(mean(clustering) - 0.6 * (1 - rewiring) ** 3)).toBeLessThan(0.02);
    },
  );
});
