import { describe, expect, test } from "vitest";
import { SHIPPED_ONLY } from "../../../engine/inputs/catalogue.ts";
import { OUTSIDER } from "../../../engine/kernel/people.ts";
import { Random } from "../../../engine/kernel/random.ts";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { rehearse, smallStage } from "../../../engine/study/planning/rehearsal.ts";
import { runUnrecorded } from "../../../engine/study/run/stage.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { reconsider } from "../../../engine/systems/opinion/bounded-confidence.ts";
import type { Rule } from "../../../engine/systems/opinion/parameters.ts";
import { shiftBetween, viewInWords } from "../../../engine/systems/opinion/scale.ts";
import type { State } from "../../../engine/systems/opinion/state.ts";
import { historyOf } from "../../support/lab.ts";
import { fc } from "../../support/properties.ts";
import { scriptedModel } from "../../support/scripted-model.ts";

const RULE: Rule = {
  update: "pairwise",
  bound: 3,
  boundSpread: 0,
  rate: 0.5,
  repulsionBeyond: 5,
  repulsionRate: 0,
};
const stageOf = (arm: string, agents: number, values = {}) =>
  smallStage(withValues(readTemplate("polarization"), values), arm, agents, SHIPPED_ONLY);
const viewIn = (json: string) => (JSON.parse(json) as { view: number | null }).view;

/** Groups of at least 5% with no gap of more than half a point inside. */
function clusters(views: number[]): number {
  const sizes = [0];
  const sorted = views.toSorted((a, b) => a - b);
  for (const [index, view] of sorted.entries()) {
    if (index > 0 && view - sorted[index - 1]! > 0.5) sizes.push(0);
    sizes[sizes.length - 1]! += 1;
  }
  return sizes.filter((size) => size >= 0.05 * views.length).length;
}

test.each([
  [3, 3.4, "unchanged"],
  [3, 2, "morePolarized"],
  [7, 6, "moreModerate"],
  [7, 5, "moreModerate"],
  [5, 6, "morePolarized"],
  [3, 6, "flipped"],
  [7, 0, "flipped"],
  [3, 2.5, "morePolarized"],
  [7, 7.5, "morePolarized"],
])("from %d to %d is %s", (baseline, view, shift) => {
  expect(shiftBetween(baseline, view)).toBe(shift);
});

test("views are put in words", () => {
  const words = [0, 3, 5.2, 6, 9].map((view) => viewInWords(view, { lowLabel: "against", highLabel: "for" }));
  expect(words).toEqual([
    "completely against",
    "moderately against",
    "undecided",
    "slightly for",
    "very strongly for",
  ]);
});

describe("bounded confidence", () => {
  test("matches values worked out by hand", () => {
    expect(reconsider(3, [5, 7], 0, RULE)).toBe(5.5); // 3 → 4, and then 7 is within reach.
    expect(reconsider(3, [7, 5], 0, RULE)).toBe(4);
    expect(reconsider(3, [7], 0.5, { ...RULE, boundSpread: 2 })).toBe(5);
    expect(reconsider(3, [9], 0, { ...RULE, repulsionRate: 0.25 })).toBe(1.5);
    expect(reconsider(3, [7], 0, { ...RULE, repulsionRate: 0.25 })).toBe(3);
    expect(reconsider(3, [4, 5, 9], 0, { ...RULE, update: "average" })).toBe(4);
  });

  test("stays on the scale, and treats its two sides alike", () => {
    const view = fc.nat(80).map((eighths) => eighths / 8);
    fc.assert(
      fc.property(
        view,
        fc.array(view, { maxLength: 5 }),
        fc.constantFrom("pairwise", "average"),
        fc.nat(4),
        (own, heard, update, quarters) => {
          const rule = { ...RULE, update, repulsionRate: quarters / 4 };
          const next = reconsider(own, heard, 0, rule);
          expect(next >= 0 && next <= 10).toBe(true);
          expect(
            reconsider(
              10 - own,
              heard.map((other) => 10 - other),
              0,
              rule,
            ),
          ).toBeCloseTo(10 - next, 9);
        },
      ),
    );
  });

  test.each([
    [2, 2],
    [3, 1],
  ])("Deffuant's model with a bound of %d ends in %d clusters", async (bound, expected) => {
    const stage = stageOf("control", 1000, {
      timeline: [],
      "arms.0.overrides": {},
      durationDays: 50,
      "schedule.order": "random",
      "systems.opinion.exposure": "everyone",
      "systems.opinion.start.from": "spread",
      "systems.opinion.rule": { ...RULE, bound },
    });
    const { states } = (await runUnrecorded(stage.simulate(rulesMind))).checkpoint();
    expect(clusters((states.opinion as State).views)).toBe(expected);
  });

  test("Hegselmann and Krause's model with a bound of 2.5 ends in one cluster", () => {
    const random = new Random(1, "views");
    let views = Array.from({ length: 1000 }, () => random.between(0, 10));
    for (let step = 0; step < 40; step++) {
      views = views.map((own, agent, all) =>
        reconsider(own, all.toSpliced(agent, 1), 0, { ...RULE, update: "average", bound: 2.5 }),
      );
    }
    expect(clusters(views)).toBe(1);
  });
});

