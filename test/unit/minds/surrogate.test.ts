import { mean, sum } from "simple-statistics";
import { expect, test } from "vitest";
import { Random } from "../../../engine/kernel/random.ts";
import { auditOf, errorOf, noAudits, pooled, showsDrift } from "../../../engine/minds/mixture/audit.ts";
import { drawAudits, newSchedule, STRETCHES } from "../../../engine/minds/mixture/audit-schedule.ts";
import { answersOf, codingOf } from "../../../engine/minds/mixture/coding.ts";
import { addValue, noInputs, type Lesson } from "../../../engine/minds/mixture/inputs.ts";
import { pageReader, PageWriter } from "../../../engine/minds/mixture/pages.ts";
import { aggregateError, select } from "../../../engine/minds/mixture/selection.ts";
import { fit, predict } from "../../../engine/minds/mixture/surrogate.ts";
import { fc } from "../../support/properties.ts";

function lessonOf(agent: number, features: object, yes: number): Lesson {
  const facts = noInputs();
  addValue(facts, "", features);
  const options = ["yes", "no"].map((kind) => ({ ...noInputs(), flags: [`option=${kind}`] }));
  const situation = { persona: noInputs(), facts, hints: noInputs(), options, condition: "condition=" };
  return { agent, situation, answer: [yes, 1 - yes] };
}

function lessonsOf(chanceOf: (a: boolean, b: boolean, c: boolean) => number): Lesson[] {
  const random = new Random(1, "lessons");
  return Array.from({ length: 120 }, (_, agent) => {
    const [a, b, c] = [random.next() < 0.5, random.next() < 0.5, random.next() < 0.3];
    return lessonOf(agent, { a, b, c }, chanceOf(a, b, c));
  });
}

test("a regression is kept where it is enough, and a network where it is not", () => {
  expect(
    select(
      lessonsOf((a) => (a ? 0.7 : 0.4)),
      0.02,
    ).recipe.hidden,
  ).toBe(0);
  const tangled = lessonsOf((a, b) => (a === b ? 0.9 : 0.1));
  const { recipe } = select(tangled, 0.02);
  expect(recipe.hidden).toBeGreaterThan(0);
  const predicted = predict(
    fit(tangled, recipe),
    tangled.map(({ situation }) => situation),
  );
  for (const [index, { answer }] of tangled.entries())
    expect(predicted[index]![0]).toBeCloseTo(answer[0]!, 1);
});

test("the aggregate error sees through a surrogate that only gets the total right", () => {
  const lessons = Array.from({ length: 40 }, (_, agent) =>
    lessonOf(agent, { a: agent < 20 }, agent < 20 ? 0.8 : 0.2),
  );
  // Of the three groups, everyone is right and each half is off by 0.3.
  expect(
    aggregateError(
      lessons,
      lessons.map(() => [0.5, 0.5]),
    ),
  ).toBeCloseTo(Math.sqrt((2 * 0.3 ** 2) / 3));
});

test("predictions are probabilities, whatever the inputs", () => {
  const surrogate = fit(
    Array.from({ length: 40 }, (_, x) => lessonOf(x, { x }, x / 40)),
    { hidden: 4, penalty: 1e-4 },
  );
  fc.assert(
    fc.property(fc.double(), fc.jsonValue(), (x, other) => {
      const [chances] = predict(surrogate, [lessonOf(0, { x, other }, 0).situation]);
      expect(sum(chances!)).toBeCloseTo(1);
      expect(Math.min(...chances!)).toBeGreaterThanOrEqual(0);
    }),
  );
});

test("with equal chances, the audited distance has Student's interval", () => {
  const audits = [0.1, 0.2, 0.3].map((gap) => auditOf(["a", "b"], [0.5 + gap, 0.5 - gap], [0.5, 0.5], 0.01));
  const { distance, gap } = errorOf(audits.reduce(pooled), 0)!;
  expect(distance.high).toBeCloseTo(0.2 + (4.3027 * 0.1) / Math.sqrt(3), 4);
  expect(Math.abs(gap.estimate)).toBeCloseTo(0.2);
});

