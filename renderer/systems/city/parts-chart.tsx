import { Bar, BarChart, ErrorBar, XAxis } from "recharts";
import { partId, type Metric } from "../../../engine/api/shared.ts";
import { measure } from "../../app/format.ts";
import { armColour } from "../../app/theme.ts";
import { AXIS, ChartTooltip, Grid, MARGIN, TEXT, ValueAxis } from "../../charts/axes.tsx";
import { ChartCard } from "../../charts/chart-card.tsx";
import { armLegend, partsOf, provenance, type Results } from "../../study/results.ts";
import { PUBLISHED_COLOUR, publishedFor } from "./references.ts";

const LONGEST_UPRIGHT_LABELS = 60;

/** The last value of each part of a metric, by arm, beside any published figures. */
export function PartsChart({ results, metric }: { results: Results; metric: Metric }) {
  const published = publishedFor(results, metric.id);
  const data = partsOf(results, metric).map((part) => ({
    part,
    published: published?.figures[part] ?? null,
    byArm: results.arms.map(({ series }) => series[partId(metric.id, part)]?.at(-1)),
  }));
  type Datum = (typeof data)[number];
  const rows = data.flatMap(({ part, byArm, published: figure }) =>
    byArm.map((point, index) => {
      const { estimate: mean, low, high, replicates } = point ?? {};
      return {
        arm: results.arms[index]!.id,
        metric: metric.id,
        part,
        mean,
        low,
        high,
        replicates,
        published: figure,
      };
    }),
  );
  const isSlanted = data.reduce((letters, { part }) => letters + part.length, 0) > LONGEST_UPRIGHT_LABELS;
  const hasSurvey = results.study.references.some(({ figures }) => "city.modeShare" in figures);
  const hasIntervals = rows.some(({ low }) => typeof low === "number");
  const bar = { isAnimationActive: false, maxBarSize: 48 };

  return (
    <ChartCard
      title={metric.title}
      caption={[
        metric.description,
        hasIntervals && "Whiskers are 95% intervals.",
        provenance(results),
        published?.words ?? (hasSurvey && "The published source has no figure for this."),
      ]
        .filter(Boolean)
        .join(" ")}
      legend={[...armLegend(results), ...(published ? [published.legend] : [])]}
      rows={rows}
    >
      <BarChart
        responsive
        width="100%"
        height={isSlanted ? 280 : 230}
        data={data}
        margin={MARGIN}
        barGap={1}
        barCategoryGap="15%"
      >
        <Grid />
        <XAxis
          {...AXIS}
          dataKey="part"
          {...(isSlanted
            ? { interval: 0, angle: -40, textAnchor: "end", height: 92, tick: { ...TEXT, fontSize: 11 } }
            : { height: 42 })}
          label={{ value: metric.by!.title, position: "insideBottom", ...TEXT }}
        />
        <ValueAxis
          title={metric.unit === "share" ? "Share" : metric.title.split(" by ")[0]!}
          unit={metric.unit}
          startsAtZero
        />
        <ChartTooltip formatter={(value) => measure(Number(value), metric.unit)} />
        {results.arms.map(({ id, title }, index) => {
          const whiskers = ({ byArm }: Datum) => {
            const { estimate, low = null, high } = byArm[index] ?? {};
            return low === null
              ? undefined
              : [
                  estimate! - Math.max(0, low),
                  Math.min(metric.unit === "share" ? 1 : Infinity, high!) - estimate!,
                ];
          };
          return (
            <Bar
              key={id}
              {...bar}
              name={title}
              dataKey={({ byArm }: Datum) => byArm[index]?.estimate}
              fill={armColour(index)}
            >
              <ErrorBar dataKey={whiskers} stroke="currentColor" width={2} isAnimationActive={false} />
            </Bar>
          );
        })}
        {published && (
          <Bar
            {...bar}
            name={published.legend.label}
            dataKey="published"
            fill={PUBLISHED_COLOUR}
            fillOpacity={0.08}
            stroke={PUBLISHED_COLOUR}
            strokeDasharray="3 2"
          />
        )}
      </BarChart>
    </ChartCard>
  );
}
