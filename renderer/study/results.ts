import { backingInWords, metricOf, partId, type Metric, type Output } from "../../engine/api/shared.ts";
import { agentsInWords, DAY, plural } from "../app/format.ts";
import { armColour } from "../app/theme.ts";

export type Results = Output<"results">;
export type Status = Output<"status">;

export interface AgentChoice {
  run: string;
  agent: number;
}

/** The declared parts of a metric, or else those that any arm has measured. */
export function partsOf({ arms }: Results, { id, by }: Metric): readonly string[] {
  const prefix = partId(id, "");
  const measured = arms.flatMap(({ series }) => Object.keys(series).filter((key) => key.startsWith(prefix)));
  return (
    by?.parts ??
    [...new Set(measured)]
      .map((key) => key.slice(prefix.length))
      .sort(new Intl.Collator("en", { numeric: true }).compare)
  );
}

export function isMeasured(results: Results, metric: Metric): boolean {
  const ids = metric.by ? partsOf(results, metric).map((part) => partId(metric.id, part)) : [metric.id];
  return results.arms.some(({ series }) => ids.some((id) => series[id]?.length));
}

/** Its agents share their profiles, and no record is kept of each. */
export const isCrowd = ({ arms }: Pick<Results, "arms">) =>
  arms.every(({ systems }) => systems.crowd !== undefined);

export function armLegend({ arms }: Results) {
  return arms.map(({ title }, index) => ({ label: title, colour: armColour(index) }));
}

export function chartEnd({ study, arms }: Results): number {
  const lastTimes = arms.flatMap(({ series }) =>
    Object.values(series).map((points) => points.at(-1)?.time ?? 0),
  );
  return Math.max(Math.round(study.durationDays * DAY), ...lastTimes);
}

/** The number of agents, with the profiles and model calls that stand behind it. */
export function sizeInWords(
  { arms }: Pick<Results, "arms">,
  backing: Results["backing"],
  joint: string,
): string {
  const agents = agentsInWords(arms.map((arm) => arm.agents));
  return backing ? agents + joint + backingInWords(backing, joint) : agents;
}

/** Says whose decisions a chart shows, and how many runs it rests on. */
export function provenance({ arms, effects, intervalMeaning, backing }: Results): string {
  const distinct = (values: (string | number)[]) => [...new Set(values)].join(" or ");
  const finished = arms.map(({ finishedRuns }) => finishedRuns);
  const [fewest, most] = [Math.min(...finished), Math.max(...finished)];
  const replicates = fewest === most ? plural(most, "replicate") : `${fewest} to ${most} replicates`;
  const unfinished =
    fewest === 0
      ? " An arm with no finished run that counts is shown as far as its first has got, if at all."
      : "";
  const conditional =
    most > 1 && arms.some(({ mixture }) => mixture) ? " Intervals are conditional on the surrogate." : "";
  const blind = arms.filter(({ id }) =>
    effects.some(({ arm, note }) => arm === id && note !== intervalMeaning),
  );
  const copies = blind
    .map(({ title }) => ` Rules cannot read, so ${title} repeats the arm that it is compared with.`)
    .join("");
  return `Decisions by ${distinct(arms.map(({ mind }) => mind))}; ${sizeInWords({ arms }, backing, ", ")}; ${most === 0 ? "no finished run yet" : `${replicates} per arm`}.${conditional}${unfinished}${copies}`;
}

/** What can be drawn over time: each measured metric, and each part that the study itself names. */
export function chartables(results: Results) {
  const { metrics, titles, arms } = results;
  return metrics
    .filter((metric) => !metric.by?.parts)
    .flatMap((metric) =>
      (metric.by ? partsOf(results, metric).map((part) => partId(metric.id, part)) : [metric.id]).map(
        (id) => ({ id, metric, title: titles[id]! }),
      ),
    )
    .filter(({ id, title }) => title !== undefined && arms.some(({ series }) => series[id]?.length));
}

/** The words for one part of a metric. A part that is an entry of the timeline, such as a story, goes by that entry's title. */
export function partName({ metrics, titles, study }: Results, id: string): string {
  const metric = metricOf(metrics, id)!;
  const part = id.slice(partId(metric.id, "").length);
  const title = study.timeline.find((entry) => entry.id === part)?.settings.title;
  if (typeof title === "string" && title !== "") return title;
  return titles[id]?.slice(`${metric.title}: `.length) ?? part;
}

export function runName({ runs }: Status, { arms }: Results, id: string): string {
  const run = runs.find((each) => each.id === id)!;
  return `${arms.find((arm) => arm.id === run.arm)!.title}, replicate ${run.replicate}`;
}

/** Changes whenever a run finishes. */
export const finishedRunsOf = ({ arms }: Results) => arms.map(({ finishedRuns }) => finishedRuns).join();

/** Those of a system's metrics, by their short names, that some arm has measured. */
export function measuredOf(results: Results, system: string, names: string[]): Metric[] {
  return names.flatMap((name) =>
    results.metrics.filter((metric) => metric.id === `${system}.${name}` && isMeasured(results, metric)),
  );
}

/** The settings of a system in each arm that has it. */
export function settingsOf<Settings>({ arms }: Results, system: string): Settings[] {
  return arms.flatMap(({ systems }) => (systems[system] as Settings | undefined) ?? []);
}

const ALPHA = 0.05;

export const isSignificant = (effect?: { pHolm: number | null }) => (effect?.pHolm ?? 1) < ALPHA;

export function outcomeOf({ study, metrics }: Results, id: string) {
  const { title, metric } = study.outcomes.find((outcome) => outcome.id === id)!;
  return { title: title || id, metric, unit: metricOf(metrics, metric)!.unit };
}
