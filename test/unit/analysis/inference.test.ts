import { mean, sum } from "simple-statistics";
import { expect, test } from "vitest";
import { effectsOf, type Finished } from "../../../engine/analysis/effects.ts";
import { factorEffectsOf } from "../../../engine/analysis/factors.ts";
import { excludesZero, holm, meanInterval, pValue } from "../../../engine/analysis/intervals.ts";
import { crossValidated, termOf } from "../../../engine/analysis/people/regression.ts";
import { predictionPowered, scoreOf, weightedShare } from "../../../engine/analysis/people/weighted.ts";
import { cautiousSpread, replicatesNeeded } from "../../../engine/analysis/power.ts";
import { squaresBySource } from "../../../engine/analysis/robustness.ts";
import { SHIPPED_ONLY } from "../../../engine/inputs/catalogue.ts";
import { pick, Random } from "../../../engine/kernel/random.ts";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { planRuns, resolveArm } from "../../../engine/study/design/arms.ts";
import { parseStudy } from "../../../engine/study/design/check.ts";
import { inputsOf } from "../../../engine/study/design/declarations.ts";
import { summarize } from "../../../engine/study/run/outcomes.ts";
import { Stage } from "../../../engine/study/run/stage.ts";
import { historyOf } from "../../support/lab.ts";
import { fc } from "../../support/properties.ts";

// The expected figures in this file come from SciPy 1.10 and statsmodels 0.13, with the function named in each test.
const CONTROL = [4.1, 5.3, 3.8, 4.9, 5.6, 4.4];
const TREATED = [
  [5.0, 5.9, 4.1, 5.8, 6.0, 5.3],
  [4.3, 5.1, 4.4, 5.2, 5.5, 4.9],
  [3.2, 4.9, 3.9, 4.1, 5.0, 3.7],
];
const near = (value: number) => expect.closeTo(value, 8);

const studyWith = (arms: object[], outcomes: string[]) =>
  parseStudy({
    systems: { opinion: {} },
    arms,
    outcomes: outcomes.map((id) => ({ id, metric: "opinion.mean" })),
  });

const runsOf = (arm: string, outcomes: Record<string, number[]>): Finished[] =>
  CONTROL.map((_, replicate) => ({
    arm,
    replicate,
    result: {
      outcomes: Object.fromEntries(Object.entries(outcomes).map(([id, values]) => [id, values[replicate]!])),
    },
  }));

test("effects match ttest_rel, and their correction multipletests", () => {
  const study = studyWith([{ id: "control" }, { id: "treated", overrides: { salt: 1 } }], ["a", "b", "c"]);
  const runs = [
    ...runsOf("control", { a: CONTROL, b: CONTROL, c: CONTROL }),
    ...runsOf("treated", { a: TREATED[0]!, b: TREATED[1]!, c: TREATED[2]! }),
  ];
  expect(
    effectsOf(study, runs, String).map(({ estimate, low, high, p, pHolm }) => [
      estimate,
      low,
      high,
      p,
      pHolm,
    ]),
  ).toEqual(
    [
      [0.6666666667, 0.3799062576, 0.9534270757, 0.0018793353, 0.0056380058],
      [0.2166666667, -0.1179480993, 0.5512814326, 0.1568996313, 0.1568996313],
      [-0.55, -0.9298319186, -0.1701680814, 0.0136805612, 0.0273611224],
    ].map((row) => row.map(near)),
  );
});

test("the factors and interaction of a two-by-two match AnovaRM", () => {
  const cells = [0, 1].flatMap((a) =>
    [0, 1].map((b) => ({ id: `a${a}-b${b}`, factors: { a, b }, overrides: { salt: 2 * a + b } })),
  );
  const runs = cells.flatMap(({ id }, index) => runsOf(id, { y: [CONTROL, ...TREATED][index]! }));
  expect(
    factorEffectsOf(studyWith(cells, ["y"]), runs).map(({ term, estimate, p }) => [term, estimate, p]),
  ).toEqual([
    ["a: 1 minus 0", near(-0.5), near(0.018500823)],
    ["b: 1 minus 0", near(-0.05), near(0.3773912209)],
    ["a × b", near(-1.4333333333), near(0.0031265672)],
  ]);
});

