import { median } from "simple-statistics";
import { MONTHS_A_YEAR } from "../../kernel/calendar.ts";
import { clamp, total } from "../../kernel/shares.ts";
import { taylorRate } from "./bank.ts";
import { BANK, CENTS, GOVERNMENT } from "./books.ts";
import { startingPay } from "./firms.ts";
import { benefitOf, taxDue } from "./government.ts";
import { needsOf, takeStock, taxRateOf } from "./households.ts";
import { FULL_TIME_HOURS, NO_EMPLOYER, type Economy } from "./state.ts";
import { DECILES, unemploymentOf } from "./statistics.ts";

const LOG_SPREAD_OF_DRAWN_INCOMES = 0.8;
/** Usual hours are drawn evenly from this share of full time up. */
const LEAST_USUAL_WORK = 0.75;
const LARGEST_YEARLY_INCOME = 1e9;

/** Spread evenly around the band's sum, as far as halfway to its nearer neighbour, so that no crowd sits on one income. */
function withinBand(bands: number[], band: number, draw: number): number | undefined {
  const middle = bands[band];
  if (middle === undefined) return undefined;
  const gaps = [bands[band - 1], bands[band + 1]].flatMap((other) =>
    other === undefined ? [] : Math.abs(other - middle),
  );
  return middle + (draw - 1 / 2) * Math.min(middle, ...gaps);
}

/** In dollars a year, or nothing where the respondent gave none. */
function statedIncome({ world, parameters: { income } }: Economy, agent: number): number | null {
  if (income.from === "drawn") {
    const random = world.trait("economy.income", agent);
    const normal = Math.sqrt(random.exponential(2)) * Math.cos(2 * Math.PI * random.next());
    return income.median * Math.exp(LOG_SPREAD_OF_DRAWN_INCOMES * normal);
  }
  const value = world.people.attribute(agent, income.column);
  if (value === null) return null;
  const draw = world.trait("economy.income", agent).next();
  const amount = income.from === "bands" ? withinBand(income.bands, Number(value) - 1, draw) : Number(value);
  if (amount !== undefined && amount >= 0 && amount <= LARGEST_YEARLY_INCOME) return amount;
  const allowed =
    income.from === "bands" ? `a band from 1 to ${income.bands.length}` : "from $0 to $1 billion";
  throw new RangeError(
    `The income column “${income.column}” has ${value}, which is not ${allowed}. Change Stated income, under Economy.`,
  );
}

function settleAdults(economy: Economy): void {
  const { world, parameters, state, homes, adults } = economy;
  const stated = new Map(adults.map((agent) => [agent, statedIncome(economy, agent)]));
  const known = [...stated.values()].filter((amount) => amount !== null);
  if (known.length === 0)
    throw new RangeError(`No adult has a value in the income column “${parameters.income.column}”.`);
  const typical = median(known);
  for (const home of homes) {
    for (const agent of home.adults) {
      state.adults.stated[agent] =
        (CENTS * (stated.get(agent) ?? typical)) / MONTHS_A_YEAR / home.adults.length;
      state.adults.usualWork[agent] = world.trait("economy.usualWork", agent).between(LEAST_USUAL_WORK, 1);
    }
  }
  const { separation, finding, count } = parameters.firms;
  for (const [index, agent] of economy.labourForce.entries()) {
    const isJobless = world.trait("economy.jobless", agent).next() * (separation + finding) < separation;
    state.employer[agent] = isJobless ? NO_EMPLOYER : index % count;
    state.adults.work[agent] = state.adults.usualWork[agent]!;
  }
}

/** Each adult's cents after tax in a month in which all work their usual hours and all goods are sold. */
function usualMonth(economy: Economy) {
  const { parameters, state, adults } = economy;
  const stated = adults.map((agent) => state.adults.stated[agent]!);
  const pay = adults.map((agent, index) => (state.employer[agent] === NO_EMPLOYER ? 0 : stated[index]!));
  const profits = parameters.firms.markup * total(pay);
  const dividendRate = profits / (total(stated) || 1);
  const taxable = pay.map((cents, index) => cents + dividendRate * stated[index]!);
  const net = adults.map((agent, index) => benefitOf(economy, agent) - taxDue(economy, taxable[index]!, 1));
  const contribution = clamp(
    total(net) / (total(taxable) || 1),
    0,
    parameters.government.highestContribution,
  );
  const rebate = Math.max(0, -total(net)) / adults.length;
  const incomes = new Map(
    adults.map((agent, index) => [agent, (1 - contribution) * taxable[index]! + net[index]! + rebate]),
  );
  return { incomes, profits, contribution };
}

/** The economy starts near rest. Its money is the government's debt, which pays for the opening savings. */
export function openEconomy(economy: Economy): void {
  const { world, parameters, state, books, homes } = economy;
  settleAdults(economy);
  const { incomes, profits, contribution } = usualMonth(economy);
  state.contribution = contribution;
  state.published.unemployment = unemploymentOf(economy);
  state.published.interest = taylorRate(0, state.published.unemployment, parameters.bank);
  books.pay(GOVERNMENT, BANK, Math.round(profits), "opening");

  for (const agent of economy.labourForce) {
    const pay = startingPay(economy, agent);
    state.adults.firstTakeHome[agent] = pay * (1 - taxRateOf(economy, agent, pay));
    if (state.employer[agent] !== NO_EMPLOYER)
      state.adults.hours[agent] = FULL_TIME_HOURS * state.adults.work[agent]!;
  }
  const { buffer, lastIncome, usualIncome, decile } = state.homes;
  for (const home of homes) {
    const { household } = home;
    const usual = total(home.adults.map((agent) => incomes.get(agent)!));
    lastIncome[household] = usualIncome[household] = usual;
    buffer[household] = world
      .trait("economy.buffer", household)
      .between(0, 2 * parameters.households.bufferMonths);
    books.pay(GOVERNMENT, home.account, Math.max(0, Math.round(buffer[household] * usual)), "opening");
    takeStock(economy, home, 1, usual, needsOf(economy, home), usual);
  }
  state.adults.hours.fill(0);
  state.plannedDebt = -books.balance(GOVERNMENT);

  const ranked = homes.toSorted(
    (a, b) => usualIncome[a.household]! / a.scale - usualIncome[b.household]! / b.scale,
  );
  for (const [rank, { household }] of ranked.entries())
    decile[household] = Math.floor((DECILES * rank) / homes.length);
}
