import { mean } from "simple-statistics";
import { z } from "zod";
import { group, lines } from "../../kernel/parameters.ts";
import type { RatingQuestion } from "../../kernel/question.ts";
import { clamp } from "../../kernel/shares.ts";
import { intervention, type Step } from "../../kernel/system.ts";
import { EMOTION } from "../cognition/events.ts";
import { depression } from "./events.ts";
import { atRisk, depressionScore, OF_ELIGIBLE } from "./metrics.ts";
import type { Parameters } from "./parameters.ts";
import { NO_EMPLOYER, type Economy } from "./state.ts";
import { eligibleGroups } from "./statistics.ts";

export const ITEMS = 20;
const HIGHEST = 3;
/** Counted from 1. They speak of well-being. */
const REVERSED = new Set([4, 8, 12, 16]);
const CUT_OFF = 16;
const MEAN_TENDENCY = 0.12;

/** The symptoms of Radloff's scale (1977) in its order, in this project's words. */
const STATEMENTS = [
  "Small things upset you that normally would not.",
  "You had little appetite.",
  "Not even those close to you could lift your spirits.",
  "You felt worth as much as anyone else.",
  "You found it hard to concentrate.",
  "Your mood was low.",
  "Whatever you did took effort.",
  "You looked ahead with hope.",
  "Your life seemed to you to have gone wrong.",
  "You were afraid.",
  "You slept badly.",
  "You were glad.",
  "You were quieter than you normally are.",
  "You felt alone.",
  "Others were cold toward you.",
  "You took pleasure in living.",
  "You broke into tears.",
  "You were sorrowful.",
  "It seemed to you that others did not like you.",
  "You could not get yourself started.",
];

/** The total of twenty answers from 0 to 3, in the order of the items. */
export function scoreOf(answers: readonly number[]): number {
  return answers.reduce(
    (sum, answer, index) => sum + (REVERSED.has(index + 1) ? HIGHEST - answer : answer),
    0,
  );
}

const asked = z.object({
  statement: z.string(),
  isReversed: z.boolean().describe("Whether it speaks of well-being"),
  tendency: z.number().describe("The agent's own leaning to low mood, from 0 to 1"),
  hardship: z.number().describe("From 0 to 1"),
  isJobless: z.boolean(),
  sadness: z.number().describe("With cognition on, how far it is above the baseline, from 0 to 1"),
});

export const howOften: RatingQuestion<z.output<typeof asked>, Parameters> = {
  id: "economy.symptom",
  title: "CES-D: how often?",
  form: "rating",
  features: asked,
  isAboutTheSelf: true,
  prompt: "A health survey asks how often this was true in the past week:\n{{statement}}",
  words: ({ statement }) => ({ statement }),
  scale: () => ({
    min: 0,
    max: HIGHEST,
    minLabel: "on less than one day",
    maxLabel: "on five to seven days",
  }),
  ruleInWords:
    "Report each symptom as three trials, whose chance rises with hardship, joblessness and sadness.",
  rule: ({ isReversed, tendency, hardship, isJobless, sadness }, { rule }) => {
    const distress = clamp(tendency + rule.distress * (hardship + Number(isJobless) / 2 + sadness));
    const yes = isReversed ? 1 - distress : distress;
    const no = 1 - yes;
    return [no * no * no, 3 * yes * no * no, 3 * yes * yes * no, yes * yes * yes];
  },
};

const settings = group(
  "A depression screening",
  "The 20 items of the CES-D, put to adults. Asking changes nothing.",
  {
    statements: lines({
      title: "Statements",
      description:
        "Twenty lines, of which 4, 8, 12 and 16 are scored in reverse. Paste in the published wording if you need it.",
      most: ITEMS,
      readBy: "model",
      advanced: true,
      default: STATEMENTS,
    }),
  },
);

/** Whoever fails to answer an item gets no total. */
function* screen(economy: Economy, { statements }: z.output<typeof settings>, targets: number[]): Step {
  const { world, parameters, state } = economy;
  const respondents = targets.filter((agent) => state.isAdult[agent]);
  const conditions = respondents.map((agent) => ({
    tendency: clamp(world.trait("economy.tendency", agent).exponential(MEAN_TENDENCY)),
    hardship: state.homes.hardship[world.people.householdOf(agent)]!,
    isJobless: state.employer[agent] === NO_EMPLOYER && world.people.members[agent]!.occupation === "worker",
    sadness: world.excess(EMOTION.sadness, agent),
  }));
  const byItem: (number | null)[][] = [];
  for (const [item, statement] of statements.entries()) {
    const isReversed = REVERSED.has(item + 1);
    const cases = conditions.map(({ tendency, hardship, isJobless, sadness }, index) => ({
      agent: respondents[index]!,
      features: { statement, isReversed, tendency, hardship, isJobless, sadness },
    }));
    byItem.push(yield* world.rate(howOften, parameters, cases));
  }

  const scores = new Map<number, number>();
  for (const [index, agent] of respondents.entries()) {
    const answers = byItem.map((ofItem) => ofItem[index] ?? null).filter((answer) => answer !== null);
    if (answers.length === ITEMS) scores.set(agent, scoreOf(answers));
  }
  if (scores.size === 0) return;
  for (const [agent, score] of scores) world.track(depression, agent, score);
  const all = [...scores.values()];
  world.measure(depressionScore, mean(all));
  world.measure(atRisk, all.filter((score) => score >= CUT_OFF).length / all.length);
  for (const [id, agents] of eligibleGroups(economy)) {
    const ofGroup = agents.flatMap((agent) => scores.get(agent) ?? []);
    if (ofGroup.length > 0) world.measure(OF_ELIGIBLE.depression, mean(ofGroup), id);
  }
}

export const screening = { ...intervention(settings, screen), isMeasurement: true };