test("the replicates needed are within one of TTestPower's", () => {
  for (const [effect, exact] of [
    [0.2, 199],
    [0.5, 34],
    [1, 10],
    [2, 5],
  ] as const)
    expect(Math.abs(replicatesNeeded(3 * effect, 3) - exact)).toBeLessThanOrEqual(1);
  expect(cautiousSpread(1, 5)).toBeCloseTo(1.5576, 1);
});

const OWN = [1, 0, 0, 1, 1, 0, 1, 1, 0, 1, 0, 1];

test("a weighted share's interval matches WLS with HC1 errors", () => {
  const weights = [0.5, 1.2, 2, 0.8, 1, 1.7, 0.6, 1.1, 0.9, 2.4, 0.3, 1.5];
  const rows = OWN.map((own, index) => ({ own, weight: weights[index]! }));
  expect(weightedShare(rows, ({ own }) => own)).toEqual({
    estimate: expect.closeTo(0.56428571, 7),
    low: expect.closeTo(0.19286015, 7),
    high: expect.closeTo(0.93571128, 7),
  });
});

test("with equal weights, the prediction-powered share is the published estimator as NumPy computes it", () => {
  const predictions = [0.8, 0.3, 0.1, 0.6, 0.9, 0.4, 0.7, 0.5, 0.2, 0.9, 0.6, 0.7];
  const others = [0.2, 0.9, 0.4, 0.7, 0.1, 0.8, 0.6, 0.3, 0.5, 0.9, 0.2, 0.4, 0.7, 0.6, 0.3, 0.8];
  expect(
    predictionPowered(
      OWN.map((own, index) => ({ own, predicted: predictions[index]!, weight: 3 })),
      others.map((predicted) => ({ predicted, weight: 3 })),
    ),
  ).toEqual({
    lambda: near(0.9250840087),
    estimate: near(0.5524971997),
    low: near(0.2915859536),
    high: near(0.8134084458),
  });
});

test("weighted prediction-powered intervals cover the truth and are narrower, although the predictions are biased", () => {
  const samples = Array.from({ length: 2000 }, (_, sample) => {
    const random = new Random(sample, "survey");
    // A fifth of the sample stands for half of the people, among whom 70% say yes. Of the rest, 30% do.
    const rows = Array.from({ length: 600 }, () => {
      const isRare = random.next() < 0.2;
      const own = Number(random.next() < (isRare ? 0.7 : 0.3));
      return { own, weight: isRare ? 4 : 1, predicted: random.next() < 0.8 ? own : 1 };
    });
    const labelled = rows.slice(0, 150);
    return {
      powered: predictionPowered(labelled, rows.slice(150)),
      alone: weightedShare(labelled, ({ own }) => own),
    };
  });
  const coverage = mean(samples.map(({ powered: { low, high } }) => Number(low! <= 0.5 && 0.5 <= high!)));
  console.log(`Prediction-powered intervals cover the truth in ${coverage} of the samples.`);
  expect(coverage).toBeGreaterThan(0.92);
  expect(coverage).toBeLessThan(0.98);
  const width = (side: "powered" | "alone") =>
    mean(samples.map((each) => each[side].high! - each[side].low!));
  expect(width("powered")).toBeLessThan(0.8 * width("alone"));
});

test("a score is 100 at the people's shares, 0 at even shares, and undefined where those are the same", () => {
  const people = [0.6, 0.3, 0.1];
  expect([people, [1 / 3, 1 / 3, 1 / 3], [0.1, 0.3, 0.6]].map((shares) => scoreOf(shares, people))).toEqual([
    100,
    0,
    near(-87.5),
  ]);
  expect(scoreOf([1, 0], [0.5, 0.5])).toBeNull();
});

test("the regression recovers each group's weighted chances, and learns nothing from noise", async () => {
  const random = new Random(1, "people");
  const chances = { a: [0.7, 0.2, 0.1], b: [0.2, 0.3, 0.5] };
  const groups = Array.from({ length: 6000 }, (_, row) => (row % 2 === 0 ? "a" : "b"));
  // Rows that are all but weightless say the opposite.
  const weights = groups.map((_, row) => (row % 6 < 4 ? 1 : 1e-6));
  const answers = groups.map((group, row) => (weights[row] === 1 ? pick(chances[group], random.next()) : 1));
  const terms = [
    termOf(groups, false)!,
    termOf(
      groups.map(() => random.next()),
      true,
    )!,
  ];
  const predict = await crossValidated({ terms, answers, options: 3, weights });
  for (const [row, group] of groups.slice(0, 20).entries())
    for (const [option, chance] of predict(row).entries())
      expect(Math.abs(chance - chances[group][option]!)).toBeLessThan(0.05);
});

