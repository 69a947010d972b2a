import { useState } from "react";
import { Area, ComposedChart, Line } from "recharts";
import { metricOf } from "../../engine/api/shared.ts";
import { measure, moment } from "../app/format.ts";
import { armColour } from "../app/theme.ts";
import { armLegend, chartables, chartEnd, provenance, type Results } from "../study/results.ts";
import { Select } from "../widgets/select.tsx";
import { ChartTooltip, Grid, MARGIN, TimeAxis, ValueAxis } from "./axes.tsx";
import { ChartCard } from "./chart-card.tsx";

const SHARE_STEPS = [0.04, 0.2, 0.4, 0.6, 0.8, 1];

/** A t interval can reach past 0 or 1, where no share can be. */
export function shareRange(highest: number): [number, number] {
  return [0, SHARE_STEPS.find((step) => step >= highest) ?? 1];
}

/** Any metric over time, with the arms overlaid and a band for each. */
export function MetricChart({ results, initial }: { results: Results; initial: string }) {
  const [id, setId] = useState(initial);
  const metric = metricOf(results.metrics, id)!;
  const options = chartables(results);
  const { title } = options.find((each) => each.id === id) ?? metric;
  const series = results.arms.map((arm) => arm.series[id] ?? []);
  const rows = results.arms.flatMap((arm, index) =>
    series[index]!.map(({ time, estimate, low, high, replicates }) => ({
      arm: arm.id,
      time,
      metric: id,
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
  const isShare = metric.unit === "share";
  // A t interval around a small count reaches below 0, where no count can be.
  const floor = metric.unit === "correlation" || rows.some(({ mean }) => mean! < 0) ? -Infinity : 0;
  const choice = (
    <Select
      label="Metric"
      value={id}
      options={options.map((each) => [each.id, each.title])}
      onChange={setId}
      sx={{ width: 190 }}
    />
  );

  return (
    <ChartCard
      title={`${title} over time`}
      caption={`${metric.description} Lines are means over replicates, with 95% bands. ${provenance(results)}`}
      legend={armLegend(results)}
      rows={rows}
      controls={choice}
    >
      <ComposedChart responsive width="100%" height={260} data={data} margin={MARGIN}>
        <Grid />
        <TimeAxis end={chartEnd(results)} />
        <ValueAxis
          title={isShare ? "Share" : metric.title}
          unit={metric.unit}
          range={
            isShare ? shareRange(Math.max(0, ...rows.map(({ high, mean }) => high ?? mean!))) : undefined
          }
        />
        <ChartTooltip
          formatter={(value) => measure(Number(value), metric.unit)}
          labelFormatter={(time) => moment(Number(time))}
        />
        {results.arms.map((arm, index) => {
          const band = ({ byArm }: Datum) => {
            const { low = null, high = null } = byArm.get(arm.id) ?? {};
            return low === null ? null : [Math.max(floor, low), high];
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
