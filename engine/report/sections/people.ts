import { armColour } from "../../analysis/colours.ts";
import {
  comparedQuestions,
  compareWithPeople,
  type ComparisonQuery,
} from "../../analysis/people/comparison.ts";
import { InputError } from "../../errors.ts";
import { figure, heading, list, paragraph, table, type Block } from "../blocks.ts";
import { bars } from "../figures.ts";
import { plural, inUnit, joined, number, percent, range, type Estimate } from "../numbers.ts";
import type { ReportFacilities } from "../record.ts";

const FEWEST_TO_PUBLISH = 30;
const COLOURS = { People: armColour(0), Agents: armColour(1), Regression: armColour(5) };

type Comparison = Awaited<ReturnType<typeof compareWithPeople>>;

const withRange = (share: Estimate) => `${percent(share.estimate!)} (${range(inUnit(share, "share"))})`;

function blocksOf(
  { labels, overall, powered, text, column, isWeighted, predictors }: Comparison,
  where: string,
): Block[] {
  if (overall === null) return [];
  const { people, agents, regression, scores, agreement } = overall;
  const rows = labels.flatMap((group, index) =>
    Object.entries({
      People: people[index]!,
      Agents: agents[index]!,
      Regression: { estimate: regression[index]!, low: null, high: null },
    }).map(([label, share]) => ({
      ...inUnit(share, "share"),
      group,
      label,
      colour: COLOURS[label as keyof typeof COLOURS],
    })),
  );
  return [
    heading(3, text),
    paragraph(
      "",
      `${plural(overall.answers, "answer")} in ${where} are compared with those of ${plural(overall.respondents, "respondent")} in “${column}”${isWeighted ? ", weighted" : ""}.`,
      `The agents score ${number(scores.agents)}, and the regression ${number(scores.regression)}.`,
      agreement &&
        `An agent gives its respondent's own answer ${percent(agreement.agents)} of the time, the regression ${percent(agreement.regression)}, and a blind guess ${percent(agreement.guess)}.`,
      `The regression uses ${joined(predictors.map(({ title }) => title)) || "no column"}.`,
    ),
    ...figure(
      "Shares of answers, with 95% intervals: from the sample for people, and from replicates for agents.",
      bars(rows, "Share of answers (%)"),
    ),
    ...table(
      `Prediction-powered shares with 95% intervals, from ${powered?.labelled} respondents with an answer and ${powered?.unlabelled} without. They assume that answers are missing completely at random, and use only the respondents whom agents played.`,
      [
        ["Answer"],
        ["Played, with an answer", "number"],
        ["With the agents' predictions", "number"],
        ["λ", "number"],
      ],
      (powered?.shares ?? []).map(({ peopleOnly, powered: both }, index) => [
        labels[index]!,
        withRange(peopleOnly),
        withRange(both),
        both.lambda.toFixed(2),
      ]),
    ),
  ];
}

/** Scores only, so that no group is named. */
async function subgroupScores(
  facilities: ReportFacilities,
  query: Omit<ComparisonQuery, "by">,
  { predictors }: Comparison,
): Promise<Block[]> {
  const rows: string[][] = [];
  for (const { id, title } of predictors) {
    const { rows: groups, scores } = (await compareWithPeople(facilities, { ...query, by: id })).subgroups!;
    if (groups.length > 1)
      rows.push([title, String(groups.length), number(scores.agents), number(scores.regression)]);
  }
  return table(
    "Exploratory: scores within the subgroups of each column of the persona, as means by the groups' size. Few agents in a group score low by chance alone.",
    [["Split by"], ["Groups", "number"], ["Agents", "number"], ["Regression", "number"]],
    rows,
  );
}

/** It waits for its regressions, unlike the other sections. */
export async function withPeople(
  facilities: ReportFacilities,
  study: string,
  withoutMicrodata: boolean,
): Promise<Block[]> {
  const { document } = facilities.workspace.study(study);
  const asked = document.robustnessOf === undefined ? comparedQuestions(document) : [];
  if (asked.length === 0) return [];
  const blocks: Block[] = [];
  const warnings = new Set<string>();
  for (const { arm, wave, question } of asked) {
    try {
      const comparison = await compareWithPeople(facilities, { study, arm, wave, question, by: "" });
      if (withoutMicrodata && (comparison.overall?.respondents ?? 0) < FEWEST_TO_PUBLISH) {
        warnings.add(
          `Comparisons with fewer than ${FEWEST_TO_PUBLISH} people are left out, since they could give single answers away.`,
        );
        continue;
      }
      const title = document.arms.find(({ id }) => id === arm)!.title || arm;
      blocks.push(
        ...blocksOf(comparison, `the wave “${wave}”${document.arms.length > 1 ? ` of “${title}”` : ""}`),
      );
      blocks.push(...(await subgroupScores(facilities, { study, arm, wave, question }, comparison)));
      for (const warning of comparison.warnings) warnings.add(warning);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warnings.add(error.message);
    }
  }
  return [
    heading(2, "Comparison with people"),
    paragraph(
      "",
      "A score is 100 × (1 − d(shares, people) ÷ d(even shares, people)), where d is the total variation distance.",
      "The baseline is a weighted multinomial logit on the persona's columns, cross-validated in five folds. It has seen other people's answers, and the agents have not.",
    ),
    ...list([...warnings]),
    ...blocks,
  ];
}
