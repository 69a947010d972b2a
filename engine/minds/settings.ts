import type { z } from "zod";
import { count, entries, entryId, group, oneOf, quantity, text, toggle } from "../kernel/parameters.ts";
import { SYSTEMS } from "../systems/registry.ts";
import { mixtureSettings } from "./mixture/settings.ts";

const PATH_LIMIT = 4096;
const TEMPLATE_LIMIT = 20_000;
const tuning = { readBy: "model", advanced: true } as const;
const template = { limit: TEMPLATE_LIMIT, default: "", ...tuning };

export const LANGUAGES = { en: "English", fr: "French", zh: "Chinese" };

const QUESTIONS = Object.fromEntries(
  SYSTEMS.flatMap(({ parameters, questions }) =>
    questions.map(({ id, title }) => [id, `${parameters.meta()!.title}: ${title}`]),
  ),
);

export const mindSettings = group("Mind", "What makes the agents' decisions.", {
  kind: oneOf({
    title: "Decisions are made by",
    description:
      "Rules are a stated baseline that needs no download. They cannot read. A mixture lets a surrogate of the model make routine decisions, for large societies.",
    options: { rules: "Rules", model: "A language model", mixture: "A mixture of models" },
    default: "rules",
  }),
  model: text({
    title: "Model",
    description: "A GGUF model on this computer, or that of a model server.",
    names: "model",
    readBy: "model",
    limit: PATH_LIMIT,
    default: "",
  }),
  language: oneOf({
    title: "Language of prompts",
    description:
      "Of all that is built in. Topics, questionnaires and other texts of the study, imported labels, names and what a model wrote stay as they are.",
    options: LANGUAGES,
    default: "en",
    readBy: "model",
  }),
  reading: oneOf({
    title: "How a choice is read",
    description:
      "Label probabilities take one pass. The other two let the model write: one allowed answer, or a " +
      "percentage for each.",
    options: {
      probabilities: "Label probabilities",
      constrained: "Constrained sampling",
      stated: "Stated distribution",
    },
    default: "probabilities",
    ...tuning,
  }),
  correctPositionBias: toggle({
    title: "Correct position bias",
    description: "Ask a scale in both directions and options in every rotation, and average the answers.",
    default: true,
    ...tuning,
  }),
  drawOneOrder: toggle({
    title: "Ask in one drawn order",
    description:
      "Correct the bias by asking each question in one of those orders, at random. Answers are distributed the same, in a fraction of the time, but the order gap goes unmeasured.",
    default: false,
    ...tuning,
  }),
  reverseOptions: toggle({
    title: "Reverse the options",
    description: "List options from last to first, and turn scales around, before any correction.",
    default: false,
    ...tuning,
  }),
  paraphrase: toggle({
    title: "Paraphrase the prompts",
    description: "Say the built-in instructions and questions in other words.",
    default: false,
    ...tuning,
  }),
  shufflePersonas: toggle({
    title: "Shuffle the personas",
    description: "Describe each agent to the model as another agent, drawn at random.",
    default: false,
    ...tuning,
  }),
  useCache: toggle({
    title: "Reuse identical answers",
    description:
      "Take an answer from the workspace's cache when the model, method and prompt are exactly the same.",
    default: true,
    ...tuning,
  }),
  temperature: quantity({
    title: "Temperature of messages",
    description: "How freely text is sampled. Choices are always drawn at temperature 1.",
    min: 0,
    max: 2,
    default: 0.8,
    ...tuning,
  }),
  memories: count({
    title: "Memories in mind",
    description: "The most memories from earlier moments in a prompt. Past that, the older half is let go.",
    min: 0,
    max: 500,
    default: 40,
    ...tuning,
  }),
  contextTokens: count({
    title: "Context size",
    description: "The longest prompt, with its reply. A longer one pauses the study and is never cut.",
    unit: "tokens",
    min: 512,
    max: 131_072,
    default: 3072,
    ...tuning,
  }),
  minimumValidMass: quantity({
    title: "Least valid mass",
    description: "An answer fails when the model puts less probability than this on the allowed labels.",
    min: 0,
    max: 1,
    default: 0.05,
    ...tuning,
  }),
  maximumFailureShare: quantity({
    title: "Most failed answers",
    description: "The study pauses when a larger share of a run's answers fails.",
    min: 0,
    max: 1,
    default: 0.2,
    ...tuning,
  }),
  instructions: text({
    title: "Instructions",
    description: "The system message of every prompt. Empty means the built-in one.",
    ...template,
  }),
  persona: text({
    title: "Persona",
    description:
      "A template that describes the agent, with {{name}} and the ids of columns. Empty means the built-in one.",
    ...template,
  }),
  prompts: entries(
    {
      title: "Prompts of questions",
      description: "Each replaces the built-in prompt of one kind of question.",
      noun: "prompt",
      most: Object.keys(QUESTIONS).length,
      ...tuning,
    },
    {
      id: entryId("Names it in arms."),
      question: oneOf({
        title: "Kind of question",
        description: "Whose prompt it is.",
        options: QUESTIONS,
        default: Object.keys(QUESTIONS)[0]!,
      }),
      text: text({
        title: "Prompt",
        description: "A template with the question's variables. Empty means the built-in one.",
        ...template,
        advanced: false,
      }),
    },
  ),
  mixture: mixtureSettings,
});

export type MindSettings = z.output<typeof mindSettings>;
