import { Box } from "@mui/material";
import { interpolatePuOr } from "d3-scale-chromatic";
import { Area } from "recharts";
import { measure, moment } from "../../app/format.ts";
import { ChartTooltip, MARGIN, TEXT, TimeAxis, ValueAxis } from "../../charts/axes.tsx";
import { ChartCard } from "../../charts/chart-card.tsx";
import { amount, armColumn, timeColumn } from "../../charts/columns.tsx";
import { clickable, useDrill } from "../../charts/drill.ts";
import { AreaChart } from "../../charts/plots.tsx";
import { chartEnd, provenance, type Results } from "../../study/results.ts";

/** The scheme's own middle is nearly white, and would vanish on paper. */
const NEUTRAL_COLOUR = "#d9d9d9";
const PLOT_LEFT = 62;

export function DistributionChart({ results }: { results: Results }) {
  const drill = useDrill();
  const wordings = results.arms.map(({ systems }) => systems.opinion).filter(Boolean) as Record<
    string,
    string
  >[];
  const [topic, lowLabel, highLabel] = ["topic", "lowLabel", "highLabel"].map((key) =>
    [...new Set(wordings.map((wording) => wording[key]))].join(" or "),
  );
  const points = results.metrics.filter(({ partOf }) => partOf === "opinion.distribution");
  const top = points.length - 1;
  const colourOf = (point: number) => {
    const lean = (2 * point) / top - 1;
    return lean === 0
      ? NEUTRAL_COLOUR
      : interpolatePuOr(0.5 + Math.sign(lean) * (0.08 + 0.32 * Math.abs(lean)));
  };
  const meanings: Record<number, string> = {
    0: ` completely ${lowLabel}`,
    [top / 2]: " undecided",
    [top]: ` completely ${highLabel}`,
  };
  const panels = results.arms.map((arm) => ({
    arm,
    data: (arm.series[points[0]!.id] ?? []).map(({ time }, at) => ({
      time,
      shares: points.map(({ id }) => arm.series[id]![at]!.estimate),
    })),
  }));

  return (
    <ChartCard
      title={`Views on ${topic} over time`}
      caption={`The share of agents at each whole point of the scale, as a mean over replicates. Time 0 is the baseline. ${provenance(results)}`}
      legend={points.map((_, point) => ({
        label: `${point}${meanings[point] ?? ""}`,
        colour: colourOf(point),
      }))}
      rows={panels.flatMap(({ arm, data }) =>
        data.flatMap(({ time, shares }) => shares.map((share, view) => ({ arm: arm.id, time, view, share }))),
      )}
      columns={[
        armColumn(results),
        timeColumn(chartEnd(results)),
        { heading: "View", cell: ({ view }) => `${view}${meanings[view] ?? ""}` },
        {
          ...amount("share", "Share of agents", "share"),
          open: ({ arm, time }) => drill({ metric: "opinion.mean", arm, time }),
        },
      ]}
    >
      <Box sx={{ display: "grid", gridTemplateColumns: "repeat(auto-fit, minmax(220px, 1fr))" }}>
        {panels.map(({ arm, data }) => (
          <AreaChart
            key={arm.id}
            responsive
            width="100%"
            height={250}
            data={data}
            margin={{ ...MARGIN, top: 26 }}
            {...clickable(drill, (index) => ({
              metric: "opinion.mean",
              arm: arm.id,
              time: data[index]?.time,
            }))}
          >
            <text x={PLOT_LEFT} y={14} {...TEXT} fontWeight={600}>
              {arm.title}
            </text>
            <TimeAxis end={chartEnd(results)} />
            <ValueAxis title="Share of agents" unit="share" range={[0, 1]} />
            <ChartTooltip
              formatter={(value) => measure(Number(value), "share")}
              labelFormatter={(time) => moment(Number(time))}
              itemSorter={({ name }) => -Number(name)}
            />
            {points.map(({ id }, point) => (
              <Area
                key={id}
                name={String(point)}
                dataKey={({ shares }: (typeof data)[number]) => shares[point]}
                stackId="views"
                stroke="none"
                fill={colourOf(point)}
                fillOpacity={1}
                activeDot={false}
                isAnimationActive={false}
              />
            ))}
          </AreaChart>
        ))}
      </Box>
    </ChartCard>
  );
}
