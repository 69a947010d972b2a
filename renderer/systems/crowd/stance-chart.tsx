import { Box, ToggleButton, ToggleButtonGroup } from "@mui/material";
import { useState } from "react";
import { Area, Line } from "recharts";
import { partId } from "../../../engine/api/shared.ts";
import { capitalized, DAY, measure } from "../../app/format.ts";
import { ChartTooltip, Grid, MARGIN, roundsOf, TEXT, TimeAxis, ValueAxis } from "../../charts/axes.tsx";
import { ChartCard } from "../../charts/chart-card.tsx";
import { amount, armColumn, limits, words } from "../../charts/columns.tsx";
import { clickable, useDrill } from "../../charts/drill.ts";
import { ComposedChart } from "../../charts/plots.tsx";
import { chartEnd, provenance, settingsOf, type Results } from "../../study/results.ts";
import { STANCE_COLOURS, STANCE_LEGEND, STANCES } from "./stances.tsx";

const PLOT_LEFT = 62;
const GROUPS = { "crowd.listenerShare": "Listeners", "crowd.share": "Everyone" };
const TICK_STEPS = [0.01, 0.02, 0.05, 0.1, 0.2];
const MOST_STEPS = 5;

/** Round shares that enclose the values. */
function ticksAround(values: number[]): number[] {
  const [low, high] = [Math.max(0, Math.min(1, ...values)), Math.min(1, Math.max(0, ...values))];
  const step = TICK_STEPS.find((size) => high - low <= size * MOST_STEPS)!;
  const first = Math.floor(low / step);
  return Array.from(
    { length: Math.max(1, Math.ceil(high / step) - first) + 1 },
    (_, index) => (first + index) * step,
  );
}

/** A panel for each arm, on one scale. */
export function StanceChart({ results }: { results: Results }) {
  const hasListeners = results.arms.some(({ series }) => series[partId("crowd.listenerShare", "agree")]);
  const [picked, setMetric] = useState<keyof typeof GROUPS>();
  const metric = picked ?? (hasListeners ? "crowd.listenerShare" : "crowd.share");
  const drill = useDrill();
  const panels = results.arms.map((arm) => {
    const series = STANCES.map((stance) => arm.series[partId(metric, stance)] ?? []);
    return {
      arm,
      data: series[0]!.map(({ time }, at) => ({ time, points: series.map((points) => points[at]!) })),
    };
  });
  type Datum = (typeof panels)[number]["data"][number];
  const rows = panels.flatMap(({ arm, data }) =>
    data.flatMap(({ time, points }) =>
      points.map(({ estimate, low, high, replicates }, index) => ({
        arm: arm.id,
        round: time / DAY,
        metric,
        stance: STANCES[index],
        mean: estimate,
        low,
        high,
        replicates,
      })),
    ),
  );
  const ticks = ticksAround(rows.map(({ mean }) => mean!));
  const statements = new Set(
    settingsOf<{ statement: string }>(results, "crowd").map(({ statement }) => `“${statement}”`),
  );
  const who = metric === "crowd.share" ? "all agents" : "the listeners, whom seeding does not touch";

  return (
    <ChartCard
      title="Stances by round"
      caption={`Toward ${[...statements].join(" or ")} Lines are shares of ${who}, as means over replicates with 95% bands. Where two are equal, one line covers the other. ${provenance(results)}`}
      legend={STANCE_LEGEND}
      rows={rows}
      columns={[
        armColumn(results),
        words("round", "Round"),
        words("stance", "Stance"),
        {
          ...amount("mean", "Mean", "share"),
          open: ({ arm, round, stance }) =>
            drill({ metric: partId(metric, stance!), arm, time: round * DAY }),
        },
        limits("share"),
      ]}
      mode={
        <ToggleButtonGroup
          exclusive
          size="small"
          aria-label="Among"
          value={metric}
          onChange={(_, next: typeof metric | null) => next && setMetric(next)}
        >
          {Object.entries(GROUPS).map(([id, label]) => (
            <ToggleButton key={id} value={id} sx={{ py: 0.25 }}>
              {label}
            </ToggleButton>
          ))}
        </ToggleButtonGroup>
      }
    >
      <Box sx={{ display: "grid", gridTemplateColumns: "repeat(auto-fit, minmax(320px, 1fr))" }}>
        {panels.map(({ arm, data }) => (
          <ComposedChart
            key={arm.id}
            responsive
            width="100%"
            height={230}
            data={data}
            margin={{ ...MARGIN, top: 26 }}
            {...clickable(drill, (index) => ({
              metric: partId(metric, "agree"),
              arm: arm.id,
              time: data[index]?.time,
            }))}
          >
            <text x={PLOT_LEFT} y={14} {...TEXT} fontWeight={600}>
              {arm.title}
            </text>
            <Grid />
            <TimeAxis end={chartEnd(results)} unit={roundsOf(DAY)} />
            <ValueAxis
              title={metric === "crowd.share" ? "Share of agents" : "Share of listeners"}
              unit="share"
              range={[ticks[0]!, ticks.at(-1)!]}
              ticks={ticks}
            />
            <ChartTooltip
              formatter={(value) => measure(Number(value), "share")}
              labelFormatter={(time) => `Round ${Number(time) / DAY}`}
            />
            {STANCES.map((stance, index) => (
              <Area
                key={stance}
                dataKey={({ points }: Datum) =>
                  points[index]!.low === null ? null : [points[index]!.low, points[index]!.high]
                }
                stroke="none"
                fill={STANCE_COLOURS[stance]}
                fillOpacity={0.18}
                tooltipType="none"
                activeDot={false}
                isAnimationActive={false}
              />
            ))}
            {STANCES.map((stance, index) => (
              <Line
                key={stance}
                name={capitalized(stance)}
                dataKey={({ points }: Datum) => points[index]!.estimate}
                stroke={STANCE_COLOURS[stance]}
                strokeWidth={2}
                dot={false}
                isAnimationActive={false}
              />
            ))}
          </ComposedChart>
        ))}
      </Box>
    </ChartCard>
  );
}
