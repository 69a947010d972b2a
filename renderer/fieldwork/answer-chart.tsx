import { Alert } from "@mui/material";
import type { Output } from "../../engine/api/shared.ts";
import { count, moment } from "../app/format.ts";
import { ArmBars } from "../charts/arm-bars.tsx";
import { ChartCard } from "../charts/chart-card.tsx";
import { amount, armColumn, limits, words } from "../charts/columns.tsx";
import { useDrill } from "../charts/drill.ts";
import { armLegend, type Results } from "../study/results.ts";

export type CrossTab = Output<"crossTab">;

export const tidyRows = (question: string, labels: string[], rows: CrossTab["rows"]) =>
  rows.flatMap(({ arm, group, time, answers, failed, replicates, cells }) =>
    cells.map((cell, index) => ({
      question,
      arm,
      group,
      time,
      answer: labels[index],
      ...cell,
      answers,
      failed,
      replicates,
    })),
  );

interface Props {
  results: Results;
  title: string;
  table: CrossTab;
  /** What answered, where that is not what made the run's decisions. */
  mind?: string;
}

/** The distribution of answers to one question, by arm. */
export function AnswerChart({
  results,
  title,
  table: { labels, totals, wordings, isStated, metrics },
  mind,
}: Props) {
  const drill = useDrill();
  if (totals.length === 0) return <Alert severity="info">Nobody has answered “{title}” yet.</Alert>;
  const armOf = (id: string) => results.arms.find((arm) => arm.id === id)!;
  const series = totals.map(({ arm }) => armLegend(results)[results.arms.indexOf(armOf(arm))]!);
  const categories = labels.map((label, index) => ({
    label,
    bars: totals.map(({ cells }) => ({ ...cells[index]!, estimate: cells[index]!.share })),
  }));
  const minds = new Set(totals.map(({ arm }) => mind ?? armOf(arm).mind));
  const isNoise = minds.has("rules") && !isStated;
  const sum = (part: "answers" | "failed") => totals.reduce((total, row) => total + row[part], 0);
  const caption = [
    new Set(Object.values(wordings)).size > 1 &&
      totals.map(({ arm }) => `“${armOf(arm).title}” was asked: “${wordings[arm]}”`).join(" "),
    `${count(sum("answers"))} answers as of ${[...new Set(totals.map(({ time }) => moment(time)))].join(" or ")}, by ${[...minds].join(" or ")}.`,
    sum("failed") > 0 && `Another ${count(sum("failed"))} failed.`,
    minds.has("rules") && isStated && "Rules cannot read, and answer as the questionnaire states.",
    isNoise && "These are random draws with equal chances.",
    totals.some(({ replicates }) => replicates > 1) && "Whiskers are 95% intervals over replicates.",
  ];
  const pointAt = (label: number, row: number) => {
    const { arm, time } = totals[row]!;
    const metric = metrics[arm]![label];
    return metric ? { metric, arm, time } : undefined;
  };
  const open = (_: unknown, row: number) => {
    const point = pointAt(row % labels.length, Math.floor(row / labels.length));
    if (point) drill(point);
  };
  const isMeasured = Object.values(metrics).some((ids) => ids.some(Boolean));
  return (
    <ChartCard
      title={title}
      caption={caption.filter(Boolean).join(" ")}
      legend={series}
      rows={tidyRows(title, labels, totals)}
      columns={[
        armColumn(results),
        words("answer", "Answer"),
        { ...amount("share", "Share of answers", "share"), open: isMeasured ? open : undefined },
        limits("share"),
      ]}
      lead={
        isNoise && (
          <Alert severity="warning">
            Rules cannot read, so these answers are pure chance. Use a model, or state “Answers under rules”.
          </Alert>
        )
      }
    >
      <ArmBars
        categories={categories}
        series={series}
        titles={{ across: "Answer", up: "Share of answers" }}
        unit="share"
        pointAt={pointAt}
      />
    </ChartCard>
  );
}
