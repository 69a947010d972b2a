import type { Case, ChoiceQuestion } from "../../../kernel/question.ts";
import type { Step } from "../../../kernel/system.ts";
import type { City } from "../city.ts";
import type { Parameters } from "../parameters.ts";

export function situationOf({ conditions: { moment, weather, severity } }: City) {
  return { moment, weather, severity };
}

/** Each agent's option. Nobody is asked who has fewer than two. Nothing comes back where there is none, or the answer failed. */
export function* chooseAmong<Features, Option>(
  { world, parameters }: City,
  question: ChoiceQuestion<Features, Parameters>,
  cases: (Case<Features> & { options: Option[] })[],
): Step<(Option | undefined)[]> {
  const asked = cases.filter(({ options }) => options.length > 1);
  const answers = (yield* world.choose(question, parameters, asked)).values();
  return cases.map(({ options }) => options[options.length > 1 ? (answers.next().value ?? -1) : 0]);
}
