import { MONTH, MONTHS_A_YEAR } from "../../kernel/calendar.ts";
import { apportion, total } from "../../kernel/shares.ts";
import { CENTS, GOVERNMENT, OUTSIDE } from "./books.ts";
import { inForce, monthsBetween } from "./policies.ts";
import { credit, NO_EMPLOYER, type Economy } from "./state.ts";
import { taxOn, type Surtax } from "./tax.ts";

/** Cents a month, at today's prices. Whoever has a job gets none. */
export function benefitOf({ world, parameters, state }: Economy, agent: number): number {
  if (state.employer[agent] !== NO_EMPLOYER) return 0;
  const { pension, joblessBenefit, leastBenefit } = parameters.government;
  const share = world.people.members[agent]!.occupation === "worker" ? joblessBenefit : pension;
  return state.published.prices * Math.max(CENTS * leastBenefit, share * state.adults.stated[agent]!);
}

/** The tax in cents on so many cents earned in so many months. Brackets rise with prices. */
export function taxDue(
  { parameters, state }: Economy,
  cents: number,
  months: number,
  surtaxes?: Surtax[],
): number {
  const toYearlyDollars = MONTHS_A_YEAR / (months * CENTS * state.published.prices);
  return Math.round(taxOn(cents * toYearlyDollars, parameters.government, surtaxes) / toYearlyDollars);
}

/** Returns the cents of basic income that were paid. */
export function payTransfers(economy: Economy, months: number): number {
  const { world, state } = economy;
  for (const agent of economy.adults)
    credit(economy, GOVERNMENT, agent, Math.round(months * benefitOf(economy, agent)), "benefit");

  let cost = 0;
  for (const policy of state.policies.incomes) {
    const cents = Math.round(CENTS * policy.amount * monthsBetween(policy, state.monthBegan, world.now));
    for (const agent of policy.recipients) {
      credit(economy, policy.paidBy === "donor" ? OUTSIDE : GOVERNMENT, agent, cents, "basicIncome");
      state.homes.basicIncome[world.people.householdOf(agent)]! += cents;
    }
    cost += cents * policy.recipients.length;
    if (policy.paidBy === "debt") state.plannedDebt += cents * policy.recipients.length;
  }
  return cost;
}

/** Takes the tax by brackets, and then whatever contribution brings the debt back to plan. A surplus is handed back evenly. */
export function collectTaxes(economy: Economy): void {
  const { world, parameters, state, books, adults } = economy;
  const months = (world.now - state.monthBegan) / MONTH;
  const surtaxes = inForce(state.policies.taxes, state.monthBegan);
  const offsetByContribution = surtaxes.filter(({ offset }) => offset === "contribution");
  const { taxable } = state.adults;
  const afterTax = adults.map((agent) => {
    const tax = taxDue(economy, taxable[agent]!, months, surtaxes);
    credit(economy, GOVERNMENT, agent, -tax, "tax");
    if (offsetByContribution.length < surtaxes.length)
      state.plannedDebt -= tax - taxDue(economy, taxable[agent]!, months, offsetByContribution);
    return taxable[agent]! - tax;
  });

  const shortfall = -books.balance(GOVERNMENT) - state.plannedDebt;
  const base = total(taxable);
  state.contribution =
    base > 0 ? Math.min(parameters.government.highestContribution, Math.max(0, shortfall / base)) : 0;
  const levies = apportion(
    Math.round(state.contribution * base),
    adults.map((agent) => taxable[agent]!),
  );
  const rebates = shortfall < 0 ? apportion(-shortfall, new Uint8Array(adults.length)) : [];
  for (const [index, agent] of adults.entries()) {
    credit(economy, GOVERNMENT, agent, -Math.min(levies[index]!, afterTax[index]!), "contribution");
    credit(economy, GOVERNMENT, agent, rebates[index] ?? 0, "rebate");
  }
}
