import { mean } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { DAY, MONTH } from "../../../engine/kernel/calendar.ts";
import { total } from "../../../engine/kernel/shares.ts";
import { checkStudy } from "../../../engine/study/design/check.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { began } from "../../../engine/systems/city/events.ts";
import { announced, enrolled, paid } from "../../../engine/systems/economy/events.ts";
import { live, type Life } from "../../support/city-life.ts";
import { answering, economyWith, months, policy } from "../../support/economy.ts";
import { newFolder, readCsv } from "../../support/files.ts";
import { openLab, smokeOf, stageOf } from "../../support/lab.ts";

const UBI = readTemplate("ubi");
const dollarsOf = (life: Life, purpose: string, payer?: string) =>
  total(
    life
      .of(paid)
      .flatMap((flow) =>
        flow.purpose === purpose && (payer ?? flow.payer) === flow.payer ? flow.cents : [],
      ),
  ) / 100;
const secondYear = (life: Life, name: string) => mean(life.series(`economy.${name}`).slice(-12));
const meanState = (life: Life, variable: string) =>
  mean(life.states.flatMap(([, id, , value]) => (id === variable ? value : [])));

test("with no shock, the rule economy stays in plausible ranges for 20 years on 20 seeds", async () => {
  for (let seed = 1; seed <= 20; seed++) {
    const life = await economyWith({ seed, durationDays: 7300, "population.agents": 200 });
    const output = life.series("economy.realGdp");
    const ranges = {
      prices: [75, 133],
      inflation: [-0.05, 0.05],
      unemployment: [0, 0.2],
      interest: [0, 0.1],
      realGdp: [0.75 * output[0]!, 1.25 * output[0]!],
      consumption: [0.75 * output[0]!, 1.25 * output[0]!],
      gini: [0.25, 0.55],
    };
    const outside = Object.entries(ranges).filter(([name, [low, high]]) =>
      life.series(`economy.${name}`).some((value) => value < low! || value > high!),
    );
    expect({ seed, months: output.length, outside }).toEqual({ seed, months: 240, outside: [] });
  }
});

test("the template's arms are identical until their payments start", async () => {
  const study = withValues(UBI, { "population.agents": 40, "timeline.trial.who.where": [] });
  const [control, everyone, trial] = await Promise.all(study.arms.map(({ id }) => live(stageOf(study, id))));
  const before = ({ events, states }: Life, month: number) =>
    [events, states].map((rows) => rows.filter(([time]) => time < month * MONTH));
  for (const [arm, month] of [
    [everyone!, 96],
    [trial!, 84],
  ] as const) {
    expect(before(arm, month)).toEqual(before(control!, month));
    const [own, other] = [arm, control!].map((life) => life.series("economy.consumption"));
    expect(own!.findIndex((value, index) => value !== other![index])).toBe(month);
  }
  expect(dollarsOf(everyone!, "basicIncome")).toBe(40 * 24 * 1000);
  expect(dollarsOf(trial!, "basicIncome", "outside")).toBe(20 * 36 * 1000);
  expect(control!.series("economy.depression")).toHaveLength(40);
  expect(trial!.series("economy.eligibleDepression:trial")).toHaveLength(12);
});

