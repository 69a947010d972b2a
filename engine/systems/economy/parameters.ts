import type { z } from "zod";
import { count, group, oneOf, quantity, text, toggle, weights } from "../../kernel/parameters.ts";

const share = { min: 0, max: 1 };
const money = { min: 0, max: 100_000 };
const ofRule = { readBy: "rules" } as const;
const advanced = true;

const income = group("Incomes", "Wages, pensions and shares follow the income that each respondent states.", {
  from: oneOf({
    title: "Stated income",
    description: "Whoever has no value gets the median. It is divided among the adults of a household.",
    options: { bands: "A column of bands", dollars: "A column of dollars a year", drawn: "Drawn at random" },
    default: "bands",
  }),
  column: text({
    title: "Income column",
    description: "Yearly household income.",
    names: "column",
    onlyWhen: ["from", "bands", "dollars"],
    default: "famincr",
  }),
  bands: weights({
    title: "Dollars a year in each band",
    description: "The middle of each, for the codes 1, 2, 3 and so on.",
    most: 100,
    onlyWhen: ["from", "bands"],
    advanced,
    default: [
      5000, 15_000, 25_000, 35_000, 45_000, 55_000, 65_000, 75_000, 90_000, 110_000, 135_000, 200_000,
    ],
  }),
  median: quantity({
    title: "Median income",
    description: "Of a log-normal distribution with a Gini coefficient of 0.43.",
    unit: "$ a year",
    min: 1,
    max: 10_000_000,
    onlyWhen: ["from", "drawn"],
    default: 55_000,
  }),
});

const households = group(
  "Households",
  "They pool their money, and choose each month how to work and spend.",
  {
    basicNeeds: quantity({
      title: "Basic needs",
      description: "For one person, at starting prices. A household needs this times the root of its size.",
      unit: "$ a month",
      ...money,
      min: 1,
      default: 900,
    }),
    povertyLine: quantity({
      title: "Poverty line",
      description: "Income after tax, scaled as basic needs are. The default is the US guideline of 2020.",
      unit: "$ a month",
      ...money,
      default: 1063,
    }),
    bufferMonths: quantity({
      title: "Savings",
      description:
        "The mean at the start, drawn evenly from none to twice this. Under rules it is also their aim.",
      unit: "months' income",
      min: 0,
      max: 12,
      default: 3,
    }),
    creditMonths: quantity({
      title: "Credit limit",
      description: "What a household may borrow to spend.",
      unit: "months' needs",
      min: 0,
      max: 24,
      advanced,
      default: 1,
    }),
  },
);

const rule = group(
  "Rule of households",
  "Buffer-stock saving and a simple supply of labour, for the rules mind.",
  {
    catchUp: quantity({
      title: "Pace of saving",
      description: "The share of the gap between savings and their aim that is closed in a month.",
      min: 0,
      max: 0.3,
      default: 0.1,
      ...ofRule,
    }),
    interestEffect: quantity({
      title: "Response to interest",
      description: "A point of real interest raises the aim for savings by this many percent.",
      min: 0,
      max: 10,
      default: 2,
      ...ofRule,
    }),
    necessitiesShare: quantity({
      title: "Necessities beyond basic needs",
      description: "Their share of what is left of the budget.",
      ...share,
      default: 0.3,
      ...ofRule,
    }),
    wageElasticity: quantity({
      title: "Response to pay",
      description: "The elasticity of hours to real hourly pay after tax.",
      ...share,
      default: 0.2,
      ...ofRule,
    }),
    incomeEffect: quantity({
      title: "Response to a basic income",
      description: "The earnings given up for each dollar of it.",
      ...share,
      default: 0.1,
      ...ofRule,
    }),
    distress: quantity({
      title: "Distress of hardship",
      description:
        "What the greatest hardship adds to the chance of each symptom. Joblessness adds half as much.",
      ...share,
      default: 0.3,
      ...ofRule,
    }),
  },
);

