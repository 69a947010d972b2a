import { MONTH, HOUR } from "../../engine/kernel/calendar.ts";
import type { Mind } from "../../engine/kernel/question.ts";
import { rulesMind } from "../../engine/minds/rules-mind.ts";
import { parseStudy } from "../../engine/study/design/check.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import { live } from "./city-life.ts";
import { stageOf } from "./lab.ts";

export const months = (count: number) => (count * MONTH) / HOUR;

/** Runs a study of one system, from its defaults, with changes. */
export function alone(system: string, values: Record<string, unknown>, mind?: Mind) {
  const defaults = parseStudy({ systems: { [system]: {} } });
  return live(stageOf(parseStudy(withValues(defaults, values))), mind);
}

/** Two years of 60 households. */
export const economyWith = (values: Record<string, unknown> = {}, mind?: Mind) =>
  alone(
    "economy",
    { durationDays: 730, "population.agents": 60, "population.householdSize": 1, ...values },
    mind,
  );

export const policy = (action: string, month: number, settings: object, more: object = {}) => ({
  id: action.toLowerCase(),
  action: `economy.${action}`,
  atHour: months(month),
  settings,
  ...more,
});

/** Gives every closed answer an even chance, and fails some, as a poor model might. */
export const erratic: Mind = {
  answer: ({ question, parameters, cases }) =>
    cases.map(({ features, draw }) => {
      if (Math.floor(1e6 * draw) % 20 === 0) return null;
      if (question.form === "speech") return "Well.";
      if (question.form === "choice") return question.options(features, parameters).map(() => 1);
      const { min, max } = question.scale(parameters, features);
      return Array.from({ length: max - min + 1 }, () => 1);
    }),
};

/** Rules, but for the questions that are given an answer here. */
export const answering = (answers: Record<string, number | number[] | null>): Mind => ({
  answer: (batch, counts) =>
    batch.question.id in answers
      ? batch.cases.map(() => answers[batch.question.id] ?? null)
      : rulesMind.answer(batch, counts),
});