describe("policies", () => {
  const income = (settings: object, more?: object) =>
    economyWith({ timeline: [policy("basicIncome", 12, settings, more)] });

  test("whoever pays for a basic income bears it", async () => {
    const control = await economyWith();
    const [tax, debt, donor] = await Promise.all(
      ["tax", "debt", "donor"].map((paidBy) => income({ amount: 500, paidBy })),
    );
    const borrowed = (life: Life) =>
      control.last("economy.balance:government") - life.last("economy.balance:government");
    expect([tax!, debt!, donor!].map(borrowed).map(Math.round)).toEqual([0, 60 * 12 * 500, 0]);
    expect(secondYear(tax!, "contribution")).toBeGreaterThan(secondYear(control, "contribution") + 0.1);
    expect(debt!.last("economy.prices")).toBeGreaterThan(control.last("economy.prices"));
    expect(dollarsOf(donor!, "basicIncome", "outside")).toBe(60 * 12 * 500);
    expect(secondYear(donor!, "consumption")).toBeGreaterThan(secondYear(control, "consumption") + 300);
    expect(tax!.last("economy.decileIncome:1")).toBeGreaterThan(control.last("economy.decileIncome:1"));
    expect(tax!.last("economy.decileIncome:10")).toBeLessThan(control.last("economy.decileIncome:10"));
  });

  test("it is paid to the eligible only, pro rata, until it ends", async () => {
    const life = await income({ amount: 1000, months: 2.5 }, { who: { agents: [3, 4] } });
    expect(dollarsOf(life, "basicIncome")).toBe(2 * 2500);
    expect(life.of(enrolled).map(({ agent }) => agent)).toEqual([3, 4]);
    expect(life.of(announced).map(({ time }) => time / MONTH)).toEqual([14.5, 14.5]);
  });

  test("one that repeats tests eligibility again, and pays nobody twice", async () => {
    const life = await income({ amount: 100, months: 2 }, { everyHours: months(1) });
    expect([dollarsOf(life, "basicIncome"), life.of(enrolled).length, life.of(announced).length]).toEqual([
      60 * 12 * 100,
      60,
      0,
    ]);
    const poor = { where: [{ subject: "economy.income", is: "atMost", value: "1500" }] };
    const tested = await income({ amount: 1000 }, { everyHours: months(1), who: poor });
    expect(new Set(tested.series("economy.eligible:basicincome")).size).toBeGreaterThan(1);
  });

  test("a tax change, a minimum wage and a shock each act, and wear off when they end", async () => {
    const after = (action: string, settings: object) =>
      economyWith({ timeline: [policy(action, 12, settings)] });
    const control = await economyWith();
    const taxed = await after("taxChange", { change: 0.1, fromIncome: 0, offset: "debt" });
    expect(dollarsOf(taxed, "tax")).toBeGreaterThan(1.1 * dollarsOf(control, "tax"));
    expect(taxed.last("economy.debt")).toBeLessThan(0.9 * control.last("economy.debt"));
    const floored = await after("minimumWage", { hourly: 40 });
    expect(secondYear(floored, "unemployment")).toBeGreaterThan(secondYear(control, "unemployment") + 0.05);
    const output = (await after("productivityShock", { change: -0.5, months: 2 })).series("economy.realGdp");
    expect([11, 12, 13, 23].map((month) => Math.round(2 * (output[month]! / output[11]!)) / 2)).toEqual([
      1, 0.5, 0.5, 1,
    ]);
  });

  test("a screening changes nothing, and gives no total to whoever fails an item", async () => {
    const timeline = [policy("screening", 1, {}, { everyHours: months(1) })];
    const [screened, control] = [await economyWith({ timeline }), await economyWith()];
    expect(screened.events).toEqual(control.events);
    expect(
      (await economyWith({ timeline }, answering({ "economy.symptom": 1 }))).last("economy.depression"),
    ).toBe(24);
    expect(
      (await economyWith({ timeline }, answering({ "economy.symptom": null }))).series("economy.depression"),
    ).toEqual([]);
  });
});

test("the mind decides work, spending and its split", async () => {
  const life = await economyWith(
    { durationDays: 365 / 12, "population.workerShare": 1 },
    answering({ "economy.work": 5, "economy.split": 0 }),
  );
  const worked = life.states.filter(([time, id, , value]) => time > 0 && id === "economy.hours" && value > 0);
  // Half of 168 hours in 730.
  expect(new Set(worked.map(([, , , value]) => value))).toEqual(new Set([19.3]));
  expect([dollarsOf(life, "necessities"), life.last("economy.hardship")]).toEqual([0, 1]);
  expect((await economyWith({}, answering({ "economy.spend": 0 }))).last("economy.consumption")).toBe(0);
});

describe("money and the rest of life", () => {
  const town = (values: Record<string, unknown>, mind?: Parameters<typeof economyWith>[1]) =>
    economyWith({ durationDays: 2, "population.agents": 80, "systems.city": {}, ...values }, mind);
  const POOR = { "systems.economy.households.basicNeeds": 20_000 };

  test("hours at work earn pay, and fares and visits are paid as they happen", async () => {
    const life = await town({ "systems.economy.keepsPayments": true });
    expect(life.series("economy.dailyPay").every((pay) => pay > 100)).toBe(true);
    expect(life.pages.filter(([time]) => time % DAY !== 0).length).toBeGreaterThan(50);
    const idle = await town({}, answering({ "economy.work": 0 }));
    expect([dollarsOf(idle, "wages"), idle.of(began).filter(({ activity }) => activity === "work")]).toEqual([
      0,
      [],
    ]);
    const dearer = await town({ "systems.economy.visits.errand": 2000, "systems.city.travel.busFare": 500 });
    expect(dearer.last("economy.balance:households")).toBeLessThan(
      life.last("economy.balance:households") - 5000,
    );
  });

  test("a storm that closes workplaces costs income", async () => {
    const timeline = [
      { id: "storm", action: "city.weather", settings: { wind: 200, rain: 50, overHours: 0 } },
    ];
    const [calm, storm] = [await town({}), await town({ timeline })];
    expect(dollarsOf(storm, "wages")).toBeLessThan(0.5 * dollarsOf(calm, "wages"));
  });

  test("hardship lowers safety, keeps people from errands, and stirs fear and sadness", async () => {
    const [well, poor] = [
      await town({ "systems.cognition": {} }),
      await town({ "systems.cognition": {}, ...POOR }),
    ];
    const errands = (life: Life) => life.of(began).filter(({ activity }) => activity === "errand").length;
    expect(meanState(poor, "city.safety")).toBeLessThan(meanState(well, "city.safety") - 0.1);
    expect(errands(poor)).toBeLessThan(errands(well));
    for (const emotion of ["fear", "sadness"])
      expect(meanState(poor, `cognition.${emotion}`)).toBeGreaterThan(
        meanState(well, `cognition.${emotion}`),
      );
  });

  test("savings that are set come from outside", async () => {
    const entry = {
      id: "gift",
      action: "agents.setState",
      atHour: 1,
      who: { agents: [0] },
      settings: { variable: "economy.savings", value: 1e6 },
    };
    const life = await economyWith({ durationDays: 1, timeline: [entry] });
    const opening = life.states.find(([, id, agent]) => id === "economy.savings" && agent === 0)![3];
    expect(dollarsOf(life, "gift", "outside")).toBeCloseTo(1e6 - opening, 2);
  });
});

