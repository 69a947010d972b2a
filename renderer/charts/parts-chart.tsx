import { partId, type Metric } from "../../engine/api/shared.ts";
import { ArmBars } from "./arm-bars.tsx";
import { ChartCard } from "./chart-card.tsx";
import { armLegend, partsOf, provenance, type Results } from "../study/results.ts";
import { publishedFor } from "./references.ts";

interface Props {
  results: Results;
  metric: Metric;
  /** Narrows it to the parts whose ids start so, and whose titles start with this one. */
  only?: { prefix: string; title: string };
  /** Leaves out the parts that no arm has measured. */
  skipsUnmeasured?: boolean;
  /** Follows the metric's description. */
  note?: string;
}

/** The last value of each part of a metric, by arm, beside any published figures. */
export function PartsChart({ results, metric, only, skipsUnmeasured, note }: Props) {
  const parts = partsOf(results, metric).filter(
    (part) =>
      part.startsWith(only?.prefix ?? "") &&
      (!skipsUnmeasured || results.arms.some(({ series }) => series[partId(metric.id, part)]?.length)),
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
    >
      <ArmBars
        categories={data}
        series={armLegend(results)}
        published={published?.legend}
        titles={{
          across: metric.by!.title,
          up: metric.unit === "share" ? "Share" : metric.title.split(" by ")[0]!,
        }}
        unit={metric.unit}
        pointAt={(part, arm) => ({
          metric: partId(metric.id, parts[part]!),
          arm: results.arms[arm]!.id,
        })}
      />
    </ChartCard>
  );
}
