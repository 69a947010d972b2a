import { describe, expect, test } from "vitest";
import { apportion, gini, lorenz, ration, total } from "../../../engine/kernel/shares.ts";
import { taylorRate } from "../../../engine/systems/economy/bank.ts";
import {
  BANK,
  Books,
  CENTS_IN_A_CELL,
  GOVERNMENT,
  openAccounts,
  ownerOf,
  PAYMENTS,
  SECTORS,
  SHOPS,
} from "../../../engine/systems/economy/books.ts";
import { scoreOf } from "../../../engine/systems/economy/depression.ts";
import { paid } from "../../../engine/systems/economy/events.ts";
import { hardshipOf } from "../../../engine/systems/economy/households.ts";
import { parameters } from "../../../engine/systems/economy/parameters.ts";
import { marginalRate, taxOn } from "../../../engine/systems/economy/tax.ts";
import { economyWith, erratic, policy } from "../../support/economy.ts";
import { fc } from "../../support/properties.ts";

const { government, bank } = parameters.parse({});

describe("worked out by hand", () => {
  test("tax", () => {
    expect(taxOn(0, government)).toBe(0);
    expect(taxOn(9875, government)).toBeCloseTo(987.5);
    // 987.50 + 0.12 × 30,250 + 0.22 × 9,875
    expect(taxOn(50_000, government)).toBeCloseTo(6790);
    // 156,235 up to 518,400, and 0.37 × 81,600
    expect(taxOn(600_000, government)).toBeCloseTo(186_427);
    expect(marginalRate(50_000, government)).toBeCloseTo(0.22);
    expect(taxOn(50_000, government, [{ change: 0.05, fromIncome: 40_000 }])).toBeCloseTo(7290);
    expect(taxOn(5000, government, [{ change: -0.5, fromIncome: 0 }])).toBe(0);
  });

  test("the Taylor rule", () => {
    expect(taylorRate(0.02, 0.04, bank)).toBeCloseTo(0.03, 10);
    // 0.01 + 0.05 + 0.5 × 0.03 + 0.5 × −0.02
    expect(taylorRate(0.05, 0.06, bank)).toBeCloseTo(0.065, 10);
    expect(taylorRate(-0.02, 0.1, bank)).toBe(0);
  });

  test("Gini and Lorenz", () => {
    expect(gini([5, 5, 5])).toBe(0);
    expect(gini([0, 0, 8, 0])).toBe(0.75);
    // The 16 ordered pairs differ by 20 in all, over 2 × 16 × 2.5.
    expect(gini([4, 1, 3, 2])).toBe(0.25);
    expect(lorenz([4, 1, 3, 2], [0.125, 0.5, 1])).toEqual([0.05, 0.3, 1]);
  });

  test("the CES-D", () => {
    const all = (answer: number) => Array.from({ length: 20 }, () => answer);
    expect(scoreOf(all(0))).toBe(12);
    expect(scoreOf(all(3))).toBe(48);
    const positive = (answers: number[], answer: number) =>
      answers.map((own, index) => ([3, 7, 11, 15].includes(index) ? answer : own));
    expect(scoreOf(positive(all(0), 3))).toBe(0);
    expect(scoreOf(positive(all(3), 0))).toBe(60);
    expect(scoreOf(positive(all(1), 2))).toBe(20);
  });

  test("hardship", () => {
    expect(hardshipOf(900, 900, 1800, 0)).toBe(0);
    expect(hardshipOf(900, 900, 900, 0)).toBe(0.5);
    expect(hardshipOf(900, 900, 900, 2700)).toBe(0.25);
    expect(hardshipOf(900, 450, 450, 0)).toBe(0.75);
  });
});

