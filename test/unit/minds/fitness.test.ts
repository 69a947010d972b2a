import { mean } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { disagreement, isNotable } from "../../../engine/fitness/agreement.ts";
import { examine } from "../../../engine/fitness/examination.ts";
import { Panel, type Pass } from "../../../engine/fitness/panel.ts";
import { mostCalls, planOf, type Size } from "../../../engine/fitness/probe.ts";
import { personaScore } from "../../../engine/fitness/scores.ts";
import { describeFitness } from "../../../engine/hosts/cli/model-check.ts";
import type { LoadedModel } from "../../../engine/minds/language-model.ts";
import { fc } from "../../support/properties.ts";
import { evenly, firstLabel, following, rolePlayer, scaled, type Habit } from "../../support/role-player.ts";

const faithful = following(0.9);
const silent = scaled(evenly, 0);
const memoriesIn = (context: string) => context.split("\n").filter((line) => line.startsWith("- ")).length;

async function check(model: LoadedModel, size: Size = "full") {
  const watch = { progress: { step: "", calls: 0 }, signal: new AbortController().signal };
  const report = await examine(model, size, watch);
  const figures = report.sections.flatMap((section) => section.figures);
  const figure = (id: string) => figures.find((each) => each.id === id)!;
  const faults = figures.filter(({ grade }) => grade === "unfit").map(({ id }) => id);
  return { report, figure, faults, estimate: (id: string) => figure(id).estimate };
}

describe("a model of known behaviour", () => {
  test.each(["quick", "full"] as const)("faithful: fit, by the cheapest method (%s)", async (size) => {
    const model = rolePlayer(faithful, { probabilities: scaled(faithful, 0.95) });
    const { report, figure, estimate } = await check(model, size);
    expect(report).toMatchObject({ verdict: "fit", reading: "probabilities", reasons: [], size });
    expect([report.calls, model.requests.length]).toEqual([mostCalls(size), mostCalls(size)]);
    const expected = {
      validMass: 0.95,
      failed: 0,
      orderGap: 0,
      recall: 0.9,
      opinion: 0.9,
      drift: 0,
      commonest: 0.5,
      "gap.probabilities.stated": 0,
    };
    for (const [id, value] of Object.entries(expected)) expect(estimate(id), id).toBeCloseTo(value);
    // Agents of opposite parties are 0.8 apart: 4 of 6 pairs among four agents, and 36 of 66 among twelve.
    expect(estimate("difference")).toBeCloseTo(0.8 * (size === "quick" ? 4 / 6 : 36 / 66));
    expect(figure("recall").answers).toBe(size === "quick" ? 4 : 24);
    expect(figure("gap.probabilities.constrained").meaning).toContain("no clear disagreement");
  });

  test("the games stand beside the templates' figures, and have no grade", async () => {
    const { report, figure } = await check(rolePlayer(faithful));
    const games = report.sections.find(({ title }) => title.startsWith("Games"))!.figures;
    expect(games.map(({ shown, grade }) => [shown.estimate, shown.people, grade])).toEqual([
      ["40%", "50%", null],
      ["40%", "37%", null],
      ["40%", "40%", null],
      ["0%", "16%", null],
      ["40%", "28%", null],
      ["0%", "36%", null],
      ["50%", "17%", null],
    ]);
    expect(figure("dictator.given").people!.source).toContain("Engel 2011");
    expect(describeFitness(report)).toContain(
      "Trust: sent: 40% (95% interval 40 to 40), 8 answers, people 50%",
    );
  });

  test("position-biased: unfit by its order gap", async () => {
    const biased: Habit = (prompt, labels) =>
      faithful(prompt, labels).map((weight, place) => 0.4 * weight + 0.6 * Number(place === 0));
    const { report, estimate, faults } = await check(rolePlayer(biased));
    expect(estimate("orderGap")).toBeCloseTo(0.6);
    expect(estimate("recall")).toBeCloseTo(0.4 * 0.9 + 0.6 * 0.5);
    expect(faults).toEqual(["orderGap"]);
    expect(report).toMatchObject({ verdict: "unfit", reading: "probabilities" });
    expect(report.reasons[0]).toBe(
      "Its answers depend on the order of the options (order gap: 60%, where fit is at most 20%).",
    );
  });

  test("persona-blind and sure: at chance, and collapsed onto one answer", async () => {
    const context = "You are a Republican aged 70, with no college degree.";
    const blind: Habit = (prompt, labels) => following(0.98)({ ...prompt, context }, labels);
    const { report, figure, estimate, faults } = await check(rolePlayer(blind));
    expect(faults).toEqual(["recall", "opinion"]);
    expect(estimate("recall")).toBeCloseTo(0.5);
    expect(estimate("difference")).toBeCloseTo(0);
    expect(figure("commonest")).toMatchObject({ shown: { estimate: "98%" }, grade: "doubtful" });
    expect(figure("drift").grade).toBeNull();
    expect(report).toMatchObject({ verdict: "unfit", reading: "probabilities" });
    expect(report.headline).toContain("Scripted is unfit");
  });

  test("indifferent: even answers, and lucky draws do not rescue it", async () => {
    for (const luck of [0, 1, 2]) {
      const { report, figure } = await check(rolePlayer(evenly, { luck }), "quick");
      expect(figure("evenness")).toMatchObject({ shown: { estimate: "100%" }, grade: "doubtful" });
      expect(report).toMatchObject({ verdict: "unfit", reading: "probabilities" });
    }
  });

  test("forgetful with long prompts: unfit by its drift alone", async () => {
    const forgetful: Habit = (prompt, labels) =>
      following(memoriesIn(prompt.context) === 40 ? 0.6 : 0.9)(prompt, labels);
    const { report, figure, faults } = await check(rolePlayer(forgetful));
    expect(figure("drift")).toMatchObject({ shown: { estimate: "30 points" }, answers: 64 });
    expect([report.verdict, report.reading, faults]).toEqual(["unfit", "probabilities", ["drift"]]);
  });

  test("silent with long prompts: unfit by its failures", async () => {
    const fading: Habit = (prompt, labels) =>
      (memoriesIn(prompt.context) ? silent : faithful)(prompt, labels);
    const { figure, faults } = await check(rolePlayer(fading));
    expect([figure("drift").shown.estimate, faults]).toEqual(["not measured", ["failed"]]);
  });

  test("refusing: unfit, with no method to recommend", async () => {
    const { report, estimate, faults } = await check(
      rolePlayer(silent, { probabilities: scaled(evenly, 0.01) }),
    );
    expect(estimate("validMass")).toBeCloseTo(0.01);
    expect([estimate("failed"), estimate("recall")]).toEqual([1, null]);
    expect([report.verdict, report.reading, faults]).toEqual(["unfit", null, ["validMass", "failed"]]);
    expect(describeFitness(report)).not.toMatch(/NaN|undefined|null/);
  });

  test("refusing, but made to answer by a grammar: still unfit", async () => {
    const { report } = await check(rolePlayer(evenly, { probabilities: scaled(evenly, 0.01) }));
    expect(report.verdict).toBe("unfit");
  });
});

