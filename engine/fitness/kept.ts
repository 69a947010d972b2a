import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { ModelRecords } from "../store/model-records.ts";
import type { Workspace } from "../store/workspace.ts";
import { modelOf, resolveArm } from "../study/design/arms.ts";
import type { Study } from "../study/design/schema.ts";
import { METHOD_NAMES } from "./methods.ts";
import { REPORT_VERSION, type FitnessReport } from "./report.ts";

/** Changes when the user puts another file in the place of one of their own. */
function stampOf(reference: string): string {
  const stats = isAbsolute(reference) ? statSync(reference, { throwIfNoEntry: false }) : undefined;
  return stats === undefined ? "" : `${stats.size} ${stats.mtimeMs}`;
}

/** Hashing takes long, so a result is found by the hash that a reference had when it was last loaded. */
export function noteLoaded(records: ModelRecords, reference: string, sha256: string): void {
  records.setLastLoaded(reference, { sha256, stamp: stampOf(reference) });
}

export function reportByHash(records: ModelRecords, sha256: string): FitnessReport | null {
  const report = records.fitnessOf(sha256);
  return report?.version === REPORT_VERSION ? (report as FitnessReport) : null;
}

export function keptReport(records: ModelRecords, reference: string): FitnessReport | null {
  const loaded = records.lastLoaded(reference);
  return loaded && loaded.stamp === stampOf(reference) ? reportByHash(records, loaded.sha256) : null;
}

/** A quick check never takes the place of a full one. */
export function keepReport(records: ModelRecords, report: FitnessReport): void {
  const { sha256 } = report.model;
  if (report.size === "full" || reportByHash(records, sha256)?.size !== "full")
    records.setFitness(sha256, report);
}

/** What the checks of its models have to say of a study, whose arms must be valid. */
export function fitnessWarnings({ models }: Workspace, study: Study): string[] {
  const warnings = study.arms.flatMap(({ id }) => {
    const resolved = resolveArm(study, id);
    const reference = modelOf(resolved);
    const report = reference === null ? null : keptReport(models, reference);
    if (report === null) return [];
    const { model, size, verdict, reasons, reading } = report;
    const unfit = `A ${size} check found ${model.name} unfit, so draw no conclusions from its answers. ${reasons[0]}`;
    const used = resolved.mind.reading;
    return [
      ...(verdict === "unfit" ? [unfit] : []),
      ...(reading === null || reading === used
        ? []
        : [
            `The study reads choices by ${METHOD_NAMES[used]}, but the check of ${model.name} recommends ${METHOD_NAMES[reading]}.`,
          ]),
    ];
  });
  return [...new Set(warnings)];
}
