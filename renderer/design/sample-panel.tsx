import { Alert, Button, Divider, Stack } from "@mui/material";
import { useState } from "react";
import type { Output } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { count, percent, plural } from "../app/format.ts";
import { useSettled } from "../app/use-settled.ts";
import { Heading, Hint } from "../widgets/layout.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";
import { Select } from "../widgets/select.tsx";
import { useForm } from "./form-context.ts";

/** A weight of this many times the mean lets a few people decide a result. */
const HEAVY_WEIGHT = 10;

type Summary = NonNullable<Output<"sampleSummary">>;

function respondentsInWords({
  rows,
  respondents,
  leftOut,
  weight,
  isRaked,
  effectiveRespondents,
}: Summary): string {
  const reasons = [
    leftOut.byFilter > 0 && `${count(leftOut.byFilter)} by the filter`,
    leftOut.withoutWeight > 0 && `${count(leftOut.withoutWeight)} with no weight`,
  ].filter(Boolean);
  const weighting = [weight !== null && `weighted by ${weight}`, isRaked && "raked"].filter(Boolean);
  return [
    reasons.length > 0
      ? `${count(respondents)} of ${plural(rows, "respondent")} can be drawn. Left out: ${reasons.join(" and ")}.`
      : `All ${plural(rows, "respondent")} can be drawn.`,
    weighting.length > 0
      ? `They are ${weighting.join(" and ")}, for an effective sample size of ${count(effectiveRespondents)}.`
      : "They have no weights.",
  ].join(" ");
}

function agentsInWords({
  agents,
  distinctAgents,
  effectiveAgents,
  agentsCarryWeights,
  areProfiles,
}: Summary): string {
  const counting = agentsCarryWeights ? "carry their weights" : "count equally";
  return `In the first replicate, ${plural(agents, areProfiles ? "profile" : "agent")} play ${plural(distinctAgents, "respondent")} and ${counting}, for an effective sample size of ${count(effectiveAgents)}.`;
}

function Comparison({ summary: { comparisons, weight, isRaked } }: { summary: Summary }) {
  const showsWeighted = weight !== null && isRaked;
  const rows = comparisons.flatMap(({ title, rows: answers }) =>
    answers.map(({ label, respondents, weighted, target, agents }, index) => [
      index === 0 ? title : "",
      label,
      ...[respondents, ...(showsWeighted ? [weighted] : []), target, agents].map((share) =>
        percent(share, 1),
      ),
    ]),
  );
  const headings = [
    "Column",
    "Answer",
    "Respondents",
    ...(showsWeighted ? ["Weighted"] : []),
    "Target",
    "Agents",
  ];
  return (
    <>
      <PlainTable label="Sample against target" headings={headings} wordColumns={2} rows={rows} />
      <Hint>
        Shares are of those who answered. The target is the respondents' share after any weights and raking.
      </Hint>
    </>
  );
}

/** Who the study's agents are drawn from, and how well they stand for them. */
export function SamplePanel() {
  const { study, set, inputs } = useForm();
  const [chosen, setChosen] = useState("");
  const columns = inputs.populations.find(({ id }) => id === study.population.source)?.columns ?? [];
  const column = columns.some(({ id }) => id === chosen) ? chosen : "";
  const { data: summary } = useEngine("sampleSummary", { document: useSettled(study), column });
  const { draw, agents } = study.population;
  const offersAll = summary && !summary.areProfiles && draw === "each" && agents !== summary.agentsForAll;
  return (
    <Stack component="section" aria-label="Sample" spacing={1}>
      <Divider />
      <Heading
        level="h3"
        title="Sample against target"
        subtitle={
          summary === null
            ? "This shows once the settings are valid."
            : summary && `${respondentsInWords(summary)} ${agentsInWords(summary)}`
        }
        actions={
          <Select
            label="Compare on"
            sx={{ width: 200, mt: 1 }}
            value={column}
            options={[
              ["", "Target margins only"],
              ...columns.map(({ id, title }): [string, string] => [id, title]),
            ]}
            onChange={setChosen}
          />
        }
      />
      {offersAll && (
        <Alert
          severity="info"
          action={
            <Button size="small" onClick={() => set("population.agents", summary.agentsForAll)}>
              Set agents to {count(summary.agentsForAll)}
            </Button>
          }
        >
          {agents < summary.agentsForAll
            ? "With fewer agents than respondents, each replicate takes a random subsample."
            : "There are more agents than respondents."}
        </Alert>
      )}
      {summary?.isRaked && summary.largestWeight > HEAVY_WEIGHT && (
        <Alert severity="warning">
          One respondent counts for {count(summary.largestWeight)} times the mean. Wider or fewer targets give
          steadier results.
        </Alert>
      )}
      {summary && column !== "" && !summary.comparisons.some((each) => each.column === column) && (
        <Hint>That column has too many answers to list.</Hint>
      )}
      {summary && summary.comparisons.length > 0 && <Comparison summary={summary} />}
    </Stack>
  );
}
