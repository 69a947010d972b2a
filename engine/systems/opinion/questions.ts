import { z } from "zod";
import type { RatingQuestion, SpeechQuestion } from "../../kernel/question.ts";
import { reconsider } from "./bounded-confidence.ts";
import type { Parameters } from "./parameters.ts";
import { SCALE_MAX, viewInWords } from "./scale.ts";

const view = z.number().describe("The view held, from 0 to 10");
const NO_WORDING = "Rules write no text: a message carries only its author's view.";

const standing = z.object({
  view,
  heard: z.array(z.number()).describe("The views heard since the last turn"),
  openness: z.number().describe("The agent's place in the spread of confidence bounds, from −1 to 1"),
  anger: z.number().describe("With cognition on, how far it is above the baseline, from 0 to 1"),
});

export const whereDoYouStand: RatingQuestion<z.output<typeof standing>, Parameters> = {
  id: "opinion.stand",
  title: "Where do you stand?",
  form: "rating",
  features: standing,
  prompt: "On {{topic}}, you have been {{view}}. Where do you stand now?",
  words: (features, parameters) => ({
    topic: parameters.topic,
    view: viewInWords(features.view, parameters),
  }),
  scale: ({ lowLabel, highLabel }) => ({
    min: 0,
    max: SCALE_MAX,
    minLabel: `completely ${lowLabel}`,
    maxLabel: `completely ${highLabel}`,
  }),
  ruleInWords:
    "Move toward views within one's confidence bound, which anger narrows, and optionally away from distant ones.",
  rule: (features, { rule }) =>
    reconsider(features.view, features.heard, features.openness, rule, features.anger),
};

const holding = z.object({ view });

export const tellAFriend: SpeechQuestion<z.output<typeof holding>, Parameters> = {
  id: "opinion.message",
  title: "Write to a friend",
  form: "speech",
  features: holding,
  prompt: "On {{topic}}, you are {{view}}. Tell a friend why, in one or two short sentences.",
  words: (features, parameters) => ({
    topic: parameters.topic,
    view: viewInWords(features.view, parameters),
  }),
  maxTokens: ({ messageTokens }) => messageTokens,
  ruleInWords: NO_WORDING,
  rule: () => "",
};

const brief = z.object({
  view: view.nullable().describe("The view to argue, or nothing for an off-topic message"),
  subject: z.string().describe("What to write about"),
});

export const campaign: SpeechQuestion<z.output<typeof brief>, Parameters> = {
  id: "opinion.campaign",
  title: "Write as a persuader",
  form: "speech",
  features: brief,
  prompt:
    "{{#view}}You are a campaigner. On {{subject}}, you are {{view}}. " +
    "Win a stranger over with one argument{{/view}}" +
    "{{^view}}You are an enthusiast of {{subject}}. Give a stranger one tip{{/view}}" +
    ", in one or two short sentences.",
  words: (features, parameters) => ({
    subject: features.subject,
    view: features.view !== null && viewInWords(features.view, parameters),
  }),
  maxTokens: ({ messageTokens }) => messageTokens,
  ruleInWords: NO_WORDING,
  rule: () => "",
};
