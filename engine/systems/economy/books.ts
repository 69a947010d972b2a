import type { Journal } from "../../kernel/journal.ts";
import { total } from "../../kernel/shares.ts";

export const CENTS = 100;

/** The first four have one account each, numbered as here. Those of the firms follow, and then those of the households. */
export const SECTORS = ["government", "bank", "shops", "outside", "firms", "households"] as const;
export const [GOVERNMENT, BANK, SHOPS, OUTSIDE, FIRST_FIRM] = [0, 1, 2, 3, 4];
const [FIRMS, HOUSEHOLDS] = [SECTORS.indexOf("firms"), SECTORS.indexOf("households")];

export const PURPOSES = [
  "opening",
  "wages",
  "dividends",
  "interest",
  "benefit",
  "basicIncome",
  "tax",
  "contribution",
  "rebate",
  "necessities",
  "otherGoods",
  "sales",
  "imports",
  "bill",
  "gift",
] as const;
export type Purpose = (typeof PURPOSES)[number];
const CODES = Object.fromEntries(PURPOSES.map((purpose, code) => [purpose, code])) as Record<Purpose, number>;

/** Payer, payee, purpose, and the cents in two parts, since a cell holds 32 bits. */
export const PAYMENTS: Journal = { id: "economy.payments", width: 5 };
export const CENTS_IN_A_CELL = 2 ** 30;

export interface Accounts {
  firms: number;
  /** Whole cents at the bank. A loan is a negative balance, so all balances add up to nothing. */
  balances: Float64Array;
  /** By purpose, paying sector and receiving sector, since the last audit. */
  flows: Float64Array;
  /** Each sector's balance at the last audit. */
  audited: number[];
}

export function openAccounts(firms: number, households: number): Accounts {
  return {
    firms,
    balances: new Float64Array(FIRST_FIRM + firms + households),
    flows: new Float64Array(PURPOSES.length * SECTORS.length ** 2),
    audited: SECTORS.map(() => 0),
  };
}

/** An account's sector, and its number within it. */
export function ownerOf(account: number, firms: number): [sector: number, index: number] {
  if (account < FIRST_FIRM) return [account, 0];
  return account < FIRST_FIRM + firms
    ? [FIRMS, account - FIRST_FIRM]
    : [HOUSEHOLDS, account - FIRST_FIRM - firms];
}

/** Double-entry books. Money moves only through `pay`. */
export class Books {
  readonly #accounts: Accounts;
  readonly #sectors: Uint8Array;
  readonly #log: ((row: number[]) => void) | undefined;

  constructor(accounts: Accounts, log?: (row: number[]) => void) {
    this.#accounts = accounts;
    this.#sectors = Uint8Array.from(accounts.balances, (_, account) => ownerOf(account, accounts.firms)[0]);
    this.#log = log;
  }

  ofHousehold(household: number): number {
    return FIRST_FIRM + this.#accounts.firms + household;
  }

  balance(account: number): number {
    return this.#accounts.balances[account]!;
  }

  /** A negative sum goes the other way. */
  pay(payer: number, payee: number, cents: number, purpose: Purpose): void {
    if (cents === 0) return;
    if (cents < 0) return this.pay(payee, payer, -cents, purpose);
    if (!Number.isSafeInteger(cents))
      throw new RangeError(`A payment of ${purpose} is ${cents} cents, which cannot be booked`);
    const { balances, flows } = this.#accounts;
    balances[payer]! -= cents;
    balances[payee]! += cents;
    const code = CODES[purpose];
    flows[(code * SECTORS.length + this.#sectors[payer]!) * SECTORS.length + this.#sectors[payee]!]! += cents;
    this.#log?.([payer, payee, code, Math.floor(cents / CENTS_IN_A_CELL), cents % CENTS_IN_A_CELL]);
  }

  /** Throws unless all balances add up to nothing, and each sector's has changed by exactly its payments. */
  audit() {
    const accounts = this.#accounts;
    if (!Number.isSafeInteger(total(accounts.balances.map(Math.abs))))
      throw new RangeError("Sums of money have run away beyond what the books can hold to the cent");
    const held = SECTORS.map(() => 0);
    for (const [account, cents] of accounts.balances.entries()) held[this.#sectors[account]!]! += cents;

    const due = [...accounts.audited];
    const flows = [...accounts.flows.entries()]
      .filter(([, cents]) => cents > 0)
      .map(([cell, cents]) => {
        const [payer, payee] = [Math.floor(cell / SECTORS.length) % SECTORS.length, cell % SECTORS.length];
        due[payer]! -= cents;
        due[payee]! += cents;
        const purpose = PURPOSES[Math.floor(cell / SECTORS.length ** 2)]!;
        return { purpose, payer: SECTORS[payer]!, payee: SECTORS[payee]!, cents };
      });
    if (total(held) !== 0 || held[SHOPS] !== 0 || held.some((cents, sector) => cents !== due[sector]))
      throw new Error(
        `The books do not balance: the sectors hold ${held.join(", ")} cents, and are due ${due.join(", ")}`,
      );

    accounts.flows.fill(0);
    accounts.audited = held;
    return { held, flows };
  }
}
