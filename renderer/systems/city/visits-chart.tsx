import { ErrorBar, Line, XAxis } from "recharts";
import { DAY, measure } from "../../app/format.ts";
import { armColour } from "../../app/theme.ts";
import { AXIS, ChartTooltip, Grid, MARGIN, TEXT, ValueAxis } from "../../charts/axes.tsx";
import { ChartCard } from "../../charts/chart-card.tsx";
import { amount, armColumn, limits, publishedColumns, words } from "../../charts/columns.tsx";
import { clickable, useDrill } from "../../charts/drill.ts";
import { LineChart } from "../../charts/plots.tsx";
import { armLegend, provenance, type Results } from "../../study/results.ts";
import { PUBLISHED_COLOUR, publishedFor } from "../../charts/references.ts";

const METRIC = "city.visits";
const WEEKDAY = new Intl.DateTimeFormat("en", { weekday: "short", timeZone: "UTC" });

/** Visits on each day, against the busiest day of any arm, since published curves are scaled so. */
export function VisitsChart({ results }: { results: Results }) {
  const drill = useDrill();
  const published = publishedFor(results, METRIC);
  const series = results.arms.map((arm) => arm.series[METRIC] ?? []);
  const isByRules = results.arms.some(({ decisions }) => decisions.rules > 0);
  const busiest = Math.max(...series.flat().map(({ estimate }) => estimate!)) || 1;
  const scaled = (value: number | null | undefined) => (typeof value === "number" ? value / busiest : null);
  const days = [...new Set(series.flat().map(({ time }) => Math.ceil(time / DAY)))].sort((a, b) => a - b);
  const data = days.map((day) => ({
    label: `${day} ${WEEKDAY.format(Date.parse(results.study.calendar.start) + 1000 * DAY * (day - 1))}`,
    published: published?.figures[day] ?? null,
    byArm: series.map((points, index) => {
      const { estimate, low, high, replicates } =
        points.find(({ time }) => Math.ceil(time / DAY) === day) ?? {};
      return {
        arm: results.arms[index]!.id,
        day,
        visits: estimate,
        share: scaled(estimate),
        low: scaled(low),
        high: scaled(high),
        replicates,
      };
    }),
  }));
  type Datum = (typeof data)[number];
  const rows = data.flatMap(({ byArm, published: figure }) =>
    byArm.map((row) => ({ ...row, published: figure })),
  );

  return (
    <ChartCard
      title="Daily visits"
      caption={`Trips to places other than homes, as a share of the busiest day of any arm, with 95% intervals. ${provenance(results)} ${published?.words ?? ""}${isByRules ? " Under the default rules outings replace commutes, so days off show hardly any dip." : ""}`}
      legend={[...armLegend(results), ...(published ? [published.legend] : [])]}
      rows={rows}
      columns={[
        words("day", "Day"),
        armColumn(results),
        {
          ...amount("visits", "Visits", "per agent"),
          open: ({ arm, day }) => drill({ metric: METRIC, arm, time: day * DAY }),
        },
        amount("share", "Share of the busiest day", "share"),
        limits("share"),
        ...publishedColumns(rows, "share"),
      ]}
    >
      <LineChart
        responsive
        width="100%"
        height={260}
        data={data}
        margin={MARGIN}
        {...clickable(drill, (index) => ({ metric: METRIC, time: days[index]! * DAY }))}
      >
        <Grid />
        <XAxis
          {...AXIS}
          dataKey="label"
          height={42}
          padding={{ left: 16, right: 16 }}
          label={{ value: "Day", position: "insideBottom", ...TEXT }}
        />
        <ValueAxis
          title="Share of the busiest day"
          unit="share"
          range={[0, 1.05]}
          ticks={[0, 0.25, 0.5, 0.75, 1]}
        />
        <ChartTooltip formatter={(value) => measure(Number(value), "share")} />
        {published && (
          <Line
            name={published.legend.label}
            dataKey="published"
            stroke={PUBLISHED_COLOUR}
            strokeDasharray="4 3"
            strokeWidth={1.5}
            isAnimationActive={false}
          />
        )}
        {results.arms.map(({ id, title }, index) => {
          const whiskers = ({ byArm }: Datum) => {
            const { share, low, high } = byArm[index]!;
            return low === null ? undefined : [share! - Math.max(0, low), high! - share!];
          };
          return (
            <Line
              key={id}
              name={title}
              dataKey={({ byArm }: Datum) => byArm[index]!.share}
              stroke={armColour(index)}
              strokeWidth={2}
              dot={{ r: 2.5, fill: armColour(index) }}
              isAnimationActive={false}
            >
              <ErrorBar dataKey={whiskers} stroke={armColour(index)} width={3} isAnimationActive={false} />
            </Line>
          );
        })}
      </LineChart>
    </ChartCard>
  );
}