describe("the polarization design", () => {
  const heardIn = async (arm: string, values = {}) => {
    const { events } = await historyOf(stageOf(arm, 40, values).simulate(rulesMind));
    return events.filter(([, type]) => type === "opinion.heard");
  };

  test("every arm has the same messages between the same people", async () => {
    const traffic = async (arm: string) =>
      (await heardIn(arm)).map(([time, , agent, other]) => [time, agent, other]);
    const control = await traffic("control");
    expect(control).toHaveLength(40 * 9 * 2);
    expect(await traffic("like-minded")).toEqual(control);
    expect(await traffic("opposing")).toEqual(control);
  });

  test.each([
    ["control", null, null],
    ["like-minded", 9, 1],
    ["opposing", 1, 9],
  ])(
    "in %s, liberals hear %s from the persuader and conservatives %s",
    async (arm, liberal, conservative) => {
      const { people } = stageOf(arm, 40).cast;
      const persuasion = (await heardIn(arm)).filter(([, , , other]) => other === OUTSIDER);
      const heardBy = (ideologies: number[]) =>
        new Set(
          persuasion
            .filter(([, , agent]) => ideologies.includes(people.attribute(agent, "ideo") as number))
            .map((row) => viewIn(row[4])),
        );
      expect([...heardBy([1, 2])]).toEqual([liberal]);
      expect([...heardBy([4, 5])]).toEqual([conservative]);
    },
  );

  test("synchronous agents hear the views before the tick, and others hear earlier agents' new ones", async () => {
    const firstTick = async (order: string) => {
      const heard = await heardIn("like-minded", { "schedule.order": order, durationDays: 0.34 });
      return new Set(heard.filter(([, , , other]) => other !== OUTSIDER).map((row) => viewIn(row[4])));
    };
    expect(await firstTick("synchronous")).toEqual(new Set([3, 7]));
    expect((await firstTick("round-robin")).size).toBeGreaterThan(2);
  });

  test("a model's drift from the assigned view is not counted as change", async () => {
    const alwaysInFavour = scriptedModel({
      weigh: ({ prompt, labels }) =>
        labels.map((label) =>
          Number(
            prompt.ending.includes(`${label} is completely in favour`) &&
              !(label === "0" && prompt.ending.endsWith("favour.")),
          ),
        ),
    });
    const { metrics } = await historyOf(rehearse(stageOf("opposing", 10), alwaysInFavour));
    const last = (id: string) => metrics.findLast(([, metric]) => metric === id)![2];
    expect(last("opinion.mean")).toBe(10);
    expect(last("opinion.baselineDrift")).toBeGreaterThanOrEqual(3);
    expect(last("opinion.unchanged")).toBe(1);
  });

  test("a message is written only if somebody reads it, and is quoted in the reader's next prompt", async () => {
    const model = scriptedModel();
    const { events } = await historyOf(rehearse(stageOf("control", 10, { durationDays: 0.34 }), model));
    const ofType = (type: string) =>
      events.filter((row) => row[1] === type && (type === "opinion.wrote" || row[3] !== OUTSIDER));
    expect(new Set(ofType("opinion.wrote").map((row) => row[2]))).toEqual(
      new Set(ofType("opinion.heard").map((row) => row[3])),
    );
    const [, , reader, , json] = ofType("opinion.heard")[0]!;
    const { prompt } = model.requests.findLast(({ owner }) => owner!.agent === reader)!;
    expect(prompt.context).toContain(`wrote: "${(JSON.parse(json) as { text: string }).text}"`);
  });
});