test("no row is predicted by a model that has seen it", async () => {
  const ids = Array.from({ length: 50 }, (_, row) => `person ${row}`);
  const answers = ids.map((_, row) => row % 2);
  const predict = await crossValidated({
    terms: [termOf(ids, false)!],
    answers,
    options: 2,
    weights: ids.map(() => 1),
  });
  expect(mean(answers.map((answer, row) => predict(row)[answer]!))).toBeLessThan(0.52);
});

const value = fc.double({ min: -100, max: 100, noNaN: true }).map((each) => Math.round(each * 100) / 100);

test("p is below 0.05 just when the interval excludes zero, and Holm's lies between it and Bonferroni's", () => {
  fc.assert(
    fc.property(fc.array(fc.array(value, { maxLength: 6 }), { maxLength: 6 }), (outcomes) => {
      const raw = outcomes.map(pValue);
      const tested = raw.filter((p) => p !== null).length;
      for (const [index, adjusted] of holm(raw).entries()) {
        if (raw[index] !== null)
          expect(raw[index]! < 0.05).toBe(excludesZero(meanInterval(outcomes[index]!)));
        if (adjusted === null) expect(raw[index]).toBeNull();
        else
          expect([adjusted >= raw[index]!, adjusted <= Math.min(1, tested * raw[index]!)]).toEqual([
            true,
            true,
          ]);
      }
    }),
  );
});

test("the sources of variance add up to the squared distances from the effect as designed", () => {
  fc.assert(
    fc.property(
      fc.array(fc.array(value, { minLength: 4, maxLength: 4 }), { minLength: 2 }),
      (differences) => {
        const { shifts, replicate, rest } = squaresBySource(differences);
        const whole = sum(differences.flat().map((each) => (each - mean(differences[0]!)) ** 2));
        expect(sum([...shifts, replicate, rest])).toBeCloseTo(whole, 4);
      },
    ),
  );
});

test("in 400 placebo studies, 3 to 8% of the intervals exclude zero", async () => {
  const design = parseStudy({
    replicates: 5,
    durationDays: 1,
    population: { agents: 20, fixed: true },
    systems: { opinion: { start: { from: "spread" } } },
    arms: [{ id: "control" }, { id: "placebo", overrides: { salt: 1 } }],
    outcomes: [{ id: "spread", metric: "opinion.spread" }],
  });
  const arms = new Map(design.arms.map(({ id }) => [id, resolveArm(design, id)]));
  const drawn = Stage.draw(design, planRuns(design)[0]!, inputsOf(design, SHIPPED_ONLY));
  let alarms = 0;
  for (let seed = 0; seed < 400; seed++) {
    const runs: Finished[] = [];
    for (const run of planRuns({ ...design, seed })) {
      const { metrics } = await historyOf(
        drawn.branch({ ...run, study: arms.get(run.arm)! }).simulate(rulesMind),
      );
      const samples = Map.groupBy(
        metrics.map(([, metric, measured]) => ({ metric, value: measured })),
        ({ metric }) => metric,
      );
      runs.push({ ...run, result: { outcomes: summarize(design.outcomes, samples) } });
    }
    alarms += Number(excludesZero(effectsOf(design, runs, String)[0]!));
  }
  console.log(`${alarms} of 400 placebo intervals exclude zero.`);
  expect(alarms / 400).toBeGreaterThanOrEqual(0.03);
  expect(alarms / 400).toBeLessThanOrEqual(0.08);
});

test("pairs that all differ alike have no p-value, and nothing is significant for lack of spread", () => {
  expect(
    [
      [1 / 6, 3 / 6 - 2 / 6],
      [0, 0],
      [0, 0.1],
    ].map(pValue),
  ).toEqual([null, 1, near(0.5)]);
});
