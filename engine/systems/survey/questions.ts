import { z } from "zod";
import type { ChoiceQuestion, RatingQuestion, SpeechQuestion } from "../../kernel/question.ts";

const ANSWER_TOKENS = 80;

const asked = z.object({
  moment: z.string(),
  wording: z.string(),
  labels: z.array(z.string()),
  weights: z.array(z.number()).describe("The distribution that the study states"),
  scale: z.object({ min: z.int(), max: z.int(), minLabel: z.string(), maxLabel: z.string() }).optional(),
});
type Asked = z.output<typeof asked>;

const PROMPT = "It is {{moment}}. A survey asks you:\n{{wording}}";
const shared = {
  features: asked,
  isAboutTheSelf: true,
  prompt: PROMPT,
  words: ({ moment, wording }: Asked) => ({ moment, wording }),
};

export const pickAnAnswer: ChoiceQuestion<Asked, unknown> = {
  ...shared,
  id: "survey.choice",
  title: "Survey: a choice",
  form: "choice",
  options: ({ labels }) => labels,
  ruleInWords: "Answer by the distribution that the questionnaire states.",
  rule: ({ weights }) => weights,
};

export const giveARating: RatingQuestion<Asked, unknown> = {
  ...shared,
  id: "survey.rating",
  title: "Survey: a rating",
  form: "rating",
  scale: (_, { scale }) => scale!,
  ruleInWords: "Rate by the stated distribution, or by the state that the question follows.",
  rule: ({ weights }) => weights,
};

export const answerFreely: SpeechQuestion<Asked, unknown> = {
  ...shared,
  id: "survey.text",
  title: "Survey: an open answer",
  form: "speech",
  prompt: `${PROMPT}\nAnswer in one or two sentences.`,
  maxTokens: () => ANSWER_TOKENS,
  ruleInWords: "Rules write no text.",
  rule: () => "",
};
