import type { Workspace } from "../store/workspace.ts";
import { resolveArm } from "../study/design/arms.ts";
import { asksOf, type Questionnaire } from "../systems/survey/questionnaire.ts";
import type { Fieldwork } from "./fieldwork.ts";
import { roundSource } from "./orders.ts";
import { meanRanks } from "./ranking.ts";
import { wavesOf } from "./responses.ts";

const listed = ({ items }: Questionnaire) =>
  items.flatMap(asksOf).map(({ key, item, part }) => ({
    key,
    type: item.type,
    title: [item.text, part].filter(Boolean).join(" › "),
  }));

/** A study's waves and rounds. A wave has the questions that any arm asks. */
export function overviewOf(workspace: Workspace, fieldwork: Fieldwork, study: string) {
  const { document } = workspace.study(study);
  const waves = Map.groupBy(
    document.arms.flatMap(({ id }) => wavesOf(resolveArm(document, id))),
    ({ id }) => id,
  );
  const { rounds } = workspace;
  return {
    waves: Array.from(waves, ([source, versions]) => {
      const asks = Map.groupBy(
        versions.flatMap(({ questionnaire }) => listed(questionnaire)),
        ({ key }) => key,
      );
      return {
        source,
        title: versions[0]!.questionnaire.title,
        entry: versions[0]!.entry,
        asks: Array.from(asks.values(), ([first]) => first!),
      };
    }),
    surveys: rounds.ofStudy(study, "survey").map((each) => ({
      ...fieldwork.describe(each),
      source: roundSource(each.id),
      asks: listed(each.order.questionnaire),
    })),
    interviews: rounds
      .ofStudy(study, "interview")
      .map((each) => ({ ...fieldwork.describe(each), source: roundSource(each.id) })),
    comparisons: rounds.ofStudy(study, "comparison").map((each) => fieldwork.describe(each)),
    codings: rounds.ofStudy(study, "coding").map((each) => fieldwork.describe(each)),
    ranks: meanRanks(workspace, study),
  };
}
