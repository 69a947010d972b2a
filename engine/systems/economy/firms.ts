import { OUTSIDER } from "../../kernel/people.ts";
import { apportion, clamp } from "../../kernel/shares.ts";
import { BANK, FIRST_FIRM } from "./books.ts";
import { jobChanged } from "./events.ts";
import { termsOfWork, type Terms } from "./policies.ts";
import { credit, FULL_TIME_HOURS, NO_EMPLOYER, type Economy } from "./state.ts";

/** Cents an hour at the start, by which the agent's usual hours earn their stated income. */
export function startingPay({ state: { adults } }: Economy, agent: number): number {
  return adults.stated[agent]! / (FULL_TIME_HOURS * adults.usualWork[agent]!);
}

export function hourlyPay(
  economy: Economy,
  agent: number,
  firm: number,
  { productivity, leastPay }: Terms,
): number {
  return Math.max(leastPay, startingPay(economy, agent) * productivity * economy.state.firms[firm]!.level);
}

/** Unpaid hours become goods and wages. A firm borrows what it lacks. */
export function payWages(economy: Economy): void {
  const { world, parameters, state } = economy;
  const { unpaidHours, hours, taxable } = state.adults;
  const terms = termsOfWork(economy, state.lastPayday);
  for (const agent of economy.labourForce) {
    const [firm, worked] = [state.employer[agent]!, unpaidHours[agent]!];
    unpaidHours[agent] = 0;
    if (firm === NO_EMPLOYER) continue;
    const made = worked * startingPay(economy, agent) * terms.productivity * (1 + parameters.firms.markup);
    state.firms[firm]!.stock += made;
    state.output += made;
    const cents = Math.round(worked * hourlyPay(economy, agent, firm, terms));
    credit(economy, FIRST_FIRM + firm, agent, cents, "wages");
    hours[agent]! += worked;
    taxable[agent]! += cents;
    state.wagesToday += cents;
  }
  state.lastPayday = world.now;
}

/** Firms hand their profits to the bank, which adds its own and pays all out in proportion to stated income. */
export function payDividends(economy: Economy, months: number): void {
  const { state, books, adults } = economy;
  const parts = apportion(
    Math.max(0, Math.round(months * books.balance(BANK))),
    adults.map((agent) => state.adults.stated[agent]!),
  );
  for (const [index, agent] of adults.entries()) {
    credit(economy, BANK, agent, parts[index]!, "dividends");
    state.adults.taxable[agent]! += parts[index]!;
  }
}

export function handOverProfits({ state, books }: Economy): void {
  for (const firm of state.firms.keys())
    books.pay(FIRST_FIRM + firm, BANK, Math.max(0, books.balance(FIRST_FIRM + firm)), "dividends");
}

export function setPricesAndWages({ world, parameters, state }: Economy): void {
  for (const [index, firm] of state.firms.entries()) {
    const most = parameters.firms.adjustment * firm.imbalance;
    firm.level *= 1 + world.random("economy.price", index).next() * most;
  }
}

/** What an hour makes over what it costs, up to 1. Only a minimum wage takes it lower. */
function worthOf(economy: Economy, agent: number, firm: number, terms: Terms): number {
  const makes =
    hourlyPay(economy, agent, firm, { ...terms, leastPay: 0 }) * (1 + economy.parameters.firms.markup);
  return makes >= terms.leastPay ? 1 : makes / terms.leastPay;
}

/** Each worker may be laid off, and each jobless one applies to a firm at random. */
export function hireAndLayOff(economy: Economy): void {
  const { world, parameters, state } = economy;
  const { separation, finding, layoffs } = parameters.firms;
  const terms = termsOfWork(economy, world.now);
  for (const agent of economy.labourForce) {
    const random = world.random("economy.job", agent);
    const [luck, applied] = [random.next(), random.below(state.firms.length)];
    const isJobless = state.employer[agent] === NO_EMPLOYER;
    const firm = isJobless ? applied : state.employer[agent]!;
    const { imbalance } = state.firms[firm]!;
    const worth = terms.leastPay > 0 ? worthOf(economy, agent, firm, terms) : 1;
    const chance = isJobless
      ? finding * (1 + imbalance) * worth
      : separation + layoffs * clamp(Math.max(0, -imbalance) + 1 - worth);
    if (luck >= chance) continue;
    state.employer[agent] = isJobless ? firm : NO_EMPLOYER;
    world.record(jobChanged, agent, OUTSIDER, { firm, isHired: isJobless });
  }
}
