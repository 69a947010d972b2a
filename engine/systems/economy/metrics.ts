import { metricsNamed } from "../../kernel/metric.ts";
import { SECTORS } from "./books.ts";

const metric = metricsNamed("economy");
const MONTHLY = "$ a month";
const REAL = "for each household, at starting prices";
const TENTHS = Array.from({ length: 10 }, (_, tenth) => tenth + 1);

export const MACRO = {
  consumption: metric("consumption", "Consumption", MONTHLY, `What households bought, ${REAL}.`),
  hours: metric("hours", "Hours of work", "hours a week", "Paid hours, as a mean over all adults."),
  realGdp: metric("realGdp", "Real GDP", MONTHLY, `All goods made, ${REAL}.`),
  nominalGdp: metric(
    "nominalGdp",
    "Nominal GDP",
    MONTHLY,
    "All goods made, for each household, at the month's prices.",
  ),
  prices: metric(
    "prices",
    "Price level",
    "start = 100",
    "The firms' prices, weighted by the goods that they offer.",
  ),
  inflation: metric(
    "inflation",
    "Inflation",
    "share",
    "The rise in prices over twelve months, or since the start.",
  ),
  unemployment: metric("unemployment", "Unemployment", "share", "Of the labour force, those with no job."),
  interest: metric(
    "interest",
    "Interest rate",
    "share",
    "The yearly rate that the Taylor rule sets for the next month.",
  ),
  income: metric("income", "Income after tax", MONTHLY, `With transfers and interest, ${REAL}.`),
  gini: metric(
    "gini",
    "Gini coefficient",
    "0 to 1",
    "Of households' income after tax, divided by the root of their size.",
  ),
  poverty: metric("poverty", "Poverty", "share", "Households whose income in the month was below the line."),
  hardship: metric("hardship", "Hardship", "0 to 1", "The mean over households."),
  necessities: metric("necessities", "Share of necessities", "share", "Of all that households bought."),
  contribution: metric(
    "contribution",
    "Flat contribution",
    "share",
    "Of pay and dividends, on top of the tax by brackets.",
  ),
  debt: metric("debt", "Government debt", "$", `What it owes the bank, ${REAL}.`),
  cost: metric("cost", "Cost of basic incomes", MONTHLY, `Before any tax that pays for them, ${REAL}.`),
  totalCost: metric("totalCost", "Cost of basic incomes so far", "$", `The sum over all months, ${REAL}.`),
  costShare: metric(
    "costShare",
    "Cost as a share of GDP",
    "share",
    "Basic incomes paid in the month, over nominal GDP.",
  ),
};

export const lorenzCurve = metric(
  "lorenz",
  "Lorenz curve",
  "share",
  "The share of income that the poorest households have, as for the Gini coefficient.",
  {
    title: "Poorest % of households",
    parts: TENTHS.map((tenth) => String(10 * tenth)),
  },
);
export const decileIncome = metric(
  "decileIncome",
  "Income by decile",
  MONTHLY,
  `Income after tax over the last twelve months, ${REAL}. Households stay in the tenth in which they started.`,
  { title: "Tenth by income at the start, from the poorest", parts: TENTHS.map(String) },
);
export const balance = metric(
  "balance",
  "Balance",
  "$",
  "What each sector has at the bank, or owes it, after the audit.",
  {
    title: "Sector",
    parts: SECTORS,
  },
);
export const dailyPay = metric(
  "dailyPay",
  "Pay for the day",
  "$",
  "With the city on: wages earned in the day that has ended, for each worker.",
);

export const depressionScore = metric(
  "depression",
  "Depression (CES-D)",
  "points",
  "The mean total, from 0 to 60.",
);
export const atRisk = metric(
  "atRisk",
  "At risk of depression",
  "share",
  "Those whose CES-D total is 16 or more.",
);

const by = { title: "Basic income" };
const WHILE = "of those eligible for one basic income, while it lasts";
export const OF_ELIGIBLE = {
  spending: metric(
    "eligibleSpending",
    "Spending of the eligible",
    MONTHLY,
    `Mean household spending ${WHILE}, at starting prices.`,
    by,
  ),
  hours: metric("eligibleHours", "Hours of the eligible", "hours a week", `Mean paid hours ${WHILE}.`, by),
  depression: metric(
    "eligibleDepression",
    "Depression of the eligible",
    "points",
    `Mean CES-D total ${WHILE}.`,
    by,
  ),
  count: metric("eligible", "Eligible adults", "agents", `The number ${WHILE}.`, by),
};

export const METRICS = [
  ...Object.values(MACRO),
  depressionScore,
  atRisk,
  ...Object.values(OF_ELIGIBLE),
  lorenzCurve,
  decileIncome,
  balance,
  dailyPay,
];
