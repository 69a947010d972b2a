import { Alert, Button } from "@mui/material";
import DownloadIcon from "@mui/icons-material/Download";
import { useState } from "react";
import type { Output } from "../../engine/api/shared.ts";
import { csvBlob, saveFile } from "../api/files.ts";
import { useEngine } from "../api/queries.ts";
import { interval, measure, plural } from "../app/format.ts";
import { armColour } from "../app/theme.ts";
import { ArmBars } from "../charts/arm-bars.tsx";
import { ChartCard } from "../charts/chart-card.tsx";
import { amount, words } from "../charts/columns.tsx";
import type { Results, Status } from "../study/results.ts";
import { Hint, Section, Waiting } from "../widgets/layout.tsx";
import { Select } from "../widgets/select.tsx";
import { PoweredTable, SharesTable, SubgroupTable, type Comparison } from "./comparison-tables.tsx";
import { Exploratory } from "./exploratory.tsx";

const SERIES = [
  { label: "People", colour: armColour(0) },
  { label: "Agents", colour: armColour(1) },
  { label: "Regression", colour: armColour(5) },
];

type Tally = NonNullable<Comparison["overall"]>;

const tidy = (labels: string[], { people, agents, regression, scores, answers, respondents }: Tally) =>
  labels.map((answer, index) => ({
    answer,
    people: people[index]!.estimate,
    people_low: people[index]!.low,
    people_high: people[index]!.high,
    agents: agents[index]!.estimate,
    regression: regression[index],
    score_agents: scores.agents,
    score_regression: scores.regression,
    respondents,
    agent_answers: answers,
  }));

interface Props {
  results: Results;
  asked: Output<"comparedQuestions">[number];
  version: unknown;
}

function Question({ results, asked: { arm, wave, question }, version }: Props) {
  const [by, setBy] = useState("");
  const { data, error } = useEngine(
    "compareWithPeople",
    { study: results.id, arm, wave, question, by },
    { version },
  );
  if (!data || error) return <Waiting error={error} />;
  const { labels, overall, subgroups, powered, predictors } = data;
  if (overall === null)
    return <Hint>The comparison appears when a run of this arm has finished with answers.</Hint>;

  const { mind } = results.arms.find(({ id }) => id === arm)!;
  const categories = labels.map((label, index) => ({
    label,
    bars: [
      overall.people[index],
      overall.agents[index],
      { estimate: overall.regression[index]!, low: null, high: null },
    ],
  }));
  const saveGroups = () =>
    saveFile(
      "comparison-by-subgroup.csv",
      csvBlob(
        subgroups!.rows.flatMap((row) =>
          tidy(labels, row).map((cells) => ({
            split_by: by,
            group: row.group,
            ...cells,
            status: "exploratory",
          })),
        ),
      ),
    );
  return (
    <>
      {data.warnings.map((warning) => (
        <Alert key={warning} severity="warning">
          {warning}
        </Alert>
      ))}
      <ChartCard
        title={data.text}
        caption={`${plural(overall.answers, "answer")} by ${mind}, beside those of ${plural(overall.respondents, "person", "people")} in ${data.column}${data.isWeighted ? ", weighted" : ""}. Whiskers are 95% intervals, from the sample for people and from replicates for agents.`}
        legend={SERIES}
        rows={tidy(labels, overall)}
        columns={[
          words("answer", "Answer"),
          amount("people", "People", "share"),
          {
            heading: "95% interval",
            isNumber: true,
            cell: (row) => interval({ low: row.people_low, high: row.people_high }, "share", measure),
          },
          amount("agents", "Agents", "share"),
          amount("regression", "Regression", "share"),
        ]}
      >
        <ArmBars
          isWide
          categories={categories}
          series={SERIES}
          titles={{ across: "Answer", up: "Share of answers" }}
          unit="share"
        />
      </ChartCard>
      <Section
        title="How near the agents come"
        subtitle="A score of 100 is the people's own shares, 0 is as far off as even shares, and below 0 is worse."
      >
        <SharesTable labels={labels} tally={overall} />
        <Hint>
          The regression is a five-fold cross-validated multinomial logit on{" "}
          {predictors.map(({ title }) => title).join(", ") || "no column"}. It has seen other people's answers
          and the agents have not, so its overall shares are near by design. Subgroups and single answers are
          the harder test.
        </Hint>
      </Section>
      <Section
        title="By subgroup"
        actions={
          <>
            <Select
              label="Split by"
              value={by}
              options={[
                ["", "Nothing"],
                ...data.columns.map(({ id, title }): [string, string] => [id, title]),
              ]}
              onChange={setBy}
              sx={{ width: 240 }}
            />
            <Button
              size="small"
              startIcon={<DownloadIcon />}
              disabled={!subgroups}
              onClick={() => void saveGroups()}
            >
              CSV
            </Button>
          </>
        }
      >
        {subgroups && <Exploratory />}
        {subgroups && <SubgroupTable labels={labels} subgroups={subgroups} />}
      </Section>
      {powered && data.withoutAnswer > 0 && (
        <Section
          title="Prediction-powered shares"
          subtitle={`${plural(data.withoutAnswer, "respondent")} gave no answer. Agents can stand in for them, once corrected by their error on the others.`}
        >
          <PoweredTable labels={labels} powered={powered} />
        </Section>
      )}
    </>
  );
}

export function PeopleComparisonTab({ status, results }: { status: Status; results: Results }) {
  const { data: questions, error } = useEngine("comparedQuestions", { study: results.id });
  const [index, setIndex] = useState(0);
  if (!questions) return <Waiting error={error} />;
  if (questions.length === 0)
    return <Hint>No wave on the timeline asks the question that names a column.</Hint>;
  const nameOf = ({ arm, wave, text }: (typeof questions)[number]) =>
    [results.arms.length > 1 && results.arms.find(({ id }) => id === arm)!.title, wave, text]
      .filter(Boolean)
      .join(" · ");
  return (
    <>
      {questions.length > 1 && (
        <Select
          label="Question"
          value={String(index)}
          options={questions.map((each, at) => [String(at), nameOf(each)])}
          onChange={(at) => setIndex(Number(at))}
        />
      )}
      <Question
        key={index}
        results={results}
        asked={questions[index]!}
        version={status.runs.filter((run) => run.status === "done").length}
      />
    </>
  );
}
