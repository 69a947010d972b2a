import type { Output } from "../../engine/api/shared.ts";
import { count, interval, measure } from "../app/format.ts";
import { Hint } from "../widgets/layout.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";

export type Comparison = Output<"compareWithPeople">;
type Tally = NonNullable<Comparison["overall"]>;

const share = (value: number | null | undefined) => measure(value ?? null, "share");
const score = (value: number | null) => (value === null ? "–" : String(Math.round(value)).replace("-", "−"));
const range = (limits: { low: number | null; high: number | null }) => interval(limits, "share", measure);

export function SharesTable({ labels, tally }: { labels: string[]; tally: Tally }) {
  const { people, agents, regression, scores, agreement } = tally;
  return (
    <PlainTable
      label="Shares of answers"
      headings={["Answer", "People", "95% interval", "Agents", "Regression"]}
      wordColumns={1}
      rows={[
        ...labels.map((label, index) => [
          label,
          share(people[index]!.estimate),
          range(people[index]!),
          share(agents[index]!.estimate),
          share(regression[index]),
        ]),
        [
          <b key="row">Score</b>,
          "",
          "",
          <b key="agents">{score(scores.agents)}</b>,
          <b key="regression">{score(scores.regression)}</b>,
        ],
        [
          `Same answer as the respondent (a blind guess: ${share(agreement?.guess)})`,
          "",
          "",
          share(agreement?.agents),
          share(agreement?.regression),
        ],
      ]}
    />
  );
}

export function SubgroupTable({
  labels,
  subgroups,
}: {
  labels: string[];
  subgroups: NonNullable<Comparison["subgroups"]>;
}) {
  const { rows, leftOut } = subgroups;
  return (
    <>
      <PlainTable
        label="Comparison by subgroup"
        headings={["Group", "People / agents", ...labels, "Agents' score", "Regression's score"]}
        wordColumns={1}
        rows={rows.map(({ group, respondents, answers, people, agents, scores }) => [
          group,
          `${count(respondents)} / ${count(answers)}`,
          ...labels.map(
            (_, index) => `${share(people[index]!.estimate)} / ${share(agents[index]!.estimate)}`,
          ),
          score(scores.agents),
          score(scores.regression),
        ])}
      />
      <Hint>
        Each cell has the people, then the agents. Over the groups, by their size, agents score{" "}
        {score(subgroups.scores.agents)} and the regression {score(subgroups.scores.regression)}. The
        regression gives chances while an agent gives one answer, so a few agents score low by chance alone.
        {leftOut > 0 && ` Groups that are not shown, for lack of agents, answers or room: ${count(leftOut)}.`}
      </Hint>
    </>
  );
}

export function PoweredTable({
  labels,
  powered,
}: {
  labels: string[];
  powered: NonNullable<Comparison["powered"]>;
}) {
  const sizes = `The agents played ${count(powered.labelled)} respondents who have an answer, and ${count(powered.unlabelled)} who have none.`;
  if (powered.shares.length === 0)
    return (
      <Hint>
        {sizes} It takes at least {powered.fewest.labelled} and {powered.fewest.unlabelled}, so run more
        agents.
      </Hint>
    );
  return (
    <>
      <PlainTable
        label="Prediction-powered shares"
        headings={[
          "Answer",
          "Played, with an answer",
          "95% interval",
          "With the agents' predictions",
          "95% interval",
          "λ",
        ]}
        wordColumns={1}
        rows={powered.shares.map(({ peopleOnly, powered: both }, index) => [
          labels[index],
          share(peopleOnly.estimate),
          range(peopleOnly),
          share(both.estimate),
          range(both),
          both.lambda.toFixed(2),
        ])}
      />
      <Hint>
        {sizes} λ is how much the agents are relied on, from 0 to 1. The intervals assume that answers are
        missing completely at random. They rest on the respondents who were played, so they can be narrower
        than the people's own above only with one agent per respondent.
      </Hint>
    </>
  );
}
