import { MONTH, MONTHS_A_YEAR, WEEK } from "../../kernel/calendar.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import { clamp } from "../../kernel/shares.ts";
import type { Step, Variable } from "../../kernel/system.ts";
import { CENTS } from "./books.ts";
import {
  fortuneTurned,
  HARD,
  hardship,
  hours,
  hoursSet,
  income,
  ownIncome,
  savings,
  spending,
} from "./events.ts";
import { hourlyPay } from "./firms.ts";
import { basicIncomesDue, inForce, termsOfWork } from "./policies.ts";
import { howMuchToSpend, howMuchWork, howToSplit, TENTHS } from "./questions.ts";
import { FULL_TIME_HOURS, NO_EMPLOYER, type Economy, type Home } from "./state.ts";
import { marginalRate, type Surtax } from "./tax.ts";

/** The weight of the coming month in the income that a household takes to be usual. */
const ADAPTATION = 0.25;
/** For hardship, savings count as if they had to last this long. */
const MONTHS_OF_SAVINGS = 6;
const NOTABLE_CHANGE = 0.1;

/** Cents a month, at today's prices. */
export function needsOf({ parameters, state }: Economy, { scale }: Home): number {
  return CENTS * parameters.households.basicNeeds * scale * state.published.prices;
}

/** The cents that it could pay now, with its credit. */
export function meansOf(economy: Economy, home: Home): number {
  const limit = economy.parameters.households.creditMonths * needsOf(economy, home);
  return Math.max(0, Math.floor(economy.books.balance(home.account) + limit));
}

/** Tax and contribution on the next dollar, at the agent's usual hours. */
export function taxRateOf(
  { parameters, state }: Economy,
  agent: number,
  hourlyCents: number,
  surtaxes?: Surtax[],
): number {
  const monthly = (hourlyCents * FULL_TIME_HOURS * state.adults.usualWork[agent]!) / state.published.prices;
  return clamp(
    marginalRate((MONTHS_A_YEAR * monthly) / CENTS, parameters.government, surtaxes) + state.contribution,
  );
}

function* chooseWork(economy: Economy, deciding: Home[], due: Float64Array): Step {
  const { world, parameters, state, books } = economy;
  const { usualWork, firstTakeHome, work } = state.adults;
  const terms = termsOfWork(economy, world.now);
  const surtaxes = inForce(state.policies.taxes, world.now);
  const cases = [];
  for (const home of deciding) {
    for (const agent of home.adults) {
      if (state.employer[agent] === NO_EMPLOYER) continue;
      const pay = hourlyPay(economy, agent, state.employer[agent]!, terms);
      const taxRate = taxRateOf(economy, agent, pay, surtaxes);
      const features = {
        savings: books.balance(home.account) / CENTS,
        needs: needsOf(economy, home) / CENTS,
        basicIncome: due[agent]! / CENTS,
        unemployment: state.published.unemployment,
        hourlyPay: pay / CENTS,
        taxRate,
        takeHome:
          firstTakeHome[agent]! > 0
            ? (pay * (1 - taxRate)) / state.published.prices / firstTakeHome[agent]!
            : 1,
        usualWork: usualWork[agent]!,
      };
      cases.push({ agent, features });
    }
  }
  const answers = yield* world.rate(howMuchWork, parameters, cases);
  for (const [index, { agent }] of cases.entries())
    if (answers[index] !== null) work[agent] = answers[index]! / TENTHS;
}

function outlookOf(economy: Economy, home: Home, due: Float64Array) {
  const { parameters, state, books } = economy;
  const { lastIncome, usualIncome, buffer } = state.homes;
  const { household } = home;
  let basicIncome = 0;
  for (const agent of home.adults) basicIncome += due[agent]!;
  const expected = Math.max(0, lastIncome[household]!) + basicIncome;
  usualIncome[household]! += ADAPTATION * (expected - usualIncome[household]!);
  const [balance, needs] = [books.balance(home.account), needsOf(economy, home)];
  const { inflation, interest, unemployment } = state.published;
  return {
    savings: balance / CENTS,
    needs: needs / CENTS,
    basicIncome: basicIncome / CENTS,
    unemployment,
    income: expected / CENTS,
    usualIncome: usualIncome[household]! / CENTS,
    means: Math.max(0, balance + expected + parameters.households.creditMonths * needs) / CENTS,
    buffer: buffer[household]!,
    inflation,
    interest,
  };
}

