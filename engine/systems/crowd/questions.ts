import { z } from "zod";
import type { ChoiceQuestion } from "../../kernel/question.ts";
import type { Parameters } from "./parameters.ts";
import { AGREE, LEVELS, STANCES, type Level } from "./stances.ts";
import type { Standing } from "./standing.ts";

const ACCORDS = ["disagree with", "are undecided about", "agree with"];
const ANSWERS = ["I disagree", "I am undecided", "I agree"];
const SCHOOLING = { low: "little education", middle: "an average education", high: "a higher education" };
const EARNINGS = { low: "a low income", middle: "a middling income", high: "a high income" };
const RANK: Record<Level, number> = { low: -1, middle: 0, high: 1, unknown: 0 };

/** To agree with the statement is to disagree with its denial. */
const asFramed = (stance: number, { framing }: Parameters) =>
  framing === "positive" ? stance : AGREE - stance;

export const statementShown = ({ framing, statement, denial }: Parameters) =>
  framing === "positive" ? statement : denial;

export const accordOf = (stance: number, parameters: Parameters) => ACCORDS[asFramed(stance, parameters)]!;

const standing = z.object({ education: z.enum(LEVELS), income: z.enum(LEVELS) });
const message = z.object({
  held: z.enum(STANCES).describe("The listener's stance"),
  told: z.enum(STANCES).describe("The speaker's stance"),
  speaker: standing.describe("The speaker's levels among the profiles"),
  listener: standing.describe("The listener's own levels"),
});

export type Message = z.output<typeof message>;

/** From −1 to 1. */
const rankOf = ({ education, income }: Standing) => (RANK[education] + RANK[income]) / 2;

function giveWay({ held, told, speaker, listener }: Message, { rule }: Parameters): number[] {
  const own = STANCES.indexOf(held);
  const odds =
    rule.persuasion * (1 + rule.prestige * rankOf(speaker)) * (1 - rule.assurance * rankOf(listener));
  const moving = Math.min(1, odds);
  const weights = [0, 0, 0];
  weights[own] = 1 - moving;
  weights[own + Math.sign(STANCES.indexOf(told) - own)]! += moving;
  return weights;
}

export const nextStance: ChoiceQuestion<Message, Parameters> = {
  id: "crowd.stance",
  title: "Stance after a message",
  form: "choice",
  features: message,
  prompt:
    'Consider this statement: "{{statement}}"\nSo far you {{held}} it. Someone you know tells you that they {{told}} it.' +
    "{{#schooling}} They have {{schooling}}.{{/schooling}}{{#earnings}} They have {{earnings}}.{{/earnings}} " +
    "What is your position now?",
  words: ({ held, told, speaker: { education, income } }, parameters) => ({
    statement: statementShown(parameters),
    held: accordOf(STANCES.indexOf(held), parameters),
    told: accordOf(STANCES.indexOf(told), parameters),
    schooling: education !== "unknown" && SCHOOLING[education],
    earnings: income !== "unknown" && EARNINGS[income],
  }),
  options: (_, { framing }) => (framing === "positive" ? ANSWERS : ANSWERS.toReversed()),
  ruleInWords:
    "With some chance, move one step toward the speaker: more often for a speaker of high education and income, and less often with high ones of one's own.",
  rule: giveWay,
};
