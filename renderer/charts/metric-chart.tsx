import { ToggleButton } from "@mui/material";
import { useState } from "react";
import { Area, Line } from "recharts";
import { metricOf } from "../../engine/api/shared.ts";
import { difference, measure, momentIn } from "../app/format.ts";
import { armColour } from "../app/theme.ts";
import { armLegend, chartables, chartEnd, partName, provenance, type Results } from "../study/results.ts";
import { ChoiceMenu } from "../widgets/choice-menu.tsx";
import { ChartTooltip, Grid, MARGIN, roundsOf, TimeAxis, ValueAxis } from "./axes.tsx";
import { amount, armColumn, change, limits, timeColumn } from "./columns.tsx";
import { useContrasts } from "./contrasts.ts";
import { clickable, useDrill } from "./drill.ts";
import { ChartCard } from "./chart-card.tsx";
import { ComposedChart } from "./plots.tsx";
import { useTimelineMarks } from "./timeline-marks.tsx";

const BOUNDS: Record<string, [number, number]> = { "0 to 1": [0, 1], correlation: [-1, 1] };
const SHARE_STEPS = [0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1];

/** A t interval can reach past 0 or 1, where no share can be. */
export function shareRange(highest: number): [number, number] {
  return [0, SHARE_STEPS.find((step) => step >= highest) ?? 1];
}

interface Props {
  results: Results;
  initial: string;
  /** Offers each arm's difference from the comparison arm. */
  canContrast?: boolean;
  /** The length of a round in seconds, where time is told in rounds. */
  roundSeconds?: number;
}

/** Any metric over time, with the arms overlaid and a band for each. */
export function MetricChart({ results, initial, canContrast, roundSeconds }: Props) {
  const [id, setId] = useState(initial);
  const [wantsContrast, setWantsContrast] = useState(false);
  const drill = useDrill();
  const contrasts = useContrasts(results, [id], wantsContrast);
  const metric = metricOf(results.metrics, id)!;
  const options = chartables(results);

  const series = results.arms.map(
    (arm) => (contrasts ? contrasts.arms.find((each) => each.id === arm.id) : arm)?.series[id] ?? [],
  );
  const end = roundSeconds
    ? Math.max(roundSeconds, ...series.map((points) => points.at(-1)?.time ?? 0))
    : chartEnd(results);
  const rows = results.arms.flatMap((arm, index) =>
    series[index]!.map(({ time, estimate, low, high, replicates }) => ({
      arm: arm.id,
      time,
      metric: id,
      ...(contrasts && { versus: contrasts.versus }),
      mean: estimate,
      low,
      high,
      replicates,
    })),
  );
  const data = [...Map.groupBy(rows, ({ time }) => time)]
    .sort(([a], [b]) => a - b)
    .map(([time, points]) => ({ time, byArm: new Map(points.map((point) => [point.arm, point])) }));
  type Datum = (typeof data)[number];
  const isCovered = ({ byArm }: Datum) =>
    new Set([...byArm.values()].map(({ mean }) => mean)).size < byArm.size;
  const covering =
    data.filter(isCovered).length > 1 ? " Where arms are equal, one line covers the others." : "";
  const isShare = metric.unit === "share";
  // A t interval around a small count reaches below 0, where no count can be.
  const isSigned =
    contrasts !== undefined || metric.unit === "correlation" || rows.some(({ mean }) => mean! < 0);
  const [floor, ceiling] = (!contrasts && BOUNDS[metric.unit]) || [isSigned ? -Infinity : 0, Infinity];
  const marks = useTimelineMarks(results, end);
  const name = metric.title;
  const subject = metric.by ? `: ${partName(results, id)}` : "";
  const roundOrMoment = roundSeconds
    ? { heading: "Round", cell: ({ time }: { time: number }) => time / roundSeconds }
    : timeColumn(end);
  const value = contrasts ? change("mean", "Difference", metric.unit) : amount("mean", "Mean", metric.unit);

  const contrastToggle = canContrast && results.arms.length > 1 && (
    <ToggleButton
      size="small"
      value="difference"
      selected={wantsContrast}
      onChange={() => setWantsContrast(!wantsContrast)}
      sx={{ py: 0.25, flexShrink: 0 }}
    >
      Difference
    </ToggleButton>
  );
  const choice = (
    <ChoiceMenu
      label="Metric"
      value={id}
      options={options.map((each) => [
        each.id,
        each.metric.by ? `${each.metric.title}: ${partName(results, each.id)}` : each.title,
      ])}
      onChange={setId}
    />
  );

  return (
    <ChartCard
      title={
        contrasts
          ? `${name}, minus ${contrasts.title}${subject}`
          : `${name} ${roundSeconds ? "by round" : "over time"}${subject}`
      }
      caption={`${metric.description} Lines are ${contrasts ? "mean differences within pairs of" : "means over"} replicates, with 95% bands.${covering}${marks.caption} ${provenance(results)}`}
      legend={armLegend(results).filter((_, index) => !contrasts || series[index]!.length > 0)}
      rows={rows}
      columns={[
        armColumn(results),
        roundOrMoment,
        { ...value, open: ({ arm, time }) => drill({ metric: id, arm, time }) },
        limits(metric.unit, contrasts ? difference : measure),
      ]}
      controls={choice}
      mode={contrastToggle}
    >
      <ComposedChart
        responsive
        width="100%"
        height={260}
        data={data}
        margin={MARGIN}
        {...clickable(drill, (index) => data[index] && { metric: id, time: data[index].time })}
      >
        <Grid />
        <TimeAxis end={end} unit={roundSeconds ? roundsOf(roundSeconds) : undefined} />
        <ValueAxis
          title={contrasts ? "Difference" : name}
          unit={metric.unit}
          startsAtZero={metric.unit === "agents" && rows.every(({ low, mean }) => (low ?? mean!) >= 0)}
          range={
            isShare && !isSigned
              ? shareRange(Math.max(0, ...rows.map(({ high, mean }) => high ?? mean!)))
              : undefined
          }
        />
        {marks.lines}
        <ChartTooltip
          formatter={(value) => measure(Number(value), metric.unit)}
          labelFormatter={(time) =>
            roundSeconds ? `Round ${Number(time) / roundSeconds}` : momentIn(end, Number(time))
          }
        />
        {results.arms.map((arm, index) => {
          const band = ({ byArm }: Datum) => {
            const { low = null, high = null } = byArm.get(arm.id) ?? {};
            return low === null ? null : [Math.max(floor, low), Math.min(ceiling, high!)];
          };
          return (
            <Area
              key={arm.id}
              dataKey={band}
              connectNulls
              stroke="none"
              fill={armColour(index)}
              fillOpacity={0.18}
              tooltipType="none"
              activeDot={false}
              isAnimationActive={false}
            />
          );
        })}
        {results.arms.map((arm, index) => (
          <Line
            key={arm.id}
            name={arm.title}
            dataKey={({ byArm }: Datum) => byArm.get(arm.id)?.mean}
            connectNulls
            stroke={armColour(index)}
            strokeWidth={2}
            dot={series[index]!.length === 1 && { fill: armColour(index) }}
            isAnimationActive={false}
          />
        ))}
      </ComposedChart>
    </ChartCard>
  );
}