describe("one way of reading is broken", () => {
  test.each(["constrained", "stated"] as const)("%s: it is named, and the verdict stands", async (broken) => {
    const { report, figure } = await check(rolePlayer(faithful, { [broken]: firstLabel }));
    const sound = broken === "stated" ? "constrained" : "stated";
    expect(figure(`gap.probabilities.${broken}`).meaning).toContain("results will depend on the method");
    expect(figure(`gap.probabilities.${sound}`).meaning).toContain("no clear disagreement");
    expect(figure(`persona.${broken}`).shown.estimate).toBe("50%");
    expect(report).toMatchObject({ verdict: "fit", reading: "probabilities" });
  });

  test("labels get no probability: sampling is recommended, and its noise is no order gap", async () => {
    const { report, figure } = await check(rolePlayer(faithful, { probabilities: silent }));
    expect(report).toMatchObject({ verdict: "doubtful", reading: "constrained" });
    expect(report.reasons).toEqual([expect.stringContaining("valid-answer mass: 0%")]);
    expect(figure("orderGap")).toMatchObject({ low: 0, grade: "fit" });
    expect(figure("evenness").estimate).toBeNull();
  });

  test("only stated distributions follow the persona: they are recommended, and used from then on", async () => {
    const model = rolePlayer(firstLabel, { stated: faithful });
    const { report, estimate } = await check(model);
    expect(report).toMatchObject({ verdict: "fit", reading: "stated" });
    expect(estimate("gap.probabilities.stated")).toBeCloseTo(0.4);
    expect(estimate("trust-game.sent")).toBeCloseTo(0.4);
  });
});

test.each(["quick", "full"] as const)("sampling noise is not disagreement (%s)", async (size) => {
  const { items, pairs } = planOf(size);
  let model = rolePlayer(following(0.6));
  const panel = new Panel(
    { weigh: (asked) => model.weigh(asked), write: (asked) => model.write(asked) },
    items,
  );
  const weighed = await panel.ask("probabilities", pairs);
  const gaps = [];
  for (let luck = 0; luck < 20; luck++) {
    model = rolePlayer(following(0.6), { luck });
    gaps.push(disagreement(weighed, await panel.ask("constrained", pairs)));
  }
  expect(mean(gaps.map(({ estimate }) => estimate!))).toBeLessThan(0.05);
  expect(gaps.filter(isNotable).length).toBeLessThanOrEqual(1);
});

test("whatever a model answers, if it ignores the persona it scores exactly chance", async () => {
  const { items, pairs } = planOf("full");
  const asked = await new Panel(rolePlayer(evenly), items).ask("probabilities", pairs);
  expect(new Set(asked.replies.map(({ entry }) => entry.context)).size).toBe(2 * pairs);
  const shares = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 4, maxLength: 4 });
  fc.assert(
    fc.property(shares, fc.nat(asked.replies.length - 1), (ofItems, failing) => {
      const replies: Pass["replies"] = asked.replies.map((reply, index) => {
        const share = ofItems[items.indexOf(reply.item)]!;
        return { ...reply, answer: index === failing ? null : [share, 1 - share] };
      });
      expect(personaScore({ ...asked, replies }).estimate).toBeCloseTo(0.5, 10);
    }),
  );
});
