import { Button, Dialog, DialogActions, DialogContent, DialogTitle, Stack } from "@mui/material";
import { useState } from "react";
import { metricOf, type Output } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { count, measure, momentIn, plural, withUnit } from "../app/format.ts";
import type { Point } from "../charts/drill.ts";
import { Hint, Row, Waiting } from "../widgets/layout.tsx";
import { NameLink } from "../widgets/name-link.tsx";
import { usePages } from "../widgets/pages.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";
import { Select } from "../widgets/select.tsx";
import { chartEnd, isCrowd, outcomeOf, type AgentChoice, type Results } from "./results.ts";

const PAGE_SIZE = 10;

interface Props {
  results: Results;
  point: Point;
  onOpen: (choice: AgentChoice, time: number) => void;
  onClose: () => void;
}

function Agents({
  metric,
  part,
  onOpen,
}: { metric: string; part: Output<"point">[number] } & Pick<Props, "onOpen">) {
  const { run, time, since } = part;
  const { page, pager } = usePages(PAGE_SIZE, run);
  const { data, error } = useEngine("behind", { run, metric, time, since, ...page });
  if (!data || error) return <Waiting error={error} />;
  const { variable, byModel, total, isSurvey, isShare } = data;
  if (total === 0) return <Hint>No agent of this run is behind this point. Try another arm or run.</Hint>;
  return (
    <>
      <Hint>
        {isSurvey
          ? `${plural(total, "agent")} answered so in this run.`
          : `${isShare ? `The ${plural(total, "agent")} in this share` : `All ${count(total)} agents of this run`}, led by those who moved or did most since ${since > 0 ? "the point before" : "the start"}.`}{" "}
        Choose one to read their decisions and memories as of this moment.
      </Hint>
      <PlainTable
        label="Agents behind the point"
        headings={[
          "Agent",
          isSurvey ? "Answer" : "Latest event, as they remember it",
          ...(variable ? [`${variable.title} before`, "After"] : []),
          ...(byModel ? ["Decisions"] : []),
        ]}
        wordColumns={2}
        rows={data.rows.map(({ agent, name, did, before, after, decisions }) => [
          <NameLink key="name" onClick={() => onOpen({ run, agent }, time)}>
            {name}
          </NameLink>,
          <Hint key="did">{did ?? "–"}</Hint>,
          ...(variable ? [before, after].map((value) => measure(value, variable.unit)) : []),
          ...(byModel ? [decisions] : []),
        ])}
      />
      {pager(total)}
    </>
  );
}

/** From a point of a chart, through its runs, to their agents. */
export function BehindDialog({ results, point, onOpen, onClose }: Props) {
  const { metric, time, outcome } = point;
  const { data: parts, error } = useEngine("point", { study: results.id, metric, time, outcome });
  const [picked, setPicked] = useState<{ arm?: string; replicate?: number }>({ arm: point.arm });
  const arms = results.arms.filter(({ id }) => parts?.some(({ arm }) => arm === id));
  const arm = arms.find(({ id }) => id === picked.arm) ?? arms[0];
  const ofArm = parts?.filter((each) => each.arm === arm?.id) ?? [];
  const part = ofArm.find(({ replicate }) => replicate === picked.replicate) ?? ofArm[0];
  const { title, unit } = metricOf(results.metrics, metric)!;
  return (
    <Dialog open onClose={onClose} maxWidth="md" fullWidth>
      <DialogTitle>
        {outcome ? outcomeOf(results, outcome).title : (results.titles[metric] ?? title)}
        {part && !outcome && ` · ${momentIn(chartEnd(results), part.time)}`}
      </DialogTitle>
      <DialogContent sx={{ minHeight: 360 }}>
        {!parts ? (
          <Waiting error={error} />
        ) : !part ? (
          <Hint>No run has measured this yet.</Hint>
        ) : (
          <Stack spacing={2} sx={{ pt: 1 }}>
            <Row>
              <Select
                label="Arm"
                value={part.arm}
                options={arms.map((each) => [each.id, each.title])}
                onChange={(id) => setPicked({ ...picked, arm: id })}
                sx={{ minWidth: 180, maxWidth: 420 }}
              />
              <Select
                label="Run, and its value"
                value={String(part.replicate)}
                options={ofArm.map(({ replicate, value }) => [
                  String(replicate),
                  `Replicate ${replicate}: ${withUnit(measure(value, unit), unit)}`,
                ])}
                onChange={(replicate) => setPicked({ ...picked, replicate: Number(replicate) })}
                sx={{ minWidth: 220 }}
              />
            </Row>
            {isCrowd(results) ? (
              <>
                <PlainTable
                  label="Runs behind the point"
                  headings={["Replicate", "Value"]}
                  wordColumns={1}
                  rows={ofArm.map(({ replicate, value }) => [
                    replicate,
                    withUnit(measure(value, unit), unit),
                  ])}
                />
                <Hint>A crowd records only its totals. Single agents can be opened under Agents.</Hint>
              </>
            ) : (
              <Agents metric={metric} part={part} onOpen={onOpen} />
            )}
          </Stack>
        )}
      </DialogContent>
      <DialogActions>
        <Button onClick={onClose}>Close</Button>
      </DialogActions>
    </Dialog>
  );
}
