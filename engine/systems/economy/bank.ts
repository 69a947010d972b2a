import { MONTHS_A_YEAR } from "../../kernel/calendar.ts";
import { BANK, FIRST_FIRM, GOVERNMENT } from "./books.ts";
import type { Parameters } from "./parameters.ts";
import type { Economy } from "./state.ts";

/** The yearly rate of interest. All figures are fractions. */
export function taylorRate(inflation: number, unemployment: number, bank: Parameters["bank"]): number {
  const rate =
    bank.neutralRate +
    inflation +
    bank.inflationWeight * (inflation - bank.inflationTarget) +
    bank.unemploymentWeight * (bank.naturalUnemployment - unemployment);
  return Math.max(0, rate);
}

/** On the balances as they stand. Households earn the rate, the government pays it, and other debtors add the spread. */
export function payInterest({ parameters, state, books, homes }: Economy, months: number): void {
  const onDeposits = (state.published.interest * months) / MONTHS_A_YEAR;
  const onLoans = onDeposits + (parameters.bank.spread * months) / MONTHS_A_YEAR;
  const accrue = (account: number, whenPositive: number, whenNegative: number) => {
    const balance = books.balance(account);
    const cents = Math.round(balance * (balance > 0 ? whenPositive : whenNegative));
    books.pay(BANK, account, cents, "interest");
    return cents;
  };
  accrue(GOVERNMENT, onDeposits, onDeposits);
  for (const firm of state.firms.keys()) accrue(FIRST_FIRM + firm, 0, onLoans);
  for (const { household, account } of homes)
    state.homes.received[household]! += accrue(account, onDeposits, onLoans);
}
