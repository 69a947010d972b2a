import { z } from "zod";
import type { ChoiceQuestion, RatingQuestion, SpeechQuestion } from "../../../kernel/question.ts";
import { MOST_AROUSED, WARNING } from "../events.ts";
import type { Parameters } from "../parameters.ts";
import { relation, tieInWords } from "../ties.ts";

const ANY_WARNING = `{{#isLabelled}}${WARNING}{{/isLabelled}}`;
const text = z.string().describe("The story");
const isLabelled = z.boolean();

const hearing = z.object({
  text,
  isLabelled,
  intensity: z.number().describe("As the study states it, from 0 to 1. Only the rule is told"),
  sensitivity: z.number().describe("The agent's own, from 0.5 to 1.5"),
});

export const howMuchItStirs: RatingQuestion<z.output<typeof hearing>, Parameters> = {
  id: "social.arousal",
  title: "How worked up does it make you?",
  form: "rating",
  features: hearing,
  prompt: `You have heard: "{{text}}"${ANY_WARNING}\nHow worked up does it make you?`,
  words: (features) => ({ text: features.text, isLabelled: features.isLabelled }),
  scale: () => ({ min: 0, max: MOST_AROUSED, minLabel: "perfectly calm", maxLabel: "extremely worked up" }),
  ruleInWords:
    "Be aroused by a story's stated intensity times one's own sensitivity, and less if it is labelled.",
  rule: ({ intensity, sensitivity, isLabelled: isWarned }, { sharing }) =>
    Math.min(MOST_AROUSED, MOST_AROUSED * intensity * sensitivity) * (isWarned ? 1 - sharing.labelEffect : 1),
};

export const RESPONSES = {
  keep: "Keep it to yourself",
  repost: "Post it for all to see",
  tell: "Tell people you know",
};

const meeting = z.object({
  ...relation,
  text,
  isLabelled,
  remark: z.string().describe("The sender's own words"),
  agitation: z.number().describe("The greatest of arousal, fear and anger, from 0 to 1"),
  responses: z.array(z.enum(["keep", "repost", "tell"])),
});

export function chanceOfSharing(agitation: number, isWarned: boolean, { sharing }: Parameters): number {
  return (
    (1 - (1 - sharing.chance) ** (1 + sharing.pull * agitation)) * (isWarned ? 1 - sharing.labelEffect : 1)
  );
}

export const doYouPassItOn: ChoiceQuestion<z.output<typeof meeting>, Parameters> = {
  id: "social.share",
  title: "Do you pass it on?",
  form: "choice",
  features: meeting,
  prompt:
    '{{name}}, {{tie}}, passes this on: "{{text}}"{{#remark}} They add: "{{remark}}"{{/remark}}' +
    `${ANY_WARNING}\nWhat do you do with it?`,
  words: (features) => ({
    name: features.name,
    tie: tieInWords(features.kind, features.strength),
    text: features.text,
    remark: features.remark,
    isLabelled: features.isLabelled,
  }),
  options: ({ responses }) => responses.map((response) => RESPONSES[response]),
  ruleInWords:
    "Pass a story on with the stated chance, which arousal, fear and anger raise and a label lowers.",
  rule({ agitation, isLabelled: isWarned, responses }, parameters) {
    const chance = chanceOfSharing(agitation, isWarned, parameters);
    if (responses.length === 2) return [1 - chance, chance];
    const { privately } = parameters.sharing;
    return [1 - chance, chance * (1 - privately), chance * privately];
  },
};

const retelling = z.object({ text, isPublic: z.boolean() });

export const passItOn: SpeechQuestion<z.output<typeof retelling>, Parameters> = {
  id: "social.retell",
  title: "Pass it on in your own words",
  form: "speech",
  isRefusable: true,
  features: retelling,
  prompt:
    'You are passing this on: "{{text}}"\n' +
    "Write your {{#isPublic}}post{{/isPublic}}{{^isPublic}}message to a friend{{/isPublic}} about it, in one or two short sentences.",
  words: (features) => features,
  maxTokens: ({ messageTokens }) => messageTokens,
  ruleInWords: "Rules write no text, and never refuse.",
  rule: () => "",
};
