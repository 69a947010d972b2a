import type { Scope } from "../../kernel/system.ts";
import type { World } from "../../kernel/world.ts";
import { Books, openAccounts, PAYMENTS, type Accounts, type Purpose } from "./books.ts";
import type { Parameters } from "./parameters.ts";
import type { Policies } from "./policies.ts";

export const FULL_TIME_HOURS = 168;
export const NO_EMPLOYER = -1;

function columns<Name extends string>(length: number, names: Name[]) {
  return Object.fromEntries(names.map((name) => [name, new Float64Array(length)])) as Record<
    Name,
    Float64Array
  >;
}

/** By agent. Money is in cents. */
const adultColumns = (agents: number) =>
  columns(agents, [
    // Settled at the start: stated income in a month, the share of full time that earns it, and the first pay after tax.
    "stated",
    "usualWork",
    "firstTakeHome",
    // The share of full time that they offer.
    "work",
    // So far this month. Taxable income is pay and dividends, and unpaid hours wait for the next payday.
    "hours",
    "unpaidHours",
    "taxable",
    // With the city on: when the stint at work began, or else 0, and whether they are on their way to a visit.
    "workingSince",
    "isVisiting",
  ]);

/** By household. Money is in cents. */
const homeColumns = (households: number) =>
  columns(households, [
    // Settled at the start: the months of income that it saves, and its tenth by income, from 0.
    "buffer",
    "decile",
    // Its latest choices, as shares, and the budget for the month that follows from them.
    "spendShare",
    "necessitiesShare",
    "budget",
    // Income after tax in a month: the last without any basic income, and as it has come to expect.
    "lastIncome",
    "usualIncome",
    // So far this month.
    "received",
    "basicIncome",
    "necessities",
    "otherGoods",
    "hardship",
  ]);

export interface Firm {
  /** Of its prices and of its wages, from 1 at the start. */
  level: number;
  /** Goods are counted in cents at starting prices. */
  stock: number;
  /** From −1 where nothing sold to 1 where nothing was to be had. */
  imbalance: number;
}

/** What the statistics bureau last published, which everyone knows. */
export interface Published {
  prices: number;
  inflation: number;
  unemployment: number;
  interest: number;
}

export interface State {
  accounts: Accounts;
  adults: ReturnType<typeof adultColumns>;
  /** As at the start, whatever an intervention later does to their age. An organisation is none. */
  isAdult: Uint8Array;
  employer: Int16Array;
  homes: ReturnType<typeof homeColumns>;
  firms: Firm[];
  policies: Policies;
  published: Published;
  /** The price level of the last twelve months, oldest first, and the real income of each tenth in them. */
  pastPrices: number[];
  pastDecileIncomes: number[][];
  /** The flat share of pay and dividends that was last levied. */
  contribution: number;
  /** The debt that the government means to keep. */
  plannedDebt: number;
  /** What all basic incomes have cost, at starting prices. */
  paidOut: number;
  monthBegan: number;
  lastPayday: number;
  wagesToday: number;
  /** Goods made so far this month. */
  output: number;
}

/** A household with at least one adult, the first of whom decides how it spends. */
export interface Home {
  household: number;
  account: number;
  head: number;
  adults: number[];
  members: readonly number[];
  /** The root of its size, by which needs grow. */
  scale: number;
}

export interface Economy extends Scope<Parameters, State> {
  books: Books;
  homes: Home[];
  homeByHousehold: Map<number, Home>;
  adults: number[];
  labourForce: number[];
}

export function initialState({ people }: World, { firms }: Parameters): State {
  return {
    accounts: openAccounts(firms.count, people.households.length),
    adults: adultColumns(people.size),
    isAdult: Uint8Array.from(people.members, (_, agent) =>
      Number(people.isPerson(agent) && people.isAdult(agent)),
    ),
    employer: new Int16Array(people.size).fill(NO_EMPLOYER),
    homes: homeColumns(people.households.length),
    firms: Array.from({ length: firms.count }, () => ({ level: 1, stock: 0, imbalance: 0 })),
    policies: { incomes: [], taxes: [], minimumWages: [], shocks: [] },
    published: { prices: 1, inflation: 0, unemployment: 0, interest: 0 },
    pastPrices: [],
    pastDecileIncomes: [],
    contribution: 0,
    plannedDebt: 0,
    paidOut: 0,
    monthBegan: 0,
    lastPayday: 0,
    wagesToday: 0,
    output: 0,
  };
}

export function equip(scope: Scope<Parameters, State>): Economy {
  const { world, parameters, state } = scope;
  const { people } = world;
  const books = new Books(
    state.accounts,
    parameters.keepsPayments ? (row) => world.log(PAYMENTS, row) : undefined,
  );
  const homes = people.households.flatMap((members, household) => {
    const adults = members.filter((agent) => state.isAdult[agent]);
    const account = books.ofHousehold(household);
    return adults.length === 0
      ? []
      : [{ household, account, head: adults[0]!, adults, members, scale: Math.sqrt(members.length) }];
  });
  if (homes.length === 0) throw new RangeError("An economy needs an adult, and this population has none.");
  const adults = homes.flatMap((home) => home.adults);
  const labourForce = adults.filter((agent) => people.members[agent]!.occupation === "worker");
  const homeByHousehold = new Map(homes.map((home) => [home.household, home]));
  return { ...scope, books, homes, homeByHousehold, adults, labourForce };
}

/** Money that counts as the household's income. A negative sum is taken from it. */
export function credit(
  { world, state, books }: Economy,
  payer: number,
  agent: number,
  cents: number,
  purpose: Purpose,
): void {
  const household = world.people.householdOf(agent);
  books.pay(payer, books.ofHousehold(household), cents, purpose);
  state.homes.received[household]! += cents;
}
