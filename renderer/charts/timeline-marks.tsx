import { ReferenceLine } from "recharts";
import { withValues } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { HOUR } from "../app/format.ts";
import type { Results } from "../study/results.ts";
import { TEXT } from "./axes.tsx";

/** More would hide the lines that they are meant to explain. */
const MOST_MARKS = 6;

/** When each intervention first applies, as numbered lines for a chart that ends at `end`, and the words for its caption. */
export function useTimelineMarks({ study }: Results, end: number) {
  const kinds = useEngine("declarations", {}, { isLasting: true }).data?.interventions ?? [];
  const starts = study.arms.flatMap((arm) =>
    withValues(study, arm.overrides).timeline.flatMap(({ id, action, atHour }, _, timeline) => {
      const kind = kinds.find((each) => each.action === action);
      const time = atHour * HOUR;
      if (!kind || kind.isMeasurement || time <= 0 || time >= end) return [];
      const hasTwin = timeline.some((other) => other.action === action && other.id !== id);
      return [{ time, name: hasTwin ? `${kind.title} “${id}”` : kind.title, arm: arm.title || arm.id }];
    }),
  );
  const all = [...Map.groupBy(starts, ({ time }) => time)].sort(([a], [b]) => a - b);
  const marks = all.slice(0, MOST_MARKS);

  const inWords = (together: typeof starts) =>
    Array.from(
      Map.groupBy(together, ({ name }) => name),
      ([name, arms]) =>
        arms.length === study.arms.length ? name : `${name} in ${arms.map(({ arm }) => arm).join(", ")}`,
    ).join(" and ");
  const list = marks.map(([, together], index) => `(${index + 1}) ${inWords(together)}`).join(", ");
  const more = all.length > marks.length ? " Later entries are not marked." : "";
  return {
    caption:
      marks.length === 0 ? "" : ` Dashed lines mark when the timeline's entries begin: ${list}.${more}`,
    lines: marks.map(([time], index) => (
      <ReferenceLine
        key={time}
        x={time}
        stroke="currentColor"
        strokeOpacity={0.45}
        strokeDasharray="4 3"
        label={{ value: index + 1, position: "insideTopRight", offset: 3, ...TEXT, fontSize: 11 }}
      />
    )),
  };
}
