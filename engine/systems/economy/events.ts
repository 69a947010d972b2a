import { z } from "zod";
import { MONTH } from "../../kernel/calendar.ts";
import { eventKind, type Signal, type Variable } from "../../kernel/system.ts";
import { dollars } from "../../wording.ts";
import { PURPOSES, SECTORS } from "./books.ts";

/** From this hardship on, an agent notices it. */
export const HARD = 0.4;

/** Counted as the timeline counts, by the months that have passed. */
const inMonth = (time: number) => (time < MONTH ? "At the start" : `In month ${Math.floor(time / MONTH)}`);

/** The share of a full shift that the agent now works. It is 0 for someone who has lost their job. */
export const hoursSet: Signal<number> = { id: "economy.hoursSet" };

/** Any system may send this. The agent's household pays the government so many dollars. */
export const billed: Signal<number> = { id: "economy.billed" };

export const paid = eventKind({
  id: "economy.paid",
  description: "All that one sector paid another for one purpose, in the month that has just been audited.",
  shape: {
    purpose: z.enum(PURPOSES).describe("What for"),
    payer: z.enum(SECTORS).describe("Who paid"),
    payee: z.enum(SECTORS).describe("Who was paid"),
    cents: z.int().describe("The sum"),
  },
});

export const jobChanged = eventKind({
  id: "economy.jobChanged",
  description: "The agent was hired or laid off.",
  shape: { firm: z.int().describe("The firm, from 0"), isHired: z.boolean().describe("Else laid off") },
  memory: ({ time, data }) => `${inMonth(time)} you ${data.isHired ? "found a job" : "lost your job"}.`,
  impact: ({ data }) => ({
    importance: 8,
    stirs: data.isHired ? { joy: 4 } : { sadness: 3, fear: 3, anger: 1 },
    about: "work",
  }),
});

export const fortuneTurned = eventKind({
  id: "economy.fortuneTurned",
  description: `The hardship of the agent's household rose past ${HARD}, or fell back.`,
  shape: { isHard: z.boolean().describe("Whether it rose") },
  memory: ({ time, data }) =>
    `${inMonth(time)} ${data.isHard ? "it became hard to pay for basic needs" : "money became less tight"}.`,
  impact: ({ data }) => ({
    importance: 7,
    stirs: data.isHard ? { fear: 2, sadness: 2 } : { joy: 2 },
    about: "money",
  }),
});

export const FUNDERS = {
  tax: "Taxes",
  debt: "Government debt",
  donor: "An outside donor",
};
const FUNDED = { tax: "out of higher taxes", debt: "by government borrowing", donor: "by a private donor" };

export const enrolled = eventKind({
  id: "economy.enrolled",
  description: "The agent learned that they will get a basic income.",
  shape: {
    amount: z.number().describe("Dollars a month"),
    months: z.number().describe("For how long. 0 means for good"),
    paidBy: z.enum(["tax", "debt", "donor"]).describe("Who pays"),
  },
  memory: ({ time, data: { amount, months, paidBy } }) =>
    `${inMonth(time)} you were granted a basic income of ${dollars(amount)} a month${months > 0 ? ` for ${months} months` : ""}, ` +
    `paid ${FUNDED[paidBy]}.`,
  impact: () => ({ importance: 9, stirs: { joy: 3, surprise: 3 }, about: "the basic income" }),
  isLasting: true,
});

export const announced = eventKind({
  id: "economy.announced",
  description:
    "The agent learned of a change in policy or in the economy, or that their basic income has ended.",
  shape: { text: z.string().describe("What they learned") },
  memory: ({ time, data }) => `${inMonth(time)} ${data.text}`,
  impact: () => ({ importance: 6, stirs: { surprise: 1 }, about: "the economy" }),
});

const AT_INTERVALS = "It is recorded whenever it has moved by a tenth, and at the end.";
const caveat = "A line moves only once its value has changed by a tenth, and at the end.";

function money(name: string, title: string, meaning: string, words: Variable["words"]): Variable {
  const description = `${meaning}, in dollars. ${AT_INTERVALS}`;
  return {
    id: `economy.${name}`,
    title,
    description,
    caveat,
    unit: "$",
    partOf: "Money",
    isDerived: true,
    words,
  };
}

export const income = money(
  "income",
  "Monthly income",
  "The household's, after tax and with transfers",
  (value) => `Your household takes in about ${dollars(Math.round(value))} a month after tax.`,
);
/** For a means test, which the payment itself must not move. */
export const ownIncome: Variable = {
  ...money(
    "ownIncome",
    "Monthly income without a basic income",
    "The household's, after tax and with other transfers",
    () => "",
  ),
  partOf: undefined,
};
export const spending = money(
  "spending",
  "Monthly spending",
  "The household's",
  (value) => `It spends about ${dollars(Math.round(value))} a month.`,
);
export const savings: Variable = {
  ...money("savings", "Savings", "The household's balance at the bank", (value) =>
    value < 0 ? `It owes about ${dollars(-value)}.` : `It has about ${dollars(value)} in savings.`,
  ),
  isDerived: false,
};

export const hours: Variable = {
  id: "economy.hours",
  title: "Hours of work",
  description: `Paid hours in a week. ${AT_INTERVALS}`,
  caveat,
  unit: "hours a week",
  isDerived: true,
  words: (value) =>
    value > 0 ? `You work about ${Math.round(value)} hours a week.` : "You have no paid work.",
};

/** Other systems read it with `world.level(hardship, agent)`. */
export const hardship: Variable = {
  id: "economy.hardship",
  title: "Hardship",
  caveat,
  description:
    "From 0 for a household with twice the means for its basic needs, through 0.5 for one that just has them, to 1 for one that bought no necessities.",
  unit: "level",
  range: [0, 1],
  isDerived: true,
  isAlwaysInMind: true,
  strain: (level) => (level > 0 ? { fear: level / 4, sadness: level / 4 } : undefined),
  words: (level) =>
    level > 1 / 2 ? "You cannot pay for basic needs." : level >= HARD ? "Money is tight." : "",
};

/** A measurement, so it has no words by which it could enter a prompt. */
export const depression: Variable = {
  id: "economy.depression",
  title: "Depression score",
  description: "The agent's total on the CES-D, from 0 to 60, each time that they answered all of it.",
  unit: "points",
  range: [0, 60],
  isDerived: true,
  words: () => "",
};
