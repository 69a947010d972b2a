import type { ComponentProps } from "react";
import { measuredOf } from "../study/results.ts";
import { MetricChart } from "./metric-chart.tsx";
import { PartsChart } from "./parts-chart.tsx";

type Props = Omit<ComponentProps<typeof MetricChart>, "initial"> & { system: string; names: string[] };

/** A chart for each of these metrics that has been measured: of its parts if it has any, and else over time. */
export function MetricCharts({ system, names, ...chart }: Props) {
  return measuredOf(chart.results, system, names).map((metric) =>
    metric.by ? (
      <PartsChart key={metric.id} results={chart.results} metric={metric} />
    ) : (
      <MetricChart key={metric.id} initial={metric.id} {...chart} />
    ),
  );
}
