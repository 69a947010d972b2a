import { Bar, LabelList, XAxis, YAxis } from "recharts";
import { capitalized, percent } from "../app/format.ts";
import { AXIS, ChartTooltip, MARGIN, TEXT } from "../charts/axes.tsx";
import { ChartCard } from "../charts/chart-card.tsx";
import { amount } from "../charts/columns.tsx";
import { BarChart } from "../charts/plots.tsx";
import { DISTINCT } from "../map/colours.ts";
import { outcomeOf, provenance, type Results } from "./results.ts";

const ROW_HEIGHT = 40;
const AXIS_HEIGHT = 56;
const NARROWEST_LABELLED = 0.045;
const OTHERS = [
  { label: "Their interaction", colour: "#7a5cc7" },
  { label: "Replicate", colour: "#5b636d" },
  { label: "Chance", colour: "#8d959e" },
];

/** Where factors are crossed: how much of each outcome's variance comes from each. */
export function VarianceChart({ results }: { results: Results }) {
  const { variance, study } = results;
  if (variance.length === 0) return null;
  const data = Array.from(
    Map.groupBy(variance, ({ outcome }) => outcome),
    ([id, sources]) => ({ title: study.outcomes.find((outcome) => outcome.id === id)!.title || id, sources }),
  );
  const factors = data[0]!.sources.filter(({ isFactor }) => isFactor);
  const legend = [
    ...factors.map(({ source }, index) => ({
      label: capitalized(source),
      colour: DISTINCT[[0, 3, 2, 6, 4][index % 5]!]!,
    })),
    ...OTHERS,
  ];
  return (
    <ChartCard
      title="What explains the variance"
      caption={`Each source's share of the variance between runs (η²). Replicate is what all arms of one seed share, such as people and network, and chance is the rest. An outcome that never varies is left out. ${provenance(results)}`}
      legend={legend}
      rows={variance.map(({ outcome, source, share, replicates }) => ({
        outcome,
        source,
        share,
        replicates,
      }))}
      columns={[
        { heading: "Outcome", cell: ({ outcome }) => outcomeOf(results, outcome).title },
        { heading: "Source", cell: ({ source }) => capitalized(source) },
        amount("share", "Share of variance", "share"),
      ]}
    >
      <BarChart
        responsive
        layout="vertical"
        width="100%"
        height={data.length * ROW_HEIGHT + AXIS_HEIGHT}
        data={data}
        margin={{ ...MARGIN, right: 24 }}
      >
        <XAxis
          {...AXIS}
          type="number"
          domain={[0, 1]}
          allowDataOverflow
          tickFormatter={(share: number) => percent(share)}
          height={42}
          label={{ value: "Share of variance", position: "insideBottom", ...TEXT }}
        />
        <YAxis {...AXIS} type="category" dataKey="title" width={130} />
        <ChartTooltip formatter={(share) => percent(Number(share), 1)} />
        {legend.map(({ label, colour }, index) => (
          <Bar
            key={index}
            name={label}
            stackId="all"
            fill={colour}
            isAnimationActive={false}
            dataKey={({ sources }: (typeof data)[number]) => sources[index]!.share}
          >
            <LabelList
              position="center"
              {...TEXT}
              fill="#ffffff"
              valueAccessor={({ payload }) => (payload as (typeof data)[number]).sources[index]!.share}
              formatter={(share) => (Number(share) < NARROWEST_LABELLED ? "" : percent(Number(share)))}
            />
          </Bar>
        ))}
      </BarChart>
    </ChartCard>
  );
}
