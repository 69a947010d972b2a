import { Line } from "recharts";
import { HOUR, measure, moment, momentIn } from "../app/format.ts";
import { ChartTooltip, Grid, MARGIN, TimeAxis, ValueAxis } from "../charts/axes.tsx";
import { ChartCard } from "../charts/chart-card.tsx";
import { amount, timeColumn } from "../charts/columns.tsx";
import { LineChart } from "../charts/plots.tsx";
import { DISTINCT } from "../map/colours.ts";
import type { AgentDetail } from "./agent-panel.tsx";

type Variable = AgentDetail["variables"][number];

interface Props {
  detail: AgentDetail;
  title: string;
  /** They share a unit and a range. */
  variables: Variable[];
  colour: string;
}

function pointsOf({ changes, curve, isGradual }: Variable, together: Variable[], now: number) {
  if (curve) return curve;
  // Gradual variables are looked at together, so one that has no record at such a moment had not changed.
  const times = isGradual
    ? together.flatMap((each) => each.changes.map(({ time }) => time))
    : [...changes.map(({ time }) => time), now];
  return [...new Set(times)]
    .sort((a, b) => a - b)
    .map((time) => ({ time, value: changes.findLast((change) => change.time <= time)?.value }));
}

export function VariableChart({ detail, title, variables, colour }: Props) {
  const { unit, range, caveat } = variables[0]!;
  const isAlone = variables.length === 1;
  const legend = variables.map((each, index) =>
    isAlone ? { label: detail.name, colour } : { label: each.title, colour: DISTINCT[index]! },
  );
  const words = variables.flatMap(({ inWords }) => inWords || []).join(" ");
  const isRecorded = variables.some(({ changes }) => changes.length > 0);
  return (
    <ChartCard
      title={`${title} over time`}
      caption={
        isRecorded
          ? `As of ${moment(detail.time)}: ${words ? `“${words}”` : "nothing stands out."}${caveat ? ` ${caveat}` : ""}`
          : "Nothing is on record yet."
      }
      legend={legend}
      rows={variables.flatMap(({ id, curve, changes }) =>
        (curve ?? changes).map(({ time, value }) => ({ agent: detail.agent, time, variable: id, value })),
      )}
      columns={[
        { heading: "Variable", cell: ({ variable }) => variables.find(({ id }) => id === variable)!.title },
        timeColumn(detail.latestTime),
        amount("value", "Value", unit),
      ]}
    >
      <LineChart responsive width="100%" height={isAlone ? 170 : 200} margin={MARGIN}>
        <Grid />
        <TimeAxis end={Math.max(HOUR, detail.latestTime)} />
        <ValueAxis
          title={isAlone ? "Value" : title}
          unit={unit}
          range={range && [range[0], range[1]]}
          ticks={range && [range[0], (range[0] + range[1]) / 2, range[1]]}
        />
        {isAlone && (
          <ChartTooltip
            formatter={(value) => measure(Number(value), unit)}
            labelFormatter={(time) => momentIn(detail.latestTime, Number(time))}
          />
        )}
        {variables.map((variable, index) => (
          <Line
            key={variable.id}
            name={variable.title}
            data={pointsOf(variable, variables, detail.time)}
            dataKey="value"
            type={variable.isGradual || variable.curve ? "linear" : "stepAfter"}
            stroke={legend[index]!.colour}
            strokeWidth={isAlone ? 2 : 1.5}
            dot={isAlone && { r: 2, fill: colour, clipDot: false }}
            isAnimationActive={false}
          />
        ))}
      </LineChart>
    </ChartCard>
  );
}
