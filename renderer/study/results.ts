import type { Output } from "../../engine/api/shared.ts";
import { DAY, plural } from "../app/format.ts";
import { armColour } from "../app/theme.ts";

export type Results = Output<"results">;
export type Status = Output<"status">;

export function armLegend({ arms }: Results) {
  return arms.map(({ title }, index) => ({ label: title, colour: armColour(index) }));
}

export function chartEnd({ study, arms }: Results): number {
  const lastTimes = arms.flatMap(({ series }) =>
    Object.values(series).map((points) => points.at(-1)?.time ?? 0),
  );
  return Math.max(Math.round(study.durationDays * DAY), ...lastTimes);
}

/** Says whose decisions a chart shows, and how many runs it rests on. */
export function provenance({ arms }: Results): string {
  const distinct = (values: (string | number)[]) => [...new Set(values)].join(" or ");
  const finished = arms.map(({ finishedRuns }) => finishedRuns);
  const [fewest, most] = [Math.min(...finished), Math.max(...finished)];
  const replicates = fewest === most ? plural(most, "replicate") : `${fewest} to ${most} replicates`;
  const unfinished = fewest === 0 ? " An arm with no finished run is shown as far as its first has got." : "";
  return `Decisions by ${distinct(arms.map(({ mind }) => mind))}; ${distinct(arms.map(({ agents }) => agents))} agents; ${replicates} per arm.${unfinished}`;
}
