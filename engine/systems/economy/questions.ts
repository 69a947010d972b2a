import { z } from "zod";
import type { RatingQuestion, Scale } from "../../kernel/question.ts";
import { clamp } from "../../kernel/shares.ts";
import { dollars } from "../../wording.ts";
import type { Parameters } from "./parameters.ts";
import { FULL_TIME_HOURS } from "./state.ts";

/** Shares are chosen in tenths. A rule may fall between them. */
export const TENTHS = 10;
/** However much is taxed away, the rule counts on keeping this much. */
const LEAST_TAKE_HOME = 0.01;

const tenths = (minLabel: string, maxLabel: string): Scale => ({
  min: 0,
  max: TENTHS,
  minLabel,
  maxLabel,
  isAmount: true,
});
const whole = (value: number) => dollars(Math.round(value));
const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

const savings = z.number().describe("The household's balance, in dollars");
const needs = z.number().describe("What its basic needs cost in a month");
const basicIncome = z.number().describe("The basic income that is due this month");
const unemployment = z.number().describe("As last published");
const savingsInWords = (value: number) =>
  value < 0 ? `owes ${whole(-value)}` : `has ${whole(value)} in savings`;

const working = z.object({
  savings,
  needs,
  basicIncome,
  unemployment,
  hourlyPay: z.number().describe("Before tax, in dollars"),
  taxRate: z.number().describe("Tax and contribution on the next dollar"),
  takeHome: z.number().describe("Real hourly pay after tax, as a multiple of that at the start"),
  usualWork: z.number().describe("The share of full time that they worked at the start"),
});

export const howMuchWork: RatingQuestion<z.output<typeof working>, Parameters> = {
  id: "economy.work",
  title: "How much will you work?",
  form: "rating",
  features: working,
  prompt:
    "A month begins. Your household {{savings}}, and its basic needs cost {{needs}} a month. " +
    "{{#basicIncome}}You get a basic income of {{basicIncome}} whether you work or not. {{/basicIncome}}" +
    "Your job pays {{hourlyPay}} an hour, and tax takes {{taxRate}} of each further dollar. Unemployment is {{unemployment}}. " +
    "How many tenths of full time will you work this month?",
  words: (features) => ({
    savings: savingsInWords(features.savings),
    needs: whole(features.needs),
    basicIncome: features.basicIncome > 0 && whole(features.basicIncome),
    hourlyPay: dollars(features.hourlyPay),
    taxRate: percent(features.taxRate),
    unemployment: percent(features.unemployment),
  }),
  scale: () => tenths("not at all", `full time, ${FULL_TIME_HOURS} hours`),
  ruleInWords:
    "Work one's usual hours, more when an hour pays better after tax, and less by a share of any basic income.",
  rule: ({ usualWork, takeHome, hourlyPay, basicIncome: unearned }, { rule }) => {
    const givenUp = unearned > 0 ? (rule.incomeEffect * unearned) / (FULL_TIME_HOURS * hourlyPay) : 0;
    return TENTHS * clamp(usualWork * Math.max(LEAST_TAKE_HOME, takeHome) ** rule.wageElasticity - givenUp);
  },
};

const spending = z.object({
  savings,
  needs,
  basicIncome,
  unemployment,
  income: z.number().describe("Expected this month after tax, with any basic income"),
  usualIncome: z.number().describe("A moving mean of that"),
  means: z.number().describe("Savings, expected income and unused credit"),
  buffer: z.number().describe("The months of income that the household likes to have saved"),
  inflation: z.number().describe("As last published"),
  interest: z.number().describe("As last published"),
});

export const howMuchToSpend: RatingQuestion<z.output<typeof spending>, Parameters> = {
  id: "economy.spend",
  title: "How much will you spend?",
  form: "rating",
  features: spending,
  prompt:
    "A month begins. Your household {{savings}}, and its basic needs cost {{needs}} a month. " +
    "It expects {{income}} this month after tax{{#basicIncome}}, of which {{basicIncome}} is a basic income{{/basicIncome}}. " +
    "Inflation is {{inflation}}, savings earn {{interest}} a year, and unemployment is {{unemployment}}. " +
    "With savings and credit, it could spend {{means}} at most. How many tenths of that will it spend this month?",
  words: (features) => ({
    savings: savingsInWords(features.savings),
    needs: whole(features.needs),
    income: whole(features.income),
    basicIncome: features.basicIncome > 0 && whole(features.basicIncome),
    means: whole(features.means),
    inflation: percent(features.inflation),
    interest: percent(features.interest),
    unemployment: percent(features.unemployment),
  }),
  scale: () => tenths("nothing", "all of it"),
  ruleInWords:
    "Spend one's usual income, and part of any savings beyond a buffer that grows with real interest, but never less than basic needs.",
  rule: (features, { rule }) => {
    const { usualIncome, means } = features;
    const aim =
      features.buffer *
      usualIncome *
      Math.max(0, 1 + rule.interestEffect * (features.interest - features.inflation));
    const wanted = Math.max(features.needs, usualIncome + rule.catchUp * (features.savings - aim));
    return means > 0 ? TENTHS * clamp(wanted / means) : 0;
  },
};

const splitting = z.object({ needs, budget: z.number().describe("For this month, in dollars") });

export const howToSplit: RatingQuestion<z.output<typeof splitting>, Parameters> = {
  id: "economy.split",
  title: "How much goes on necessities?",
  form: "rating",
  features: splitting,
  prompt:
    "Your household will spend {{budget}} this month, and its basic needs cost {{needs}}. " +
    "How many tenths of the budget go on necessities such as food, housing and health, and not on other things?",
  words: (features) => ({ budget: whole(features.budget), needs: whole(features.needs) }),
  scale: () => tenths("none of it", "all of it"),
  ruleInWords: "Cover basic needs first, and give necessities a fixed share of the rest (Stone–Geary).",
  rule: ({ needs: basic, budget }, { rule }) =>
    budget <= basic ? TENTHS : (TENTHS * (basic + rule.necessitiesShare * (budget - basic))) / budget,
};
