import type { Column } from "../../kernel/people.ts";
import type { Parameters } from "../../systems/survey/system.ts";
import type { Study } from "./schema.ts";

const COMPARABLE = ["single", "yesNo", "rating"];

/** The questions of one arm's study whose answers are compared with the respondents' own. */
export function comparedItems(study: Study) {
  const { questionnaires = [] } = (study.systems.survey ?? {}) as Partial<Parameters>;
  return questionnaires.flatMap(({ id, items }) =>
    items
      .filter(({ column, type }) => column !== "" && COMPARABLE.includes(type))
      .map((item) => ({ ...item, questionnaire: id })),
  );
}

/** The ids of the columns that are outcomes: those held out at import, and those that a question is compared with. */
export function heldOutIn(study: Study, columns: readonly Column[]): Set<string> {
  return new Set([
    ...columns.filter(({ use }) => use === "heldOut").map(({ id }) => id),
    ...comparedItems(study).map(({ column }) => column),
  ]);
}
