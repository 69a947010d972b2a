import { useState } from "react";
import { Line, XAxis, YAxis } from "recharts";
import { useEngine } from "../../api/queries.ts";
import { count } from "../../app/format.ts";
import { armColour } from "../../app/theme.ts";
import { AXIS, Grid, MARGIN, TEXT } from "../../charts/axes.tsx";
import { ChartCard } from "../../charts/chart-card.tsx";
import { armColumn, whole } from "../../charts/columns.tsx";
import { LineChart } from "../../charts/plots.tsx";
import { GREY } from "../../map/colours.ts";
import { finishedRunsOf, outcomeOf, provenance, type Results } from "../../study/results.ts";
import { Section } from "../../widgets/layout.tsx";
import { Select } from "../../widgets/select.tsx";

const TITLE = "Variation between runs, by size";
const GUIDE = { label: "Falling with the square root of the size", colour: GREY, isOutline: true };
const ADVICE = "To compare sizes, add arms that differ only in the number of agents.";
/** Keeps a point at a power of ten off the chart's edge. */
const PADDING = 1.4;
const DIGITS = 3;

/** The powers of ten that enclose the values. */
function decadesAround(values: number[]): number[] {
  const first = Math.floor(Math.log10(Math.min(...values)));
  const last = Math.max(first + 1, Math.ceil(Math.log10(Math.max(...values))));
  return Array.from({ length: last - first + 1 }, (_, index) => Number(`1e${first + index}`));
}

const briefly = new Intl.NumberFormat("en", { notation: "compact", compactDisplay: "long" });

/** The standard deviation of an outcome over replicates against the number of agents, both on logarithmic scales. */
export function SpreadChart({ results }: { results: Results }) {
  const { data: all } = useEngine(
    "spreadBySize",
    { study: results.id },
    { version: finishedRunsOf(results) },
  );
  const [picked, setOutcome] = useState<string>();
  if (all === undefined) return null;
  const varying = all.filter(({ deviation }) => deviation > 0);
  const outcomes = [...new Set(varying.map(({ outcome }) => outcome))];
  const outcome = outcomes.find((id) => id === picked) ?? outcomes[0];
  if (outcome === undefined)
    return (
      <Section
        title={TITLE}
        subtitle={`This needs an outcome that differs between two finished runs of an arm. ${ADVICE}`}
      />
    );

  const { title, unit } = outcomeOf(results, outcome);
  const deviationTitle = `Standard deviation (${unit === "share" ? "pp" : unit})`;
  const inUnit = (deviation: number) => deviation * (unit === "share" ? 100 : 1);
  const indexOf = (arm: string) => results.arms.findIndex(({ id }) => id === arm);
  const points = varying
    .filter((point) => point.outcome === outcome)
    .map((point) => ({ ...point, shown: inUnit(point.deviation) }));
  const families = [...Map.groupBy(points, ({ family }) => family).values()].filter(
    ({ length }) => length > 1,
  );
  // The line of that slope which fits the first family best.
  const level = families[0]?.reduce(
    (product, { shown, agents }, _, { length }) => product * (shown * Math.sqrt(agents)) ** (1 / length),
    1,
  );
  const guide = families[0]?.map(({ agents }) => ({ agents, shown: level! / Math.sqrt(agents) })) ?? [];
  const [across, up] = [
    points.map(({ agents }) => agents),
    [...points, ...guide].map(({ shown }) => shown),
  ].map(decadesAround) as [number[], number[]];
  const line = { dataKey: "shown", isAnimationActive: false, activeDot: false } as const;

  return (
    <ChartCard
      title={TITLE}
      caption={`The standard deviation of “${title}” over each arm's replicates, on logarithmic scales. ${families.length > 0 ? "A solid line joins arms that differ only in size." : ADVICE} With few replicates a deviation is itself uncertain: with five, by about a third. ${provenance(results)}`}
      legend={[
        ...points
          .map(({ arm }) => indexOf(arm))
          .sort((a, b) => a - b)
          .map((index) => ({ label: results.arms[index]!.title, colour: armColour(index) })),
        ...(guide.length > 0 ? [GUIDE] : []),
      ]}
      rows={all.filter((point) => point.outcome === outcome)}
      columns={[
        armColumn(results),
        whole("agents", "Agents"),
        {
          heading: deviationTitle,
          isNumber: true,
          cell: ({ deviation }) => inUnit(deviation).toPrecision(DIGITS),
        },
      ]}
      controls={
        <Select
          label="Outcome"
          value={outcome}
          options={outcomes.map((id) => [id, outcomeOf(results, id).title])}
          onChange={setOutcome}
          sx={{ width: 210 }}
        />
      }
    >
      <LineChart responsive width="100%" height={260} margin={{ ...MARGIN, right: 24 }}>
        <Grid />
        <XAxis
          {...AXIS}
          dataKey="agents"
          type="number"
          scale="log"
          domain={[across[0]! / PADDING, across.at(-1)! * PADDING]}
          ticks={across}
          tickFormatter={(agents: number) => (agents < 1e6 ? count(agents) : briefly.format(agents))}
          height={42}
          label={{ value: "Agents", position: "insideBottom", ...TEXT }}
        />
        <YAxis
          {...AXIS}
          scale="log"
          width={72}
          domain={[up[0]!, up.at(-1)!]}
          ticks={up}
          label={{
            value: deviationTitle,
            angle: -90,
            position: "insideLeft",
            offset: 8,
            style: { textAnchor: "middle" },
            ...TEXT,
          }}
        />
        <Line {...line} data={guide} stroke={GREY} strokeDasharray="5 4" dot={false} />
        {families.map((family) => (
          <Line
            {...line}
            key={family[0]!.family}
            data={family}
            stroke={armColour(indexOf(family[0]!.family))}
            strokeWidth={2}
            dot={false}
          />
        ))}
        {points.map((point) => (
          <Line
            {...line}
            key={point.arm}
            data={[point]}
            stroke="none"
            dot={{ r: 5, fill: armColour(indexOf(point.arm)), fillOpacity: 1, clipDot: false }}
          />
        ))}
      </LineChart>
    </ChartCard>
  );
}