const firms = group("Firms", "They hire, lay off and produce, and set prices and wages by their sales.", {
  count: count({
    title: "Firms",
    description: "Each sells all kinds of goods.",
    min: 1,
    max: 1000,
    default: 10,
  }),
  markup: quantity({
    title: "Markup",
    description: "What goods are worth beyond the wages that made them. It is paid out as dividends.",
    ...share,
    advanced,
    default: 0.25,
  }),
  adjustment: quantity({
    title: "Largest monthly change of prices and wages",
    description: "Times the imbalance of demand and supply, and times an even draw from 0 to 1.",
    min: 0,
    max: 0.5,
    default: 0.05,
  }),
  priceElasticity: quantity({
    title: "Price competition",
    description: "The elasticity with which shoppers leave a dearer firm.",
    min: 0,
    max: 20,
    advanced,
    default: 4,
  }),
  spoilage: quantity({
    title: "Spoilage",
    description: "The share of unsold goods lost in a month.",
    ...share,
    advanced,
    default: 0.5,
  }),
  separation: quantity({
    title: "Chance of losing a job",
    description: "In a month, where demand equals supply.",
    ...share,
    default: 0.015,
  }),
  finding: quantity({
    title: "Chance of finding a job",
    description: "In a month, where demand equals supply.",
    ...share,
    default: 0.3,
  }),
  layoffs: quantity({
    title: "Layoffs in a slump",
    description: "The further chance of losing a job, as a multiple of the share of goods unsold.",
    ...share,
    advanced,
    default: 0.2,
  }),
});

const government = group("Government", "A flat contribution, or a rebate, balances its budget each month.", {
  brackets: weights({
    title: "Tax brackets",
    description: "The yearly incomes at which they begin, in dollars at starting prices.",
    most: 30,
    default: [0, 9875, 40_125, 85_525, 163_300, 207_350, 518_400],
  }),
  rates: weights({
    title: "Marginal rates",
    description: "One for each bracket, from 0 to 1, on each adult's pay and dividends.",
    most: 30,
    default: [0.1, 0.12, 0.22, 0.24, 0.32, 0.35, 0.37],
  }),
  pension: quantity({
    title: "Pension",
    description: "For adults outside the labour force, as a share of their stated income.",
    ...share,
    default: 0.4,
  }),
  joblessBenefit: quantity({
    title: "Unemployment benefit",
    description: "As a share of stated income, for as long as they look for work.",
    ...share,
    default: 0.5,
  }),
  leastBenefit: quantity({
    title: "Least pension or benefit",
    description: "At starting prices.",
    unit: "$ a month",
    ...money,
    advanced,
    default: 500,
  }),
  highestContribution: quantity({
    title: "Highest contribution",
    description: "As a share of pay and dividends. What it cannot cover is borrowed.",
    min: 0,
    max: 0.9,
    advanced,
    default: 0.6,
  }),
});

const yearly = (title: string, description: string, initial: number) =>
  quantity({ title, description, min: 0, max: 0.5, advanced, default: initial });
const response = (title: string) =>
  quantity({ title, description: "Its weight in the rule.", min: 0, max: 5, advanced, default: 0.5 });

const bank = group("Bank", "It takes deposits and lends, at a yearly rate that a Taylor rule sets.", {
  neutralRate: yearly("Neutral real rate", "Where inflation and unemployment are on target.", 0.01),
  inflationTarget: yearly("Inflation target", "A share, by the year.", 0.02),
  naturalUnemployment: yearly("Natural unemployment", "A share of the labour force.", 0.04),
  inflationWeight: response("Response to inflation"),
  unemploymentWeight: response("Response to unemployment"),
  spread: yearly("Spread on loans", "What households and firms pay above the rate.", 0.05),
});

const price = (title: string, initial: number) =>
  quantity({
    title,
    description: "At starting prices.",
    unit: "$",
    min: 0,
    max: 10_000,
    advanced,
    default: initial,
  });

const visits = group(
  "Prices of visits",
  "With the city on, these and all fares come out of the month's budget.",
  {
    eat: price("A meal out", 15),
    errand: price("An errand", 30),
    outing: price("An outing", 12),
  },
);

export const parameters = group(
  "Economy",
  "Households, firms, a government and a bank, whose books balance.",
  {
    keepsPayments: toggle({
      title: "Keep every payment",
      description:
        "For payments.csv. It takes about 130 bytes for each household and month. Totals are always kept.",
      advanced,
      default: false,
    }),
    income,
    households,
    rule,
    firms,
    government,
    bank,
    visits,
  },
);

export type Parameters = z.output<typeof parameters>;
