import { hash } from "node:crypto";
import type { Issue } from "../errors.ts";
import { fieldsIn } from "./declarations.ts";
import { differencesOf } from "./differences.ts";
import { studySchema, type Study } from "./schema.ts";

/** None of these can change a result. The description stays in, since it may state the hypothesis. */
const NO_PART_OF_THE_DESIGN = ["title", "guide", "budget", "pauseAtHour", "references", "smoke", "frozen"];
const NAMES_A_FILE = /(^|\.)(model|embedder)$/;
const LONGEST_VALUE = 300;

/** JSON with sorted keys. A model is named without its folder, which differs between computers. */
function designOf(study: Study): string {
  const design = Object.entries(study).filter(([key]) => !NO_PART_OF_THE_DESIGN.includes(key));
  return JSON.stringify(Object.fromEntries(design), (key, value: unknown) => {
    if (typeof value === "string" && NAMES_A_FILE.test(key)) return value.split(/[\\/]/).at(-1);
    // An arm's overrides apply in their order.
    if (typeof value !== "object" || value === null || Array.isArray(value) || key === "overrides")
      return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

export function freeze(study: Study, at: Date): NonNullable<Study["frozen"]> {
  const design = designOf(study);
  return { at: at.toISOString(), sha256: hash("sha256", design), design };
}

/** Settings that are newer than the frozen design take their defaults, and so are no deviations. */
function thawed({ sha256, design }: NonNullable<Study["frozen"]>): Study | undefined {
  if (hash("sha256", design) !== sha256) return undefined;
  try {
    return studySchema.parse(JSON.parse(design));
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

/** How the study now differs from its frozen design. */
export function deviationsOf(study: Study) {
  const design = study.frozen && thawed(study.frozen);
  if (design === undefined) return [];
  const titles = new Map([...fieldsIn(design), ...fieldsIn(study)].map(({ path, title }) => [path, title]));
  const [was, now] = [design, study].map((side) => JSON.parse(designOf(side)) as unknown);
  return differencesOf(was, now).map((difference) => ({
    path: difference.path,
    title: titles.get(difference.path) ?? null,
    was: inWords(difference.was),
    now: inWords(difference.now),
  }));
}
