import wording from "../../assets/prompts/en.json" with { type: "json" };
import { OUTSIDER } from "../kernel/people.ts";
import type { Batch, Case, Question, Scale } from "../kernel/question.ts";
import type { Relevance } from "../kernel/self/relevance.ts";
import { fill, type Narrator } from "./narrator.ts";
import type { MindSettings } from "./settings.ts";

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

function bothDirections(scale: Scale, points: string[]): Layout[] {
  const forward = [...points.keys()];
  const reversed = { ...scale, minLabel: scale.maxLabel, maxLabel: scale.minLabel };
  const countingDown = { ...reversed, min: scale.max, max: scale.min };
  return [
    { ending: fill(wording.rating, scale), labels: points, meanings: forward },
    scale.isAmount
      ? { ending: fill(wording.rating, countingDown), labels: points, meanings: forward }
      : { ending: fill(wording.rating, reversed), labels: points, meanings: forward.toReversed() },
  ];
}

function rotations(options: string[]): Layout[] {
  if (options.length > LETTERS.length) throw new RangeError(`A choice has at most ${LETTERS.length} options`);
  const labels = LETTERS.slice(0, options.length);
  return options.map((_, shift) => {
    const meanings = labels.map((_label, place) => (place + shift) % options.length);
    const listed = meanings.map((option, place) => ({ label: labels[place], text: options[option] }));
    return { ending: fill(wording.choice, { options: listed }), labels, meanings };
  });
}

function layOut(question: Exclude<Question, { form: "speech" }>, features: unknown, parameters: unknown) {
  if (question.form === "choice") {
    const options = question.options(features, parameters);
    return { options, layouts: rotations(options) };
  }
  const scale = question.scale(parameters, features);
  const options = Array.from({ length: scale.max - scale.min + 1 }, (_, step) => String(scale.min + step));
  return { options, layouts: bothDirections(scale, options) };
}

function situationOf(question: Question, features: unknown, parameters: unknown): string {
  return fill(question.prompt, question.words(features, parameters));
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
  const cue = situationOf(question, features, parameters);
  const { text } = await narrator.stateOfMind(
    self,
    { time, cue, isAboutTheSelf: question.isAboutTheSelf === true },
    relevance,
  );
  return { context, ...present(question, features, parameters, settings, text) };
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
): Presented {
  const situation = stateOfMind + situationOf(question, features, parameters);
  if (question.form === "speech") {
    return {
      options: [],
      presentations: [{ ending: situation, lead: wording.speechLead, labels: [], meanings: [] }],
    };
  }

  const { options, layouts } = layOut(question, features, parameters);
  const isStated = mind.reading === "stated";
  const presentations = layouts.slice(0, mind.correctPositionBias ? undefined : 1).map((layout) => ({
    ...layout,
    ending: [situation, layout.ending, ...(isStated ? [wording.stated] : [])].join("\n"),
    lead: isStated ? "" : wording.answerLead,
  }));
  return { options, presentations };
}
