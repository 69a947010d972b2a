import { Bar, ErrorBar, LabelList, XAxis } from "recharts";
import { measure } from "../../app/format.ts";
import { armColour } from "../../app/theme.ts";
import { AXIS, ChartTooltip, Grid, MARGIN, TEXT, ValueAxis } from "../../charts/axes.tsx";
import { ChartCard } from "../../charts/chart-card.tsx";
import { amount, armColumn, limits, publishedColumns, words } from "../../charts/columns.tsx";
import { useDrill } from "../../charts/drill.ts";
import { shareRange } from "../../charts/metric-chart.tsx";
import { BarChart } from "../../charts/plots.tsx";
import { armLegend, provenance, type Results } from "../../study/results.ts";

const OUTLINE_LEGEND_COLOUR = "#7d8590";

function shiftsOf({ study, metrics, arms }: Results) {
  return metrics
    .filter(({ partOf }) => partOf === "opinion.shift")
    .map(({ id, title }) => {
      const outcome = study.outcomes.find(({ metric, summary }) => metric === id && summary === "final");
      const byArm = arms.map((arm) => {
        const { estimate = null, low = null, high = null, replicates = 0 } = arm.series[id]?.at(-1) ?? {};
        const published = (outcome && study.references[0]?.values[arm.id]?.[outcome.id]) ?? null;
        return { arm: arm.id, shift: title, mean: estimate, low, high, replicates, published };
      });
      return { id, title, byArm };
    });
}

type Shift = ReturnType<typeof shiftsOf>[number];

export function ShiftChart({ results }: { results: Results }) {
  const drill = useDrill();
  const shifts = shiftsOf(results);
  const rows = shifts.flatMap(({ byArm }) => byArm);
  const reference = rows.some(({ published }) => published !== null)
    ? results.study.references[0]
    : undefined;
  const highest = Math.max(
    ...rows.map(({ high, mean, published }) => Math.max(high ?? mean ?? 0, published ?? 0)),
  );
  const legend = [
    ...armLegend(results),
    ...(reference
      ? [{ label: `Published (${reference.label})`, colour: OUTLINE_LEGEND_COLOUR, isOutline: true }]
      : []),
  ];
  const credit = reference ? ` Outlines: ${reference.source} ${reference.note}` : "";

  const barsOf = (arm: Results["arms"][number], index: number) => {
    const colour = armColour(index);
    const whiskers = ({ byArm }: Shift) => {
      const { mean, low, high } = byArm[index]!;
      return low === null ? undefined : [mean! - Math.max(0, low), Math.min(1, high!) - mean!];
    };
    // Under the bars, where a share of zero can still be read.
    const label = (opacity: number) => (
      <LabelList
        position="bottom"
        offset={5}
        formatter={(value) => (value === null ? "" : Math.round(100 * Number(value)))}
        {...TEXT}
        fontSize={10}
        fillOpacity={opacity}
      />
    );
    const common = { isAnimationActive: false, minPointSize: 1, maxBarSize: 44 };
    return [
      <Bar
        key={arm.id}
        {...common}
        name={arm.title}
        dataKey={({ byArm }: Shift) => byArm[index]!.mean}
        fill={colour}
        cursor="pointer"
        onClick={({ payload }) => drill({ metric: (payload as Shift).id, arm: arm.id })}
      >
        <ErrorBar
          dataKey={whiskers}
          stroke="currentColor"
          strokeWidth={1.2}
          width={4}
          isAnimationActive={false}
        />
        {label(1)}
      </Bar>,
      reference && (
        <Bar
          key={`${arm.id} published`}
          {...common}
          name={`${arm.title}, published`}
          dataKey={({ byArm }: Shift) => byArm[index]!.published}
          fill={colour}
          fillOpacity={0.08}
          stroke={colour}
          strokeDasharray="3 2"
        >
          {label(0.6)}
        </Bar>
      ),
    ];
  };

  return (
    <ChartCard
      title="How views changed from the baseline"
      caption={`Means over replicates, with 95% intervals and the percentage under each bar. ${provenance(results)}${credit}`}
      legend={legend}
      rows={rows}
      columns={[
        words("shift", "Change"),
        armColumn(results),
        {
          ...amount("mean", "Share of agents", "share"),
          open: ({ arm, shift }) => drill({ metric: shifts.find(({ title }) => title === shift)!.id, arm }),
        },
        limits("share"),
        ...publishedColumns(rows, "share"),
      ]}
    >
      <BarChart
        responsive
        width="100%"
        height={290}
        data={shifts}
        margin={MARGIN}
        barGap={3}
        barCategoryGap="7%"
      >
        <Grid />
        <XAxis {...AXIS} dataKey="title" tickLine={false} tickMargin={20} height={46} interval={0} />
        <ValueAxis title="Share of agents" unit="share" range={shareRange(highest)} />
        <ChartTooltip formatter={(value) => measure(Number(value), "share")} />
        {results.arms.flatMap(barsOf)}
      </BarChart>
    </ChartCard>
  );
}
