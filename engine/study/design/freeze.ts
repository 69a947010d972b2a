import { hash } from "node:crypto";
import { z } from "zod";
import type { Issue } from "../../errors.ts";
import { fieldsIn } from "./declarations.ts";
import { differencesOf } from "./differences.ts";
import { NAMES_A_MODEL } from "./portable.ts";
import { studySchema, type Study } from "./schema.ts";

/** Of these only a quota can change a result, and one that does is a deviation. The description stays in, since it may state the hypothesis. */
const NO_PART_OF_THE_DESIGN = [
  "title",
  "guide",
  "budget",
  "quota",
  "pauseAtHour",
  "references",
  "smoke",
  "frozen",
];
const frozenSchema = studySchema.extend({ modelHashes: z.array(z.string()) });
const LONGEST_VALUE = 300;

/** JSON with sorted keys. A model is named without its folder, which differs between computers. */
function designOf(study: Study & { modelHashes?: string[] }): string {
  const design = Object.entries(study).filter(([key]) => !NO_PART_OF_THE_DESIGN.includes(key));
  return JSON.stringify(Object.fromEntries(design), (key, value: unknown) => {
    if (typeof value === "string" && NAMES_A_MODEL.test(key)) return value.split(/[\\/]/).at(-1);
    // An arm's overrides apply in their order.
    if (typeof value !== "object" || value === null || Array.isArray(value) || key === "overrides")
      return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

export function freeze(study: Study, at: Date, modelHashes: string[] = []): NonNullable<Study["frozen"]> {
  const design = designOf({ ...study, modelHashes });
  return { at: at.toISOString(), sha256: hash("sha256", design), design };
}

/** Settings that are newer than the frozen design take their defaults, and so are no deviations. */
function thawed({ sha256, design }: NonNullable<Study["frozen"]>) {
  if (hash("sha256", design) !== sha256) return undefined;
  try {
    return frozenSchema.parse(JSON.parse(design));
  } catch {
    return undefined;
  }
}

export function freezeIssues({ frozen }: Study): Issue[] {
  if (frozen === undefined || thawed(frozen)) return [];
  return [{ path: "frozen", message: "is not the design that its hash stands for" }];
}

function inWords(value: unknown): string {
  if (value === null) return "(none)";
  const text = typeof value === "string" ? value || "(empty)" : JSON.stringify(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

/** How the study now differs from its frozen design. `used` are the hashes of its models, as far as they are known. */
export function deviationsOf(study: Study, used: string[] = []) {
  const frozen = study.frozen && thawed(study.frozen);
  if (frozen === undefined) return [];
  const { modelHashes, ...design } = frozen;
  const isOtherFile = modelHashes.length > 0 && used.some((each) => !modelHashes.includes(each));
  const ofFiles = {
    path: "mind.model",
    title: "The model's file, by its hash",
    was: modelHashes.join(", "),
    now: [...new Set(used)].join(", "),
  };
  const titles = new Map([...fieldsIn(design), ...fieldsIn(study)].map(({ path, title }) => [path, title]));
  const [was, now] = [design, study].map((side) => JSON.parse(designOf(side)) as unknown);
  const ofSettings = differencesOf(was, now).map((difference) => ({
    path: difference.path,
    title: titles.get(difference.path) ?? null,
    was: inWords(difference.was),
    now: inWords(difference.now),
  }));
  const { share = 1 } = study.quota ?? {};
  const ofQuota = {
    path: "quota.share",
    title: "Training and audit answers that the budget paid for",
    was: "100%",
    now: `${Math.floor(100 * share)}%`,
  };
  return [...ofSettings, ...(isOtherFile ? [ofFiles] : []), ...(share < 1 ? [ofQuota] : [])];
}