test("a split adds up, and a ration gives nobody more than they wish or than there is", () => {
  const amounts = fc.array(fc.nat(1e9), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(fc.nat(1e12), amounts, (whole, weights) => {
      const parts = apportion(whole, weights);
      expect([total(parts), parts.every((part) => Number.isInteger(part) && part >= 0)]).toEqual([
        whole,
        true,
      ]);
      const served = ration(whole % 1e9, weights);
      expect(total(served)).toBeLessThanOrEqual(whole % 1e9);
      expect(served.filter((part, index) => part > weights[index]!)).toEqual([]);
    }),
  );
});

test("the audit notices a cent that was made, moved without a payment, or left in the shops", () => {
  const tampered = (change: (books: Books, balances: Float64Array) => void) => () => {
    const accounts = openAccounts(1, 1);
    const books = new Books(accounts);
    books.pay(GOVERNMENT, books.ofHousehold(0), 100, "opening");
    change(books, accounts.balances);
    return books.audit().held;
  };
  expect(tampered(() => undefined)()).toEqual([-100, 0, 0, 0, 0, 100]);
  expect(tampered((_, balances) => void (balances[BANK] = 1))).toThrow("do not balance");
  expect(tampered((_, balances) => balances.set([-101, 1]))).toThrow("do not balance");
  expect(tampered((books) => books.pay(BANK, SHOPS, 1, "sales"))).toThrow("do not balance");
  expect(tampered((books) => books.pay(BANK, GOVERNMENT, 0.5, "tax"))).toThrow("cannot be booked");
});

test("over random policies, seeds and minds, the payments rebuild every sector's balance to the cent", async () => {
  const within = (min: number, max: number) => fc.double({ min, max, noNaN: true });
  const timed = (action: string, settings: Record<string, fc.Arbitrary<unknown>>) =>
    fc
      .tuple(within(0, 12), fc.record({ ...settings, months: within(0, 12) }))
      .map(([month, chosen]) => policy(action, month, chosen));
  const anyPolicy = fc.oneof(
    timed("basicIncome", { amount: within(0, 20_000), paidBy: fc.constantFrom("tax", "debt", "donor") }),
    timed("taxChange", {
      change: within(-1, 1),
      fromIncome: within(0, 1e5),
      offset: fc.constantFrom("contribution", "debt"),
    }),
    timed("minimumWage", { hourly: within(0, 200) }),
    timed("productivityShock", { change: within(-0.9, 2) }),
  );
  const settings = fc.record({
    seed: fc.nat(1e6),
    durationDays: within(1, 600),
    "population.agents": fc.integer({ min: 2, max: 30 }),
    "population.householdSize": within(1, 3),
    "population.workerShare": within(0, 1),
    "systems.economy.firms.count": fc.integer({ min: 1, max: 12 }),
    "systems.economy.households.bufferMonths": within(0, 12),
    timeline: fc
      .array(anyPolicy, { maxLength: 5 })
      .map((all) => all.map((entry, index) => ({ ...entry, id: `p${index}` }))),
  });
  await fc.assert(
    fc.asyncProperty(settings, fc.boolean(), async (values, isErratic) => {
      const life = await economyWith(
        { ...values, "systems.economy.keepsPayments": true },
        isErratic ? erratic : undefined,
      );
      const held = SECTORS.map(() => 0n);
      let turnover = 0n;
      for (const [, , cells] of life.pages) {
        for (let at = 0; at < cells.length; at += PAYMENTS.width) {
          const cents = BigInt(cells[at + 3]!) * BigInt(CENTS_IN_A_CELL) + BigInt(cells[at + 4]!);
          const [payer, payee] = [0, 1].map(
            (side) => ownerOf(cells[at + side]!, values["systems.economy.firms.count"])[0],
          );
          held[payer!]! -= cents;
          held[payee!]! += cents;
          turnover += cents;
        }
      }
      const reported = SECTORS.map((sector) => Math.round(100 * life.last(`economy.balance:${sector}`)));
      expect(reported.map(BigInt)).toEqual(held);
      expect(total(reported)).toBe(0);
      expect(BigInt(total(life.of(paid).map(({ cents }) => cents)))).toBe(turnover);
    }),
    { numRuns: 60 },
  );
});
