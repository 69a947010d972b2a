import { armColour } from "../analysis/colours.ts";
import { nothingToExport, opened } from "../analysis/export.ts";
import type { ModelNamer } from "../analysis/effects.ts";
import { Results } from "../analysis/results.ts";
import type { Means } from "../fieldwork/means.ts";
import { metricOf } from "../kernel/metric.ts";
import type { RunHeader } from "../store/run-file.ts";
import type { StoredRun } from "../store/workspace.ts";
import { resolveArm, versusOf } from "../study/arms.ts";
import { withoutPaths } from "../study/portable.ts";
import type { RunResult } from "../study/run.ts";
import { joined } from "./numbers.ts";

export type ReportMeans = Means & { modelName: ModelNamer };

interface FinishedRun extends StoredRun {
  result: RunResult;
  header: Omit<RunHeader, "study">;
}

/** Runs have like descriptions of their population, which may be large, so they share one. */
function finishedRuns(means: ReportMeans, runs: StoredRun[]): FinishedRun[] {
  const populations = new Map<string, RunHeader["population"]>();
  const finished = runs.filter(({ result }) => result !== null);
  return Array.from(
    opened(means.workspace, finished),
    ({ file: _file, header: { study: _study, ...header }, ...run }) => {
      const population = populations.get(run.arm) ?? header.population;
      populations.set(run.arm, population);
      return { ...run, result: run.result!, header: { ...header, population } };
    },
  );
}

/** All that a report's sections are written from. Nothing in it names a local path, or comes from this computer. */
export function recordOf(means: ReportMeans, id: string, withoutMicrodata: boolean) {
  const { document, createdAt, spent } = means.workspace.study(id);
  const study = withoutPaths(document);
  const runs = means.workspace.runs(id);
  const finished = finishedRuns(means, runs);
  if (finished.length === 0) throw nothingToExport(means.workspace, id);
  const nameOf = (model: string) => means.modelName(withoutPaths({ model }).model);
  const results = { ...new Results(means.workspace, nameOf).of(id), study };
  const arms = results.arms.map((arm, index) => ({
    ...arm,
    colour: armColour(index),
    /** With the arm's overrides applied. */
    study: resolveArm(study, arm.id),
    runs: finished.filter((run) => run.arm === arm.id),
  }));
  const armOf = (wanted: string) => arms.find((arm) => arm.id === wanted)!;
  const outcomes = study.outcomes.map((outcome) => ({
    ...outcome,
    title: outcome.title || outcome.id,
    metricTitle: results.titles[outcome.metric] ?? outcome.metric,
    unit: metricOf(results.metrics, outcome.metric)?.unit ?? "",
  }));
  return {
    id,
    createdAt,
    spent,
    study,
    means,
    results,
    arms,
    armOf,
    /** The arm with which the others are compared. The report describes it, and then how the others differ. */
    base: armOf(versusOf(study)),
    outcomes,
    outcomeOf: (wanted: string) => outcomes.find((outcome) => outcome.id === wanted)!,
    runs,
    finished,
    /** A section must then show nothing that comes from single respondents, such as the labels of a text column. */
    withoutMicrodata: withoutMicrodata || finished.some(({ header }) => header.isWithheld),
  };
}

export type StudyRecord = ReturnType<typeof recordOf>;
export type ReportedArm = StudyRecord["arms"][number];

/** What the arms say, each thing once. Where they differ, each says which arms it holds for. */
export function byArm({ arms }: StudyRecord, say: (arm: ReportedArm) => string): string {
  const groups = [...Map.groupBy(arms, say)].filter(([said]) => said !== "");
  if (groups[0]?.[1].length === arms.length) return groups[0][0];
  return groups.map(([said, own]) => `In ${joined(own.map(({ title }) => `“${title}”`))}: ${said}`).join(" ");
}
