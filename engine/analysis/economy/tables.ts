import type { RunHeader } from "../../store/run-file.ts";
import { CENTS_IN_A_CELL, ownerOf, PAYMENTS, PURPOSES, SECTORS } from "../../systems/economy/books.ts";
import { paid } from "../../systems/economy/events.ts";
import type { Parameters } from "../../systems/economy/parameters.ts";
import { RUN, TIME, type Table } from "../export/tables.ts";

const economyOf = ({ study }: RunHeader) => study.systems.economy as Parameters | undefined;

export const keepsPayments = (header: RunHeader) => economyOf(header)?.keepsPayments === true;

const FLOW = {
  purpose: `One of ${PURPOSES.join(", ")}`,
  payer: `The sector that paid: ${SECTORS.join(", ")}`,
  payee: "The sector that was paid",
  cents: "The sum, in whole cents at the prices of the time",
};

export const BOOKS_TABLE: Table = {
  name: "books",
  columns: { ...RUN, time: "The simulated second of the audit that ends the month", ...FLOW },
  rows: ({ file }) => file.view.eventsOfType<object>([paid.id]).map(({ time, data }) => ({ time, ...data })),
};

export const PAYMENTS_TABLE: Table = {
  name: "payments",
  columns: {
    ...RUN,
    ...TIME,
    ...FLOW,
    payer_index: "Which firm or household, from 0. Households are numbered as in agents.csv",
    payee_index: "The same, of the payee",
  },
  *rows({ file, header }) {
    for (const { time, cells } of file.view.pagesOf(PAYMENTS)) {
      const firms = economyOf(header)!.firms.count;
      for (let at = 0; at < cells.length; at += PAYMENTS.width) {
        const [from, to, purpose, high, low] = cells.subarray(at, at + PAYMENTS.width);
        const [[payer, payerIndex], [payee, payeeIndex]] = [ownerOf(from!, firms), ownerOf(to!, firms)];
        yield {
          time,
          purpose: PURPOSES[purpose!],
          payer: SECTORS[payer],
          payee: SECTORS[payee],
          cents: high! * CENTS_IN_A_CELL + low!,
          payer_index: payerIndex,
          payee_index: payeeIndex,
        };
      }
    }
  },
};
