import { z } from "zod";
import type { ChoiceQuestion } from "../../../kernel/question.ts";
import { PURSUITS, type Pursuit } from "../events.ts";
import { NEUTRAL, SCALE_MAX, type Parameters } from "../parameters.ts";
import { warmthInWords } from "../variables.ts";

const OPTIONS: Record<Pursuit, string> = {
  pastime: "Spend time at home",
  errand: "Run errands",
  outing: "Go out for pleasure",
  meet: "See someone",
};
/** Appraisals beyond these are put into words. */
const NOTABLE = { low: 0.3, high: 0.7 };
/** What a place or person weighs at the top of the scale, against one at its middle. */
const MOST_PULL = 8;

const appraisal = z.object({
  attitude: z.number().describe("How much the agent wants it, from 0 to 1"),
  norm: z.number().describe("How far it is expected, from 0 to 1"),
  control: z.number().describe("How feasible it seems, from 0 to 1"),
});
export type Appraisal = z.output<typeof appraisal>;

function weigh({ attitude, norm, control }: Appraisal, { planning }: Parameters): number {
  return Math.exp(
    planning.attitudeWeight * attitude + planning.normWeight * norm + planning.controlWeight * control,
  );
}

function notes({ attitude, norm, control }: Appraisal): string {
  const all = [
    attitude > NOTABLE.high && "you want to",
    norm > NOTABLE.high && "expected of you",
    norm < NOTABLE.low && "unusual at that hour",
    control < NOTABLE.low && "hard for you",
  ].filter(Boolean);
  return all.length > 0 ? ` (${all.join("; ")})` : "";
}

const block = z.object({
  span: z.string().describe("The weekday and hours"),
  appraisals: z.array(appraisal),
});

export const whatToPlan: ChoiceQuestion<z.output<typeof block>, Parameters> = {
  id: "cognition.plan",
  title: "What do you plan?",
  form: "choice",
  features: block,
  prompt: "You are planning your day. Meals aside, what will you do on {{span}}?",
  words: ({ span }) => ({ span }),
  options: ({ appraisals }) => PURSUITS.map((pursuit, index) => OPTIONS[pursuit] + notes(appraisals[index]!)),
  ruleInWords:
    "Weigh each pursuit by attitude, norm and control. Mood, goals, impressions and insights shape them.",
  rule: ({ appraisals }, parameters) => appraisals.map((each) => weigh(each, parameters)),
};

const details = z.object({
  isVisit: z.boolean(),
  choices: z.array(z.object({ name: z.string(), liking: z.number().describe("From 0 to 10") })),
});

export const whereOrWithWhom: ChoiceQuestion<z.output<typeof details>, Parameters> = {
  id: "cognition.refine",
  title: "Where, or with whom?",
  form: "choice",
  features: details,
  prompt:
    "{{#isVisit}}You planned to see someone now. Whom?{{/isVisit}}{{^isVisit}}You planned to go out now. Where?{{/isVisit}}",
  words: ({ isVisit }) => ({ isVisit }),
  options: ({ isVisit, choices }) =>
    choices.map(({ name, liking }) => (isVisit ? `${name}, whom you ${warmthInWords(liking)}` : name)),
  ruleInWords: "Prefer the people and the familiar places that one likes best.",
  rule: ({ choices }) =>
    choices.map(({ liking }) => MOST_PULL ** ((liking - NEUTRAL) / (SCALE_MAX - NEUTRAL))),
};

const invitation = appraisal.extend({
  from: z.string().describe("Who invites"),
  to: z.string().describe("To what, and when"),
  warmth: z.number().describe("Toward whoever invites, from 0 to 10"),
});

/** Declining is always feasible, and is neither wanted nor expected more than it is not. */
const DECLINING: Appraisal = { attitude: 0.5, norm: 0.5, control: 1 };

export const willYouGo: ChoiceQuestion<z.output<typeof invitation>, Parameters> = {
  id: "cognition.invitation",
  title: "Will you go?",
  form: "choice",
  features: invitation,
  prompt:
    "{{from}}, whom you {{warmth}}, invites you to {{to}}. You are {{^isFree}}not {{/isFree}}free then. Will you go?",
  words: ({ from, to, warmth, control }) => ({
    from,
    to,
    warmth: warmthInWords(warmth),
    isFree: control > 1 / 2,
  }),
  options: () => ["Yes, I will go", "No, I will not"],
  ruleInWords:
    "Weigh going against not going by one's liking and mood, who invites, and whether one is free.",
  rule: (going, parameters) => [weigh(going, parameters), weigh(DECLINING, parameters)],
};
