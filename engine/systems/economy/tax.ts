import type { Parameters } from "./parameters.ts";

type Schedule = Pick<Parameters["government"], "brackets" | "rates">;

/** Points added to the marginal rate from some yearly income up. */
export interface Surtax {
  change: number;
  fromIncome: number;
}

/** The tax on a yearly income. */
export function taxOn(income: number, { brackets, rates }: Schedule, surtaxes: Surtax[] = []): number {
  let tax = 0;
  for (let bracket = 0; bracket < brackets.length && income > brackets[bracket]!; bracket++)
    tax += rates[bracket]! * (Math.min(income, brackets[bracket + 1] ?? Infinity) - brackets[bracket]!);
  for (const { change, fromIncome } of surtaxes) tax += change * Math.max(0, income - fromIncome);
  return Math.min(income, Math.max(0, tax));
}

/** The tax on the next dollar. */
export function marginalRate(income: number, schedule: Schedule, surtaxes: Surtax[] = []): number {
  return taxOn(income + 1, schedule, surtaxes) - taxOn(income, schedule, surtaxes);
}
