import { partId, type Metric } from "../../engine/api/shared.ts";
import { ArmBars } from "./arm-bars.tsx";
import { ChartCard } from "./chart-card.tsx";
import { armLegend, partsOf, provenance, type Results } from "../study/results.ts";
import { amount, armColumn, limits, publishedColumns, words } from "./columns.tsx";
import { useDrill } from "./drill.ts";
import { publishedFor } from "./references.ts";

interface Props {
  results: Results;
  metric: Metric;
  /** Narrows it to the parts whose ids start so, and whose titles start with this one. */
  only?: { prefix: string; title: string };
  /** Leaves out the parts that are 0 or unmeasured in every arm. */
  skipsEmpty?: boolean;
  /** Follows the metric's description. */
  note?: string;
}

/** The last value of each part of a metric, by arm, beside any published figures. */
export function PartsChart({ results, metric, only, skipsEmpty, note }: Props) {
  const drill = useDrill();
  const parts = partsOf(results, metric).filter(
    (part) =>
      part.startsWith(only?.prefix ?? "") &&
      (!skipsEmpty || results.arms.some(({ series }) => series[partId(metric.id, part)]?.at(-1)?.estimate)),
  );
  const published = publishedFor(results, metric.id);
  const data = parts.map((part) => ({
    label: metric.by!.parts
      ? part
      : (results.titles[partId(metric.id, part)]?.slice(
          (only ? `${only.title} › ` : `${metric.title}: `).length,
        ) ?? part),
    published: published?.figures[part] ?? null,
    bars: results.arms.map(({ series }) => series[partId(metric.id, part)]?.at(-1)),
  }));
  const rows = data.flatMap(({ label: part, bars, published: figure }) =>
    bars.map((point, index) => {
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
  const pointAt = (part: number, arm: number) => ({
    metric: partId(metric.id, parts[part]!),
    arm: results.arms[arm]!.id,
  });
  const { title: across, whole } = metric.by!;
  const up = whole === undefined ? metric.title.split(" by ")[0]! : `Share of ${whole}`;
  const hasSurvey = results.study.references.some(({ figures }) => "city.modeShare" in figures);
  const hasIntervals = rows.some(({ low }) => typeof low === "number");

  return (
    <ChartCard
      title={only?.title ?? metric.title}
      caption={[
        metric.description,
        note,
        hasIntervals && "Whiskers are 95% intervals.",
        provenance(results),
        published?.words ?? (hasSurvey && "The published source has no figure for this."),
      ]
        .filter(Boolean)
        .join(" ")}
      legend={[...armLegend(results), ...(published ? [published.legend] : [])]}
      rows={rows}
      columns={[
        words("part", across),
        armColumn(results),
        {
          ...amount("mean", up, metric.unit),
          open: (_, row) => drill(pointAt(Math.floor(row / results.arms.length), row % results.arms.length)),
        },
        limits(metric.unit),
        ...publishedColumns(rows, metric.unit),
      ]}
    >
      <ArmBars
        categories={data}
        series={armLegend(results)}
        published={published?.legend}
        titles={{ across, up }}
        unit={metric.unit}
        pointAt={pointAt}
      />
    </ChartCard>
  );
}
