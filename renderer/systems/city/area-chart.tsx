import { interpolateViridis } from "d3-scale-chromatic";
import { useState } from "react";
import { usePlotArea, YAxis } from "recharts";
import { partId, type Metric } from "../../../engine/api/shared.ts";
import { HOUR, moment, percent } from "../../app/format.ts";
import { AXIS, MARGIN, TEXT, TimeAxis } from "../../charts/axes.tsx";
import { ChartCard } from "../../charts/chart-card.tsx";
import { amount, limits, timeColumn, words } from "../../charts/columns.tsx";
import { ComposedChart } from "../../charts/plots.tsx";
import { chartEnd, partsOf, provenance, type Results } from "../../study/results.ts";
import { Select } from "../../widgets/select.tsx";

const ROW_HEIGHT = 17;
const AXIS_HEIGHT = 60;
/** The CSV has every area. */
const MOST_ROWS = 40;
const LONGEST_LABEL = 20;
const LEGEND = [0, 0.2, 0.4, 0.6, 0.8, 1].map((share) => ({
  label: percent(share),
  colour: interpolateViridis(share),
}));

type Points = Results["arms"][number]["series"][string];

function Cells({ areas, end }: { areas: { area: string; points: Points }[]; end: number }) {
  const plot = usePlotArea();
  if (plot === undefined) return null;
  const height = plot.height / areas.length;
  const xOf = (time: number) => plot.x + (plot.width * time) / end;
  return areas.map(({ area, points }, row) =>
    points.slice(1).map(({ time, estimate }, index) => {
      const since = points[index]?.time ?? time - HOUR;
      return (
        <rect
          key={`${row} ${time}`}
          x={xOf(since)}
          y={plot.y + row * height}
          width={xOf(time) - xOf(since) + 0.5}
          height={height - 1}
          fill={interpolateViridis(estimate!)}
        >
          <title>{`${area}, ${moment(time)}: ${percent(estimate!)}`}</title>
        </rect>
      );
    }),
  );
}

/** A metric by area and hour, as a band of colour for each area. */
export function AreaChart({ results, metric }: { results: Results; metric: Metric }) {
  const [id, setId] = useState(results.arms[Math.min(1, results.arms.length - 1)]!.id);
  const arm = results.arms.find((each) => each.id === id)!;
  const all = partsOf(results, metric).map((area) => ({
    area,
    points: arm.series[partId(metric.id, area)] ?? [],
  }));
  const areas = all.slice(0, MOST_ROWS);
  const end = chartEnd(results);
  const cut = all.length > MOST_ROWS ? ` The first ${MOST_ROWS} of ${all.length} areas are shown.` : "";
  const choice = (
    <Select
      label="Arm"
      value={id}
      options={results.arms.map((each) => [each.id, each.title])}
      onChange={setId}
      sx={{ minWidth: 140, maxWidth: 220 }}
    />
  );
  return (
    <ChartCard
      title={`${metric.title}${results.arms.length > 1 ? `: ${arm.title}` : ""}`}
      caption={`${metric.description}${cut} ${provenance(results)}`}
      legend={LEGEND}
      rows={all.flatMap(({ area, points }) =>
        points.map(({ estimate: mean, ...point }) => ({ arm: id, area, mean, ...point })),
      )}
      columns={[
        words("area", metric.by!.title),
        timeColumn(end),
        amount("mean", "Mean", metric.unit),
        limits(metric.unit),
      ]}
      controls={results.arms.length > 1 && choice}
    >
      <ComposedChart
        responsive
        width="100%"
        height={AXIS_HEIGHT + ROW_HEIGHT * areas.length}
        data={[{ time: 0 }, { time: end }]}
        margin={MARGIN}
      >
        <TimeAxis end={end} />
        <YAxis
          {...AXIS}
          type="number"
          reversed
          allowDataOverflow
          domain={[0, areas.length]}
          ticks={areas.map((_, row) => row + 0.5)}
          tickFormatter={(row: number) =>
            areas[Math.floor(row)]?.area.slice(0, LONGEST_LABEL).replaceAll(" ", "\u00A0") ?? ""
          }
          tick={{ ...TEXT, fontSize: 11 }}
          interval={0}
          width={130}
        />
        <Cells areas={areas} end={end} />
      </ComposedChart>
    </ChartCard>
  );
}
