import { z } from "zod";
import type { ChoiceQuestion, SpeechQuestion } from "../../kernel/question.ts";
import { logit } from "../../kernel/shares.ts";
import { ACTS } from "./events.ts";
import type { Parameters } from "./parameters.ts";

/** The weight of saying nothing, and of giving only one's view, where a fact has 1. */
const WEIGHTS = { pass: 0.5, view: 1, factAlreadyHeard: 0.25 };
const CLOSING_LENGTH = 3;

const DUTIES = {
  participant: "You are a member of a small group.",
  expert: "You are the expert in a small group.",
  moderator: "You moderate a small group, and take no side.",
  summariser: "You keep the record for a small group, and take no side.",
};

const situation = z.object({
  role: z.int().describe("An index into the roles"),
  favours: z.int().nullable().describe("The answer from which they gain"),
  knows: z.array(z.int()).describe("The facts that they came with"),
  inMind: z.array(z.int()).describe("Those, and the facts that they remember hearing"),
  lines: z.array(z.string()).describe("The remarks that they remember"),
  instruction: z.string().describe("Of the stage. Empty before the first"),
  view: z.int().nullable().describe("Their latest view"),
});
export type Situation = z.output<typeof situation>;

const SITUATION =
  "{{duty}} {{task}}\n{{#answers}}The possible answers: {{answers}}.\n{{/answers}}{{goal}}{{#brief}} {{brief}}{{/brief}}\n" +
  "{{#knows}}What you know:\n{{knows}}\n{{/knows}}{{#lines}}What has been said:\n{{lines}}\n{{/lines}}{{#instruction}}Now: {{instruction}}\n{{/instruction}}";

const bullets = (items: string[]) => items.map((item) => `- ${item}`).join("\n");

function describe(
  { role, favours, knows, lines, instruction }: Situation,
  { roles, facts, options, task }: Parameters,
) {
  return {
    duty: DUTIES[roles[role]!.kind],
    task,
    answers: options.join("; "),
    goal:
      favours === null
        ? "You want the group to do as well as it can."
        : `You stand to gain if the group chooses "${options[favours - 1]}", and others may gain from other answers.`,
    brief: roles[role]!.brief,
    knows: bullets(knows.map((fact) => facts[fact]!.text)),
    lines: bullets(lines),
    instruction,
  };
}

const weighing = situation.extend({
  backing: z
    .array(z.number())
    .describe("For each answer, its share among the views that they remember hearing"),
});

export const whichAnswer: ChoiceQuestion<z.output<typeof weighing>, Parameters> = {
  id: "meeting.view",
  title: "Which answer do you favour?",
  form: "choice",
  features: weighing,
  prompt: `${SITUATION}In private: which answer do you favour?`,
  words: describe,
  options: (_, { options }) => options,
  ruleInWords:
    "Add up the facts in mind, the others' views and any gain of one's own, and choose with some noise.",
  rule: ({ inMind, backing, favours }, { facts, rule }) => {
    const scores = backing.map(
      (share, index) => rule.conformity * share + (favours === index + 1 ? rule.selfInterest : 0),
    );
    for (const { supports, weight } of inMind.map((fact) => facts[fact]!))
      if (supports > 0) scores[supports - 1]! += weight;
    return logit(scores, rule.noise);
  },
};

const choosing = situation.extend({
  offered: z
    .array(z.object({ fact: z.int(), isHeard: z.boolean() }))
    .describe("The facts that they could raise"),
  isCalledOn: z.boolean().describe("Whether the moderator has asked them, so that they cannot pass"),
});

/** Whether a fact helps an answer, or harms a rival. */
function suits({ supports, weight }: Parameters["facts"][number], answer: number | null): boolean {
  return answer !== null && supports > 0 && (supports === answer) === weight > 0;
}

/** The options are the offered facts, then one's view, and then silence. */
export const whatToRaise: ChoiceQuestion<z.output<typeof choosing>, Parameters> = {
  id: "meeting.raise",
  title: "What do you bring up?",
  form: "choice",
  features: choosing,
  prompt: `${SITUATION}It is your turn. What do you do?`,
  words: describe,
  options: ({ offered, isCalledOn }, { facts }) => [
    ...offered.map(({ fact }) => `Point out: ${facts[fact]!.text}`),
    "Say only what you think",
    ...(isCalledOn ? [] : ["Say nothing"]),
  ],
  ruleInWords:
    "Raise a fact at random, favouring what is new and what suits one's view. Keep back what harms an answer from which one gains.",
  rule: ({ offered, isCalledOn, view, favours }, { facts, rule }) => [
    ...offered.map(({ fact, isHeard }) => {
      if (favours !== null && facts[fact]!.supports > 0 && !suits(facts[fact]!, favours)) return 0;
      return (isHeard ? WEIGHTS.factAlreadyHeard : 1) * (suits(facts[fact]!, view) ? rule.advocacy : 1);
    }),
    WEIGHTS.view,
    ...(isCalledOn ? [] : [WEIGHTS.pass]),
  ],
};

const speaking = situation.extend({
  act: z.enum(ACTS),
  about: z.string().describe("The fact to raise, the name of whoever is called on, or the decision"),
});

export const speak: SpeechQuestion<z.output<typeof speaking>, Parameters> = {
  id: "meeting.speak",
  title: "Speak to the group",
  form: "speech",
  features: speaking,
  prompt:
    `${SITUATION}{{#favoured}}You favour "{{favoured}}". {{/favoured}}` +
    "{{#view}}Tell the group what you think, in one or two sentences.{{/view}}" +
    "{{#fact}}Tell the group this, and what you make of it, in one or two sentences: {{about}}{{/fact}}" +
    "{{#call}}In one sentence, ask {{about}} what they know.{{/call}}" +
    "{{#summary}}Sum up what has been said, in two sentences.{{/summary}}" +
    "{{#closing}}{{about}}Close the meeting: state the group's result and its reasons.{{/closing}}",
  words: (features, parameters) => ({
    ...describe(features, parameters),
    favoured: features.view !== null && features.act !== "closing" && parameters.options[features.view - 1]!,
    about: features.about,
    [features.act]: true,
  }),
  maxTokens: ({ remarkTokens }, { act }) => (act === "closing" ? CLOSING_LENGTH : 1) * remarkTokens,
  ruleInWords: "Rules write no text: a remark carries only a view and facts.",
  rule: () => "",
};
