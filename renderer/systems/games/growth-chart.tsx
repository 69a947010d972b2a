import { ErrorBar, Line, XAxis } from "recharts";
import type { Output } from "../../../engine/api/shared.ts";
import { count, measure } from "../../app/format.ts";
import { armColour } from "../../app/theme.ts";
import { AXIS, ChartTooltip, Grid, MARGIN, TEXT, ValueAxis } from "../../charts/axes.tsx";
import { ChartCard } from "../../charts/chart-card.tsx";
import { amount, armColumn, whole } from "../../charts/columns.tsx";
import { shareRange } from "../../charts/metric-chart.tsx";
import { LineChart } from "../../charts/plots.tsx";
import { armLegend, provenance, type Results } from "../../study/results.ts";

export type Plays = Output<"plays">;
type Point = Plays["arms"][number]["growth"][number];

/** The mean of a move among the first so many agents, and how much it differs from run to run. */
export function GrowthChart({ results, plays, title }: { results: Results; plays: Plays; title: string }) {
  const rows = plays.arms.flatMap(({ arm, growth }) => growth.map((point) => ({ arm, ...point })));
  const data = [...Map.groupBy(rows, ({ agents }) => agents)]
    .sort(([a], [b]) => a - b)
    .map(([agents, points]) => ({
      agents: count(agents),
      byArm: new Map<string, Point>(points.map((point) => [point.arm, point])),
    }));
  type Datum = (typeof data)[number];
  return (
    <ChartCard
      title={`${title} as the population grows`}
      caption={`The mean among the first so many agents of each run. Whiskers reach one standard deviation between runs either way. With new partners, those agents also met the rest. ${provenance(results)}`}
      legend={armLegend(results)}
      rows={rows}
      columns={[
        armColumn(results),
        whole("agents", "Agents"),
        amount("estimate", title, "share"),
        amount("spread", "Standard deviation", "share"),
      ]}
    >
      <LineChart responsive width="100%" height={230} data={data} margin={MARGIN}>
        <Grid />
        <XAxis
          {...AXIS}
          dataKey="agents"
          padding={{ left: 24, right: 24 }}
          height={42}
          label={{ value: "Agents", position: "insideBottom", ...TEXT }}
        />
        <ValueAxis
          title={title}
          unit="share"
          range={shareRange(Math.max(0, ...rows.map(({ estimate, spread }) => estimate! + spread!)))}
        />
        <ChartTooltip
          formatter={(value) => measure(Number(value), "share")}
          labelFormatter={(agents) => `${agents as string} agents`}
        />
        {results.arms.map(({ id, title: name }, index) => (
          <Line
            key={id}
            name={name}
            dataKey={({ byArm }: Datum) => byArm.get(id)?.estimate}
            connectNulls
            stroke={armColour(index)}
            strokeWidth={2}
            dot={{ fill: armColour(index) }}
            isAnimationActive={false}
          >
            <ErrorBar
              dataKey={({ byArm }: Datum) => byArm.get(id)?.spread ?? undefined}
              stroke={armColour(index)}
              width={4}
              isAnimationActive={false}
            />
          </Line>
        ))}
      </LineChart>
    </ChartCard>
  );
}