/** A household that has no turn, or gets no answer, keeps the shares that it chose before. */
export function* planMonth(economy: Economy, month: number): Step {
  const { world, parameters, state, homes } = economy;
  const { spendShare, necessitiesShare, budget } = state.homes;
  const hasTurn = new Uint8Array(world.people.size).fill(Number(month === 0));
  const heads = homes.map(({ head }) => head);
  for (const turn of world.turns("economy.turns", month, heads)) for (const head of turn) hasTurn[head] = 1;
  const deciding = homes.filter(({ head }) => hasTurn[head]);
  const due = basicIncomesDue(economy, world.now, world.now + MONTH);
  yield* chooseWork(economy, deciding, due);

  const choose = (column: Float64Array, answers: (number | null)[]) => {
    for (const [index, { household }] of deciding.entries())
      if (answers[index] !== null) column[household] = answers[index]! / TENTHS;
  };
  const outlooks = homes.map((home) => ({ agent: home.head, features: outlookOf(economy, home, due) }));
  choose(
    spendShare,
    yield* world.rate(
      howMuchToSpend,
      parameters,
      outlooks.filter(({ agent }) => hasTurn[agent]),
    ),
  );
  for (const [index, { household }] of homes.entries())
    budget[household] = CENTS * spendShare[household]! * outlooks[index]!.features.means;
  const budgets = deciding.map((home) => ({
    agent: home.head,
    features: { needs: needsOf(economy, home) / CENTS, budget: budget[home.household]! / CENTS },
  }));
  choose(necessitiesShare, yield* world.rate(howToSplit, parameters, budgets));

  if (!world.isHeard(hoursSet)) return;
  for (const agent of economy.labourForce)
    world.signal(hoursSet, agent, state.employer[agent] === NO_EMPLOYER ? 0 : state.adults.work[agent]!);
}

export function hardshipOf(
  needs: number,
  necessities: number,
  monthlyIncome: number,
  balance: number,
): number {
  const unmet = clamp(1 - necessities / needs);
  const squeeze = clamp(2 - (monthlyIncome + balance / MONTHS_OF_SAVINGS) / needs);
  return Math.round(100 * (unmet + ((1 - unmet) * squeeze) / 2)) / 100;
}

/** Records a value that has moved notably since its last record. */
function note({ world }: Economy, variable: Variable, agent: number, value: number): void {
  const last = world.level(variable, agent);
  const isNotable = last === undefined || Math.abs(value - last) > NOTABLE_CHANGE * Math.abs(last);
  if (isNotable || (world.now === world.endTime && value !== last)) world.track(variable, agent, value);
}

export function noteSavings(economy: Economy, { members, account }: Home): void {
  for (const agent of members) note(economy, savings, agent, economy.books.balance(account) / CENTS);
}

/** What the household has to show for so many months. Sums are in cents. */
export function takeStock(
  economy: Economy,
  home: Home,
  months: number,
  received: number,
  necessities: number,
  spent: number,
): void {
  const { world, state, books } = economy;
  const before = state.homes.hardship[home.household]!;
  const level = hardshipOf(
    needsOf(economy, home),
    necessities / months,
    received / months,
    books.balance(home.account),
  );
  state.homes.hardship[home.household] = level;
  noteSavings(economy, home);
  for (const agent of home.members) {
    note(economy, income, agent, Math.round(received / months) / CENTS);
    note(economy, ownIncome, agent, Math.round(state.homes.lastIncome[home.household]!) / CENTS);
    note(economy, spending, agent, Math.round(spent / months) / CENTS);
    note(economy, hardship, agent, level);
    if (level >= HARD !== before >= HARD)
      world.record(fortuneTurned, agent, OUTSIDER, { isHard: level >= HARD });
  }
  for (const agent of home.adults)
    note(economy, hours, agent, Math.round(10 * weekly(state.adults.hours[agent]!, months)) / 10);
}

export const weekly = (worked: number, months: number) => (worked * WEEK) / (months * MONTH);
