import { mean } from "simple-statistics";
import { MONTHS_A_YEAR } from "../../kernel/calendar.ts";
import { gini, lorenz, total } from "../../kernel/shares.ts";
import { taylorRate } from "./bank.ts";
import { CENTS, GOVERNMENT } from "./books.ts";
import { weekly } from "./households.ts";
import { decileIncome, lorenzCurve, MACRO, OF_ELIGIBLE } from "./metrics.ts";
import { inForce } from "./policies.ts";
import { NO_EMPLOYER, type Economy } from "./state.ts";

export const DECILES = 10;

export function unemploymentOf({ state, labourForce }: Economy): number {
  return (
    labourForce.filter((agent) => state.employer[agent] === NO_EMPLOYER).length / (labourForce.length || 1)
  );
}

/** Call it while the month's goods are on offer. */
export function updatePrices({ state }: Economy): void {
  const { firms, published } = state;
  const goods = total(firms.map(({ stock }) => stock));
  published.prices =
    goods > 0
      ? total(firms.map(({ stock, level }) => stock * level)) / goods
      : mean(firms.map(({ level }) => level));
}

/** For each entry of the timeline, those whom it made eligible just before this moment. */
export function eligibleGroups({ world, state }: Economy): [id: string, agents: number[]][] {
  const lasting = inForce(state.policies.incomes, world.now - 1);
  return [...new Map(lasting.map(({ id, recipients }) => [id, recipients]))];
}

function measureDistribution({ world, parameters, state, homes }: Economy, toReal: number): void {
  const { received, decile } = state.homes;
  const incomes = homes.map(({ household, scale }) => Math.max(0, (toReal * received[household]!) / scale));
  world.measure(MACRO.gini, gini(incomes));
  world.measure(
    MACRO.poverty,
    incomes.filter((income) => income < parameters.households.povertyLine).length / homes.length,
  );
  const parts = lorenzCurve.by!.parts!;
  const held = lorenz(
    incomes,
    parts.map((percent) => Number(percent) / 100),
  );
  for (const [index, part] of parts.entries()) world.measure(lorenzCurve, held[index]!, part);

  const [sums, counts] = [new Float64Array(DECILES), new Float64Array(DECILES)];
  for (const { household } of homes) {
    sums[decile[household]!]! += toReal * received[household]!;
    counts[decile[household]!]! += 1;
  }
  state.pastDecileIncomes = [...state.pastDecileIncomes, [...sums]].slice(-MONTHS_A_YEAR);
  for (const [tenth, part] of decileIncome.by!.parts!.entries()) {
    const months = state.pastDecileIncomes.map((month) => month[tenth]!);
    if (counts[tenth]! > 0) world.measure(decileIncome, mean(months) / counts[tenth]!, part);
  }
}

function measureEligible(economy: Economy, months: number, toReal: number): void {
  const { world, state } = economy;
  const { necessities, otherGoods } = state.homes;
  for (const [id, agents] of eligibleGroups(economy)) {
    world.measure(OF_ELIGIBLE.count, agents.length, id);
    if (agents.length === 0) continue;
    const households = agents.map((agent) => world.people.householdOf(agent));
    world.measure(
      OF_ELIGIBLE.spending,
      toReal * mean(households.map((each) => necessities[each]! + otherGoods[each]!)),
      id,
    );
    world.measure(
      OF_ELIGIBLE.hours,
      weekly(mean(agents.map((agent) => state.adults.hours[agent]!)), months),
      id,
    );
  }
}

/** The bureau's figures for so many months, in which basic incomes cost so many cents. Flows are given by the month. */
export function publish(economy: Economy, months: number, cost: number): void {
  const { world, parameters, state, books, homes, adults } = economy;
  const { published } = state;
  published.inflation = published.prices / (state.pastPrices.at(-MONTHS_A_YEAR) ?? 1) - 1;
  state.pastPrices = [...state.pastPrices, published.prices].slice(-MONTHS_A_YEAR);
  published.unemployment = unemploymentOf(economy);
  published.interest = taylorRate(published.inflation, published.unemployment, parameters.bank);
  state.paidOut += cost / published.prices;

  const toReal = 1 / (CENTS * months * published.prices);
  const real = (cents: number) => (toReal * cents) / homes.length;
  const necessities = total(state.homes.necessities);
  const bought = necessities + total(state.homes.otherGoods);
  const nominalOutput = state.output * published.prices;
  const figures = {
    consumption: real(bought),
    hours: weekly(total(state.adults.hours), months) / adults.length,
    realGdp: real(nominalOutput),
    nominalGdp: real(nominalOutput) * published.prices,
    prices: 100 * published.prices,
    inflation: published.inflation,
    unemployment: published.unemployment,
    interest: published.interest,
    income: real(total(state.homes.received)),
    hardship: total(state.homes.hardship) / homes.length,
    necessities: bought > 0 ? necessities / bought : 0,
    contribution: state.contribution,
    debt: months * real(-books.balance(GOVERNMENT)),
    cost: real(cost),
    totalCost: state.paidOut / CENTS / homes.length,
    costShare: nominalOutput > 0 ? cost / nominalOutput : 0,
  };
  for (const [name, value] of Object.entries(figures))
    world.measure(MACRO[name as keyof typeof figures], value);
  measureDistribution(economy, toReal);
  measureEligible(economy, months, toReal);
}
