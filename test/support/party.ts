import type { Mind } from "../../engine/kernel/question.ts";
import { parseStudy } from "../../engine/study/design/check.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import { readTemplate } from "../../engine/study/design/study-file.ts";
import { live } from "./city-life.ts";
import { stageOf } from "./lab.ts";

const PARTY = readTemplate("party");

/** The first arm of the party, or of another template, with changes. */
export function stageWith(values: Record<string, unknown> = {}, template = PARTY) {
  const study = parseStudy(withValues(template, values));
  return stageOf(study, study.arms[0]!.id);
}

export const lifeWith = (values?: Record<string, unknown>, mind?: Mind) => live(stageWith(values), mind);

/** The party's timeline with more entries. */
export const also = (...entries: object[]) => ({ timeline: [...PARTY.timeline, ...entries] });
