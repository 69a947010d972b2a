import type { InReport } from "../kernel/system.ts";
import { activeSystems } from "../study/design/declarations.ts";
import type { Study } from "../study/design/schema.ts";

/** What the study's systems say of themselves, with paths from the top of the study. */
export function inReportOf(study: Study): InReport {
  const whole: InReport = {};
  for (const { system, parameters } of activeSystems(study)) {
    const { exposure, ...sentences } = system.inReport?.(parameters) ?? {};
    Object.assign(whole, sentences);
    if (exposure)
      whole.exposure = { ...exposure, paths: exposure.paths.map((path) => `systems.${system.id}.${path}`) };
  }
  return whole;
}
