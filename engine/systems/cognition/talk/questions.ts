import { z } from "zod";
import type { ChoiceQuestion, RatingQuestion, SpeechQuestion } from "../../../kernel/question.ts";
import { liking } from "../emotions.ts";
import { MOVES } from "../events.ts";
import { NEUTRAL, SCALE_MAX, type Parameters } from "../parameters.ts";
import { NO_WORDING } from "../thoughts.ts";
import { titleOf, warmthInWords } from "../variables.ts";

/** The odds of each move against small talk, at the middle of the scale of keenness. News has a parameter. */
const ODDS = { chat: 1, topic: 0.4, along: 1, meeting: 0.1 };
/** The odds of leaving grow by this with each line. */
const ODDS_OF_LEAVING_PER_LINE = 0.6;

const warmth = z.number().nullable().describe("From 0 to 10. Empty for a stranger");
const regard = (level: number | null) =>
  level === null ? "whom you do not know" : `whom you ${warmthInWords(level)}`;

const company = z.object({
  moment: z.string(),
  place: z.string(),
  spirits: z.number().describe("From −1 to 1"),
  people: z.array(z.object({ name: z.string(), warmth, hasNews: z.boolean() })),
});

export const whomToTalkTo: ChoiceQuestion<z.output<typeof company>, Parameters> = {
  id: "cognition.approach",
  title: "Whom do you talk to?",
  form: "choice",
  features: company,
  prompt: "It is {{moment}}, and you are at {{place}}. Do you start a conversation?",
  words: ({ moment, place }) => ({ moment, place }),
  options: ({ people }) => [
    ...people.map(({ name, warmth: level }) => `Talk to ${name}, ${regard(level)}`),
    "Keep to yourself",
  ],
  ruleInWords:
    "Talk more readily to those one knows and likes, when one has news for them, and when in good spirits.",
  rule: ({ people, spirits }, { talk }) => [
    ...people.map(
      ({ warmth: level, hasNews }) =>
        talk.sociability *
        (1 + spirits) *
        (level === null ? talk.strangerFactor : level / NEUTRAL) *
        (hasNews ? talk.newsFactor : 1),
    ),
    1,
  ],
};

const scene = z.object({
  place: z.string(),
  name: z.string().describe("Of the other"),
  warmth,
  sofar: z.array(z.string()).describe("The lines so far"),
});
export type Scene = z.output<typeof scene>;

const SCENE = "You are at {{place}} with {{name}}, {{regard}}.\n{{sofar}}";
const sceneInWords = ({ place, name, warmth: level, sofar }: Scene) => ({
  place,
  name,
  regard: regard(level),
  sofar: sofar.map((line) => `${line}\n`).join(""),
});

const move = z.object({
  move: z.enum([...MOVES, "leave"]),
  deed: z.string().describe("In words"),
  keenness: z.number().describe("1 is ordinary"),
});
const openings = scene.extend({ moves: z.array(move) });

export const whatToBringUp: ChoiceQuestion<z.output<typeof openings>, Parameters> = {
  id: "cognition.move",
  title: "What do you bring up?",
  form: "choice",
  features: openings,
  prompt: `${SCENE}What do you do next?`,
  words: sceneInWords,
  options: ({ moves }) => moves.map(({ deed }) => titleOf(deed)),
  ruleInWords:
    "Bring up news before anything else, the more so if it is important, and leave more readily with each line.",
  rule: ({ moves, sofar }, { talk }) => {
    const odds = { ...ODDS, news: talk.newsFactor, leave: ODDS_OF_LEAVING_PER_LINE * sofar.length };
    return moves.map((each) => odds[each.move] * each.keenness);
  },
};

const utterance = scene.extend({ brief: z.string().describe("What the line is to do") });

export const whatToSay: SpeechQuestion<z.output<typeof utterance>, Parameters> = {
  id: "cognition.line",
  title: "What do you say?",
  form: "speech",
  features: utterance,
  prompt: `${SCENE}Now you {{brief}} What do you say to {{name}}, in one short sentence?`,
  words: (features) => ({ ...sceneInWords(features), brief: features.brief }),
  maxTokens: ({ talk }) => talk.lineTokens,
  ruleInWords: NO_WORDING,
  rule: () => "",
};

const parting = scene.extend({
  usual: z.number().describe("The warmth that their tie alone gives"),
  pleasure: z.number().describe("How well it went. 0 is indifferent"),
});

export const whatYouThinkOfThem: RatingQuestion<z.output<typeof parting>, Parameters> = {
  id: "cognition.impression",
  title: "What do you think of them?",
  form: "rating",
  features: parting,
  prompt: `${SCENE}You part. How do you feel about {{name}} now?`,
  words: sceneInWords,
  scale: () => ({ min: 0, max: SCALE_MAX, minLabel: "very cold", maxLabel: "very warm" }),
  ruleInWords:
    "Move toward the warmth that this talk suggests, by the pair's rapport, one's mood, agreement on topics, and invitations accepted.",
  rule: ({ warmth: level, usual, pleasure }) => liking({ before: level ?? NEUTRAL, usual }, pleasure),
};
