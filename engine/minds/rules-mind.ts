import type { Mind } from "../kernel/question.ts";

/** Answers with each question's own rule. It sees features and parameters, and never the arm. */
export const rulesMind: Mind = {
  answer({ question, parameters, cases }, counts) {
    counts.rules += cases.length;
    return cases.map(({ features }) => question.rule(features, parameters));
  },
};
