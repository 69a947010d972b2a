import { armColour } from "../analysis/colours.ts";
import { nothingToExport, opened } from "../analysis/export/export.ts";
import type { ModelNamer } from "../analysis/effects.ts";
import { Results } from "../analysis/results.ts";
import type { Facilities } from "../fieldwork/facilities.ts";
import { metricOf } from "../kernel/metric.ts";
import type { RunHeader } from "../store/run-file.ts";
import type { StoredRun } from "../store/workspace.ts";
import { resolveArm, versusOf } from "../study/design/arms.ts";
import { withoutPaths } from "../study/design/portable.ts";
import type { RunResult } from "../study/run/execute-run.ts";
import type { Sentence } from "./blocks.ts";
import { joined } from "./numbers.ts";

export type ReportFacilities = Facilities & { modelName: ModelNamer };

interface FinishedRun extends StoredRun {
  result: RunResult;
  header: Omit<RunHeader, "study">;
}

/** Runs have like descriptions of their population, which may be large, so they share one. */
function finishedRuns(facilities: ReportFacilities, runs: StoredRun[]): FinishedRun[] {
  const populations = new Map<string, RunHeader["population"]>();
  const finished = runs.filter(({ result }) => result !== null);
  return Array.from(
    opened(facilities.workspace, finished),
    ({ file: _file, header: { study: _study, ...header }, ...run }) => {
      const population = populations.get(run.arm) ?? header.population;
      populations.set(run.arm, population);
      return { ...run, result: run.result!, header: { ...header, population } };
    },
  );
}

/** All that a report's sections are written from. Nothing in it names a local path, or comes from this computer. */
export function recordOf(facilities: ReportFacilities, id: string, withoutMicrodata: boolean) {
  const { document, createdAt, spent } = facilities.workspace.study(id);
  const study = withoutPaths(document);
  const runs = facilities.workspace.runs(id);
  const finished = finishedRuns(facilities, runs);
  if (finished.length === 0) throw nothingToExport(facilities.workspace, id);
  const nameOf = (model: string) => facilities.modelName(withoutPaths({ model }).model);
  const results = { ...new Results(facilities.workspace, nameOf).of(id), study };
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
    facilities,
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

/**
 * What the arms say, each sentence once. Where they differ, the sentences are grouped by the arms that they hold for.
 * An arm's empty sentences are left out.
 */
export function byArm({ arms }: StudyRecord, say: (arm: ReportedArm) => Sentence | Sentence[]): string {
  const said = arms.flatMap((arm) =>
    [say(arm)].flat().flatMap((sentence, place) => (sentence ? [{ arm, sentence, place }] : [])),
  );
  const sentences = Array.from(
    Map.groupBy(said, ({ sentence }) => sentence),
    ([sentence, sayings]) => ({
      sentence,
      place: sayings[0]!.place,
      holders: [...new Set(sayings.map(({ arm }) => arm))],
    }),
  ).sort((a, b) => a.place - b.place);
  const groups = Map.groupBy(sentences, ({ holders }) => holders.map(({ id }) => id).join());
  return Array.from(groups.values(), (group, index) => {
    const { holders } = group[0]!;
    const text = group.map(({ sentence }) => sentence).join(" ");
    if (holders.length < arms.length)
      return `In ${joined(holders.map(({ title }) => `“${title}”`))}: ${text}`;
    return index === 0 ? text : `In every arm: ${text}`;
  }).join(" ");
}
