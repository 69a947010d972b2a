import { z } from "zod";
import type { ChoiceQuestion, RatingQuestion, SpeechQuestion } from "../../kernel/question.ts";
import { clamp } from "../../kernel/shares.ts";
import { count } from "../../wording.ts";
import { AID_PLANS, policyInWords } from "./events.ts";
import type { Parameters } from "./parameters.ts";

export const TENTHS = 10;
/** A household may take up to half as much again as usual, to hoard or to waste. */
const MOST_TENTHS = 15;
const APPEAL_TOKENS = 50;

const percent = (share: number) => `${Math.round(100 * share)}%`;
const only = (chosen: number, options: readonly unknown[]) =>
  options.map((_, index) => Number(index === chosen));

const drawing = z.object({
  day: z.int(),
  usual: z.number().describe("The household's litres a day for each member"),
  ration: z.number().nullable(),
  priceFactor: z.number(),
  appeal: z.string().nullable(),
  level: z.number().nullable().describe("The reservoir's, as a share. Nothing without feedback"),
  others: z
    .number()
    .nullable()
    .describe("What others lately drew, as a share of their usual. Nothing without feedback"),
  care: z.number().describe("The household's concern as a multiple of the mean, from 0 to 2"),
});

export const howMuchWater: RatingQuestion<z.output<typeof drawing>, Parameters> = {
  id: "commons.draw",
  title: "How much water?",
  form: "rating",
  features: drawing,
  prompt:
    "Your household usually uses {{usual}} litres of water a day each, of which {{essential}} are essential. It is day {{day}} of a dry season. {{policy}} " +
    "{{#level}}The town's reservoir is {{level}} full, and others are using {{others}} of their usual amount. {{/level}}" +
    "How many tenths of its usual amount will your household use for now?",
  words: (features, { use }) => ({
    usual: count(features.usual),
    essential: count(use.essential),
    day: String(features.day),
    policy: policyInWords(features),
    level: features.level !== null && percent(features.level),
    others: features.others !== null && percent(features.others),
  }),
  scale: () => ({
    min: 0,
    max: MOST_TENTHS,
    minLabel: "none",
    maxLabel: "half as much again as usual",
    isAmount: true,
  }),
  ruleInWords:
    "Cut back for scarcity, an appeal and the price, move toward what others use, and never ask for less than is essential.",
  rule: ({ usual, priceFactor, appeal, level, others, care }, { rule, use }) => {
    const willing =
      (1 - care * rule.concern * (1 - (level ?? 1))) * (1 - (appeal === null ? 0 : care * rule.appealEffect));
    const own = willing * priceFactor ** -rule.priceElasticity;
    const share = own + rule.imitation * ((others ?? own) - own);
    return TENTHS * clamp(share, Math.min(1, use.essential / usual), MOST_TENTHS / TENTHS);
  },
};

const watching = z.object({
  day: z.int(),
  level: z.number().describe("The reservoir's, as a share"),
  daysLeft: z.number().nullable().describe("At the last step's rate of fall. Nothing if it did not fall"),
  short: z.number().describe("The share of households that went short in the last step"),
});
export type Watching = z.output<typeof watching>;

const WATCHING =
  "It is day {{day}} of a dry season. The town's reservoir is {{level}} full{{#daysLeft}}, and at this rate will be empty in {{daysLeft}} days{{/daysLeft}}. " +
  "Of all households, {{short}} lack water for essentials. ";
const watched = ({ day, level, daysLeft, short }: Watching) => ({
  day: String(day),
  level: percent(level),
  daysLeft: daysLeft !== null && count(daysLeft),
  short: percent(short),
});

/** A measure of the authority, whose rule takes one more step each time that the level is below one of `thresholds`. */
function measure(
  name: string,
  title: string,
  thresholds: number[],
  options: (parameters: Parameters) => string[],
): ChoiceQuestion<Watching, Parameters> {
  return {
    id: `commons.${name}`,
    title,
    form: "choice",
    features: watching,
    prompt: `You are in charge of a town's water. ${WATCHING}${title}`,
    words: watched,
    options: (_, parameters) => options(parameters),
    ruleInWords: `Take the next step as the reservoir falls below ${thresholds.map(percent).join(", ")}.`,
    rule: ({ level }, parameters) =>
      only(thresholds.filter((threshold) => level < threshold).length, options(parameters)),
  };
}

/** Litres a day for each resident: none, then two steps from the usual use down to the essential. */
export const rationsOf = ({ use: { usual, essential } }: Parameters) => [
  null,
  Math.round((usual + essential) / 2),
  Math.round(essential),
];
export const PRICE_FACTORS = [1, 2, 4];

export const whatRation = measure("ration", "Do you ration water?", [0.25, 0.1], (parameters) =>
  rationsOf(parameters).map((ration) =>
    ration === null ? "No rationing" : `At most ${ration} litres a day each`,
  ),
);
export const whatPrice = measure("price", "What does water cost?", [0.4, 0.2], () =>
  PRICE_FACTORS.map((factor) => (factor === 1 ? "The usual price" : `${factor} times the usual price`)),
);
export const whetherToAppeal = measure("appeal", "Do you ask people to save water?", [0.6], () => [
  "Make no appeal",
  "Appeal to everyone",
]);

export const wordTheAppeal: SpeechQuestion<Watching, Parameters> = {
  id: "commons.plea",
  title: "Word the appeal",
  form: "speech",
  features: watching,
  prompt: `You are in charge of a town's water. ${WATCHING}Ask the town to save water, in one or two sentences.`,
  words: watched,
  maxTokens: () => APPEAL_TOKENS,
  ruleInWords: "Rules write no text.",
  rule: () => "",
};

const helping = watching.extend({ stored: z.int().describe("The group's litres") });

export const whomToHelp: ChoiceQuestion<z.output<typeof helping>, Parameters> = {
  id: "commons.aid",
  title: "Who gets the aid?",
  form: "choice",
  features: helping,
  prompt: `You run an aid group that has {{stored}} litres of water in its tanks. ${WATCHING}What do you do with your water?`,
  words: (features) => ({ ...watched(features), stored: count(features.stored) }),
  options: () => [
    "Keep it for later",
    "Give it to the households that lack essentials",
    "Share it out among everyone",
  ],
  ruleInWords: "Store the water until households go short, and then make up what they lack.",
  rule: ({ short }) => only(AID_PLANS.indexOf(short > 0 ? "neediest" : "store"), AID_PLANS),
};
