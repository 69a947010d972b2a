import { OUTSIDER } from "../../kernel/people.ts";
import type { Batch, Case, Question, Scale } from "../../kernel/question.ts";
import type { Relevance } from "../../kernel/self/relevance.ts";
import type { Narrator } from "./narrator.ts";
import { Phrasing } from "./phrasing.ts";
import type { MindSettings } from "../settings.ts";
import { fill, variablesIn } from "./templates.ts";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ".split("");

/** One way of putting a question to the model. */
export interface Presentation {
  ending: string;
  lead: string;
  /** What the model may answer. Empty for speech. */
  labels: string[];
  /** For each label, the option that it stands for here. */
  meanings: number[];
}

export interface Presented {
  /** The answers in their own order: the options, or the points of the scale. */
  options: string[];
  presentations: Presentation[];
}

type Layout = Omit<Presentation, "lead">;

function bothDirections(scale: Scale, points: string[], format: string): Layout[] {
  const forward = [...points.keys()];
  const reversed = { ...scale, minLabel: scale.maxLabel, maxLabel: scale.minLabel };
  const countingDown = { ...reversed, min: scale.max, max: scale.min };
  return [
    { ending: fill(format, scale), labels: points, meanings: forward },
    scale.isAmount
      ? { ending: fill(format, countingDown), labels: points, meanings: forward }
      : { ending: fill(format, reversed), labels: points, meanings: forward.toReversed() },
  ];
}

/** `order` is that of the first listing. No rotation of three or more options is their reverse. */
function rotations(options: string[], order: number[], format: string): Layout[] {
  if (options.length > LETTERS.length) throw new RangeError(`A choice has at most ${LETTERS.length} options`);
  const labels = LETTERS.slice(0, options.length);
  return options.map((_, shift) => {
    const meanings = labels.map((_label, place) => order[(place + shift) % options.length]!);
    const listed = meanings.map((option, place) => ({ label: labels[place], text: options[option] }));
    return { ending: fill(format, { options: listed }), labels, meanings };
  });
}

function layOut(
  question: Exclude<Question, { form: "speech" }>,
  features: unknown,
  parameters: unknown,
  mind: MindSettings,
) {
  const phrasing = new Phrasing(mind);
  const asAsked = <Item>(items: Item[]) => (mind.reverseOptions ? items.toReversed() : items);
  if (question.form === "choice") {
    const options = question
      .options(features, parameters)
      .map((option) => phrasing.sayFor(question, "options", option));
    return { options, layouts: rotations(options, asAsked([...options.keys()]), phrasing.shared.choice) };
  }
  const inEnglish = question.scale(parameters, features);
  const scale = {
    ...inEnglish,
    minLabel: phrasing.sayFor(question, "ends", inEnglish.minLabel),
    maxLabel: phrasing.sayFor(question, "ends", inEnglish.maxLabel),
  };
  const options = Array.from({ length: scale.max - scale.min + 1 }, (_, step) => String(scale.min + step));
  return { options, layouts: asAsked(bothDirections(scale, options, phrasing.shared.rating)) };
}

/** The values of a question's own variables, in the arm's language. */
export function valuesOf(question: Question, features: unknown, parameters: unknown, phrasing: Phrasing) {
  return Object.fromEntries(
    Object.entries(question.words(features, parameters)).map(([name, value]) => [
      name,
      typeof value === "string" ? phrasing.sayFor(question, name, value) : value,
    ]),
  );
}

function situationOf(
  question: Question,
  features: unknown,
  parameters: unknown,
  phrasing: Phrasing,
  traits: () => object,
): string {
  const values = valuesOf(question, features, parameters, phrasing);
  const edited = phrasing.editedPrompt(question);
  if (edited === "") return fill(phrasing.builtInPrompt(question), values);
  // A variable of the question's that is unset here must not show a column of the same name.
  const unset = Object.fromEntries(variablesIn(question.prompt).map((name) => [name, false]));
  const filled = Object.entries({ ...traits(), ...unset, ...values });
  return fill(edited, Object.fromEntries(filled.filter(([, value]) => value !== false)));
}

/** A case as a model gets it: the agent's context, and each presentation after their state of mind. */
export async function compose(
  { question, parameters, time, selfOf }: Batch,
  { agent, features }: Case<unknown>,
  { narrator, settings, relevance }: { narrator: Narrator; settings: MindSettings; relevance: Relevance },
): Promise<Presented & { context: string }> {
  if (agent === OUTSIDER) return { context: "", ...present(question, features, parameters, settings) };
  const self = selfOf(agent);
  const context = narrator.context(self);
  const traits = () => narrator.traits(self);
  const isAboutTheSelf = question.isAboutTheSelf === true;
  const cue = isAboutTheSelf
    ? situationOf(question, features, parameters, new Phrasing(settings), traits)
    : fill(question.prompt, question.words(features, parameters));
  const { text } = await narrator.stateOfMind(self, { time, cue, isAboutTheSelf }, relevance);
  return { context, ...present(question, features, parameters, settings, text, traits) };
}

/**
 * Models favour some labels and positions whatever they stand for. Over these presentations every
 * option takes each place, or each end of the scale, equally often.
 */
export function present(
  question: Question,
  features: unknown,
  parameters: unknown,
  mind: MindSettings,
  stateOfMind = "",
  traits: () => object = () => ({}),
): Presented {
  const phrasing = new Phrasing(mind);
  const { speechLead, answerLead, stated } = phrasing.shared;
  const situation = stateOfMind + situationOf(question, features, parameters, phrasing, traits);
  if (question.form === "speech") {
    return {
      options: [],
      presentations: [{ ending: situation, lead: speechLead, labels: [], meanings: [] }],
    };
  }

  const { options, layouts } = layOut(question, features, parameters, mind);
  const isStated = mind.reading === "stated";
  const presentations = layouts.slice(0, mind.correctPositionBias ? undefined : 1).map((layout) => ({
    ...layout,
    ending: [situation, layout.ending, ...(isStated ? [stated] : [])].join("\n"),
    lead: isStated ? "" : answerLead,
  }));
  return { options, presentations };
}