test("settings that cannot run are named", async () => {
  const issues = (values: Record<string, unknown>) =>
    checkStudy(withValues(UBI, values)).issues.map(({ path }) => path);
  expect(issues({ "systems.economy.government.brackets": [0, 9, 875, 40, 125, 85, 525] })).toEqual([
    "systems.economy.government.brackets",
  ]);
  expect(issues({ "systems.economy.government.rates": [10] })).toEqual(
    Array(2).fill("systems.economy.government.rates"),
  );
  expect(issues({ "timeline.ces-d.settings.statements": ["Sad?"] })).toEqual([
    "timeline.ces-d.settings.statements",
  ]);
  const setting = {
    id: "set",
    action: "agents.setState",
    settings: { variable: "economy.hardship", value: 1 },
  };
  expect(issues({ timeline: [...UBI.timeline, setting] })).toEqual(["timeline.set.settings.variable"]);
  await expect(economyWith({ "systems.economy.income.column": "age" })).rejects.toThrow(
    /has \d+, which is not a band from 1 to 12/,
  );
});

test("contrasts are paired differences, and the export has the books and the payments", async () => {
  await using lab = openLab();
  const { study } = await lab.run(smokeOf("ubi", { replicates: 2, "systems.economy.keepsPayments": true }));
  const [control, treated] = (await lab.api("results", { study })).arms.map(
    ({ series }) => series["economy.income"]!,
  );
  const { arms } = await lab.api("contrasts", { study, metrics: ["economy.income"] });
  const differences = arms[0]!.series["economy.income"]!;
  expect(differences[0]).toMatchObject({ estimate: 0, low: 0, high: 0, replicates: 2 });
  expect(differences[2]!.estimate).toBeCloseTo(treated![2]!.estimate! - control![2]!.estimate!);

  const folder = newFolder();
  await lab.api("exportStudy", { study, folder });
  const [books, payments] = ["books.csv", "payments.csv"].map((name) =>
    total(readCsv(folder, name).map(({ cents }) => Number(cents))),
  );
  expect([books! > 0, payments]).toEqual([true, books]);
});

test("a few days at the end of a run join its last month", async () => {
  const audits = async (durationDays: number) => [
    ...new Set((await economyWith({ durationDays })).of(paid).map(({ time }) => time)),
  ];
  expect(await audits(61)).toEqual([MONTH, 61 * DAY]);
  expect(await audits(80)).toEqual([MONTH, 2 * MONTH, 80 * DAY]);
});

test("a basic income does not disqualify those who get it from a repeated means test", async () => {
  const who = { where: [{ subject: "economy.ownIncome", is: "atMost", value: "2000" }] };
  const entry = policy("basicIncome", 1, { paidBy: "donor" }, { who, everyHours: months(1) });
  const eligible = (await economyWith({ timeline: [entry] })).series("economy.eligible:basicincome");
  expect(Math.min(...eligible)).toBeGreaterThan(0.75 * Math.max(...eligible));
});

test.each([
  [policy("taxChange", 12, { offset: "debt" }), "this economy's money"],
  [policy("productivityShock", 3.2, { months: 0.5 }), "less than a month"],
  [policy("minimumWage", 120, {}), "as the run ends"],
])("a policy that is probably not meant gets a warning (%#)", (entry, words) => {
  expect(checkStudy(UBI).warnings).toEqual([]);
  expect(checkStudy({ ...UBI, timeline: [...UBI.timeline, entry] }).warnings).toEqual([
    expect.stringContaining(words),
  ]);
});