test("errors that cancel over two groups still show as drift", () => {
  const audits = Array.from({ length: 20 }, (_, index) => {
    const gap = (index % 2 ? 0.3 : -0.3) + index / 1000;
    return auditOf(["yes", "no"], [0.5 + gap, 0.5 - gap], [0.5, 0.5], 0.1, [`item=${index % 2}`]);
  }).reduce(pooled);
  expect([showsDrift({ ...audits, groups: [] }, 0.02), showsDrift(audits, 0.02)]).toEqual([false, true]);
  expect(errorOf(audits, 0.02)!.gap.within).toBe("item=1");
});

test("options that differ only in their numbers count as different answers", () => {
  const offering = (amounts: number[]): Lesson => {
    const { situation, ...lesson } = lessonOf(0, {}, 1);
    const options = amounts.map((amount) => ({ ...noInputs(), flags: ["option=$#", `text=$${amount}`] }));
    return { ...lesson, situation: { ...situation, options } };
  };
  const namesIn = (lessons: Lesson[]) => answersOf(codingOf(lessons), lessons[0]!.situation);
  expect(namesIn(Array.from({ length: 20 }, () => offering([10, 50])))).toEqual(["$10", "$50"]);
  expect(namesIn(Array.from({ length: 20 }, (_, each) => offering([each, 100 + each])))).toEqual([
    "$# (option 1)",
    "$# (option 2)",
  ]);
});

test("audits spread over a run with a wrong forecast, and their intervals cover the true error", () => {
  const decisionsIn = (stretch: number) => (stretch < STRETCHES / 2 ? 30 : 200);
  const errorIn = (stretch: number, decision: number) => 0.05 + 0.002 * stretch + 0.01 * (decision % 10);
  const stretches = [...Array.from({ length: STRETCHES }).keys()];
  const truth = mean(
    stretches.flatMap((stretch) =>
      Array.from({ length: decisionsIn(stretch) }, (_, each) => errorIn(stretch, each)),
    ),
  );
  const forecast = stretches.map(() => 100);
  const covers = Array.from({ length: 300 }, (_, seed) => {
    const [schedule, random] = [newSchedule(), new Random(seed, "audits")];
    let audits = noAudits();
    for (const stretch of stretches) {
      const { chosen, chance } = drawAudits(
        schedule,
        { wanted: 30, forecast, stretch },
        decisionsIn(stretch),
        random,
      );
      for (const error of chosen.map((decision) => errorIn(stretch, decision)))
        audits = pooled(audits, auditOf(["a", "b"], [error, 1 - error], [0, 1], chance));
    }
    expect(audits.count).toBeGreaterThanOrEqual(30);
    const { low, high } = errorOf(audits, 0)!.distance;
    return Number(low! <= truth && truth <= high!);
  });
  expect(mean(covers)).toBeGreaterThan(0.92);
});

test("pages give back the surrogate's answers, and nothing for the decisions between them", () => {
  const decision = fc.record({
    step: fc.nat(1),
    question: fc.constantFrom("a", "b"),
    weights: fc.option(fc.array(fc.nat(10_000), { minLength: 1, maxLength: 26 }), { nil: undefined }),
  });
  fc.assert(
    fc.property(fc.array(decision), (decisions) => {
      let time = 0;
      const keys = decisions.map(({ step, question }, index) => ({
        time: (time += step),
        question,
        agent: index % 3,
        occurrence: index,
      }));
      const writer = new PageWriter();
      for (const [index, { weights }] of decisions.entries()) if (weights) writer.add(keys[index]!, weights);
      const pages = writer.drain();
      const read = pageReader((wanted) => pages.find((page) => page.time === wanted));
      expect(keys.map(read)).toEqual(decisions.map(({ weights }) => weights));
    }),
  );
});
