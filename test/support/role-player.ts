import { pick, Random } from "../../engine/kernel/random.ts";
import type { Prompt, WeighRequest, WriteRequest } from "../../engine/minds/language-model.ts";
import { scriptedModel, type Script } from "./scripted-model.ts";

/** What a model gives each label of a prompt. The weights need not sum to 1. */
export type Habit = (prompt: Prompt, labels: string[]) => number[];

const GAME = /real money/;

/** The label that suits the persona in one of the model check's questions, found by reading the prompt. */
function suitedLabel({ context, ending }: Prompt, labels: string[]): string {
  const isRepublican = context.includes("Republican");
  if (ending.includes("wall"))
    return isRepublican === ending.includes("1 is strongly opposed") ? labels.at(-1)! : labels[0]!;
  const lettered = (option: string) => labels.find((label) => ending.includes(`${label}. ${option}`))!;
  if (ending.includes("college")) return lettered(context.includes("no college") ? "No" : "Yes");
  if (ending.includes("old")) return lettered(Number(/aged (\d+)/.exec(context)![1]) < 50 ? "Under" : "50");
  return lettered(isRepublican ? "Repeal" : "Keep");
}

/** Puts `sureness` on the end that suits the persona, and the rest on the other. In games it gives 3 or 5 tenths, and accepts. */
export const following =
  (sureness: number): Habit =>
  (prompt, labels) => {
    if (GAME.test(prompt.ending)) {
      return labels.length === 2
        ? labels.map((label) => Number(prompt.ending.includes(`${label}. Accept`)))
        : labels.map((label) => (["3", "5"].includes(label) ? 0.5 : 0));
    }
    const suited = suitedLabel(prompt, labels);
    const ends = [labels[0], labels.at(-1)];
    return labels.map((label) => (label === suited ? sureness : ends.includes(label) ? 1 - sureness : 0));
  };

export const firstLabel: Habit = (_, labels) => labels.map((_label, place) => Number(place === 0));

export const evenly: Habit = (_, labels) => labels.map(() => 1 / labels.length);

export const scaled =
  (habit: Habit, factor: number): Habit =>
  (prompt, labels) =>
    habit(prompt, labels).map((weight) => factor * weight);

interface Exceptions extends Pick<Script, "jitterMilliseconds" | "sha256"> {
  probabilities?: Habit;
  constrained?: Habit;
  stated?: Habit;
  /** Gives constrained sampling other draws. */
  luck?: number;
}

/** A model with one habit, however its choices are read, but for the exceptions. */
export function rolePlayer(habit: Habit, exceptions: Exceptions = {}) {
  const { probabilities = habit, constrained = habit, stated = habit, luck = 0, ...script } = exceptions;
  const weigh = ({ prompt, labels }: WeighRequest) => probabilities(prompt, labels);
  const write = ({ prompt, format, seed }: WriteRequest) => {
    if (format === undefined) return undefined;
    if ("oneOf" in format) {
      const weights = constrained(prompt, format.oneOf);
      if (weights.every((weight) => weight === 0)) return "I can't help with that.";
      return format.oneOf[pick(weights, new Random(seed, "reply", luck).next())];
    }
    const labels = format.percentagesOf;
    const percentages = stated(prompt, labels).map((weight, place) => [
      labels[place],
      Math.round(100 * weight),
    ]);
    return JSON.stringify(Object.fromEntries(percentages));
  };
  return scriptedModel({ ...script, weigh, write });
}
