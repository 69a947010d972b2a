/** A number about the whole run, measured over time. */
export interface Metric {
  id: string;
  title: string;
  description: string;
  /** `share` is a fraction from 0 to 1, which charts show as a percentage. */
  unit: string;
  /** Metrics that are the parts of one whole name it here, and are charted together. */
  partOf?: string;
  /** Measured once for each part, such as each mode of travel. The parts are listed unless the study decides them. */
  by?: {
    title: string;
    parts?: readonly string[];
    /** What the parts are shares of, where they add up to one, for a chart's axis. */
    whole?: string;
  };
}

/** The name under which one part of a metric is recorded. */
export const partId = (metric: string, part: string) => `${metric}:${part}`;

export function metricOf<Declared extends Metric>(
  metrics: Declared[],
  recordedId: string,
): Declared | undefined {
  return metrics.find(({ id, by }) => {
    if (by === undefined) return id === recordedId;
    return by.parts?.some((part) => partId(id, part) === recordedId) ?? recordedId.startsWith(partId(id, ""));
  });
}

/** Declares the metrics of one system. */
export const metricsNamed =
  (system: string) =>
  (name: string, title: string, unit: string, description: string, by?: Metric["by"]): Metric => ({
    id: `${system}.${name}`,
    title,
    unit,
    description,
    by,
  });
