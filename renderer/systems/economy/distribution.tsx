import { Line, XAxis } from "recharts";
import { partId, type Metric } from "../../../engine/api/shared.ts";
import { difference, measure, percent } from "../../app/format.ts";
import { armColour } from "../../app/theme.ts";
import { ArmBars } from "../../charts/arm-bars.tsx";
import { AXIS, ChartTooltip, Grid, MARGIN, TEXT, ValueAxis } from "../../charts/axes.tsx";
import { ChartCard } from "../../charts/chart-card.tsx";
import { amount, armColumn, change, limits, words } from "../../charts/columns.tsx";
import { useContrasts } from "../../charts/contrasts.ts";
import { PartsChart } from "../../charts/parts-chart.tsx";
import { LineChart } from "../../charts/plots.tsx";
import { PUBLISHED_COLOUR } from "../../charts/references.ts";
import { armLegend, provenance, type Results } from "../../study/results.ts";

interface Props {
  results: Results;
  metric: Metric;
}

const EQUALITY = { label: "Equal incomes", colour: PUBLISHED_COLOUR, isOutline: true };
const FIFTHS = [0, 0.2, 0.4, 0.6, 0.8, 1];

export function LorenzChart({ results, metric }: Props) {
  const data = ["0", ...metric.by!.parts!].map((part) => ({
    households: Number(part) / 100,
    held: results.arms.map(({ series }) =>
      part === "0" ? 0 : series[partId(metric.id, part)]?.at(-1)?.estimate,
    ),
  }));
  const line = { dot: false, isAnimationActive: false };
  return (
    <ChartCard
      title="Lorenz curve at the end"
      caption={`${metric.description} ${provenance(results)}`}
      legend={[...armLegend(results), EQUALITY]}
      rows={data.flatMap(({ households, held }) =>
        results.arms.map(({ id }, index) => ({ arm: id, households, income: held[index] })),
      )}
      columns={[
        amount("households", "Poorest households", "share"),
        armColumn(results),
        amount("income", "Share of income", "share"),
      ]}
    >
      <LineChart responsive width="100%" height={260} data={data} margin={{ ...MARGIN, right: 20 }}>
        <Grid />
        <XAxis
          {...AXIS}
          dataKey="households"
          type="number"
          ticks={FIFTHS}
          tickFormatter={(share: number) => percent(share)}
          height={42}
          label={{ value: "Households, from the poorest", position: "insideBottom", ...TEXT }}
        />
        <ValueAxis title="Share of income" unit="share" range={[0, 1]} ticks={FIFTHS} />
        <ChartTooltip
          formatter={(value) => measure(Number(value), "share")}
          labelFormatter={(share) => `The poorest ${percent(Number(share))}`}
        />
        <Line
          {...line}
          dataKey="households"
          stroke={EQUALITY.colour}
          strokeDasharray="3 2"
          tooltipType="none"
          activeDot={false}
        />
        {results.arms.map(({ id, title }, index) => (
          <Line
            {...line}
            key={id}
            name={title}
            dataKey={({ held }: (typeof data)[number]) => held[index]}
            stroke={armColour(index)}
            strokeWidth={2}
          />
        ))}
      </LineChart>
    </ChartCard>
  );
}

/** Each tenth's income against the comparison arm, or the incomes themselves where there is nothing to compare. */
export function GainsChart({ results, metric }: Props) {
  const parts = metric.by!.parts!;
  const contrasts = useContrasts(
    results,
    parts.map((part) => partId(metric.id, part)),
    results.arms.length > 1,
  );
  const arms =
    contrasts?.arms.filter(({ series }) => Object.values(series).some((points) => points.length > 0)) ?? [];
  if (arms.length === 0) return <PartsChart results={results} metric={metric} />;
  const legend = arms.map(({ id }) => armLegend(results)[results.arms.findIndex((arm) => arm.id === id)]!);
  const categories = parts.map((label) => ({
    label,
    bars: arms.map(({ series }) => series[partId(metric.id, label)]?.at(-1)),
  }));
  return (
    <ChartCard
      title="Who gains, by income decile"
      caption={`Each arm minus ${contrasts!.title}. ${metric.description} Whiskers are 95% intervals. ${provenance(results)}`}
      legend={legend}
      rows={categories.flatMap(({ label, bars }) =>
        bars.map((bar, index) => ({
          arm: arms[index]!.id,
          versus: contrasts!.versus,
          decile: label,
          ...bar,
        })),
      )}
      columns={[
        words("decile", metric.by!.title),
        armColumn(results),
        change("estimate", "Gain", metric.unit),
        limits(metric.unit, difference),
      ]}
    >
      <ArmBars
        categories={categories}
        series={legend}
        titles={{ across: metric.by!.title, up: "Gain" }}
        unit={metric.unit}
        isSigned
      />
    </ChartCard>
  );
}
