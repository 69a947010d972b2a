import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { InputError, messageOf, type Issue } from "../../errors.ts";
import { SHIPPED_ONLY, type Catalogue } from "../../inputs/catalogue.ts";
import { isDeeperThan, STOP_EARLY } from "../../inputs/json.ts";
import { matchingIssues, matchingOddities } from "./answer-matching.ts";
import { resolveArm, rulesCannotTellApart, versusOf } from "./arms.ts";
import { inconsistencies, oddities, repeatedIds } from "./consistency.ts";
import { SHARED_BY_ARMS } from "./declarations.ts";
import { freezeIssues } from "./freeze.ts";
import { DEEPEST_NESTING, renamed, valueAt, withValues } from "./paths.ts";
import { STUDY_VERSION, studySchema, type Study } from "./schema.ts";

const ISSUES_IN_A_MESSAGE = 8;
/** A longer study could have millions of faults, so only its first are looked for. */
const LONGEST_CHECKED_IN_FULL = 200_000;
const QUOTED_VALUE_LENGTH = 40;

export interface Checked {
  /** With defaults filled in, unless the document does not fit the schema. */
  study: Study | null;
  issues: Issue[];
  warnings: string[];
}

/** Within what arms can change, entries are named by id where they have a sound one, as arms name them. */
function pathOf(segments: PropertyKey[], document: unknown): string {
  const path = segments.map(String).join(".");
  return SHARED_BY_ARMS.includes(String(segments[0])) || segments.at(-1) === "id"
    ? path
    : renamed(document, path, "id");
}

function toIssues(issue: z.core.$ZodIssue, document: unknown): Issue[] {
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => ({
      path: pathOf([...issue.path, key], document),
      message: "is not a known setting",
    }));
  }
  const path = pathOf(issue.path, document);
  const value = valueAt(document, path);
  const quoted = typeof value === "object" || value === "" ? undefined : JSON.stringify(value);
  const found = quoted !== undefined && quoted.length <= QUOTED_VALUE_LENGTH ? `, not ${quoted}` : "";
  return [{ path, message: issue.message + found }];
}

function issuesOf(document: unknown, catalogue: Catalogue): { study: Study | null; issues: Issue[] } {
  if (isDeeperThan(document, DEEPEST_NESTING))
    return {
      study: null,
      issues: [{ path: "", message: `is nested more than ${DEEPEST_NESTING} levels deep` }],
    };
  const isLong = JSON.stringify(document ?? null).length > LONGEST_CHECKED_IN_FULL;
  const parsed = studySchema.safeParse(document, isLong ? STOP_EARLY : undefined);
  if (!parsed.success)
    return { study: null, issues: parsed.error.issues.flatMap((issue) => toIssues(issue, document)) };
  const issues = [...inconsistencies(parsed.data, catalogue)];
  return { study: parsed.data, issues: issues.length > 0 ? issues : matchingIssues(parsed.data, catalogue) };
}

function armIssues(study: Study, index: number, catalogue: Catalogue): Issue[] {
  const { overrides } = study.arms[index]!;
  const within = (path: string) => `arms.${index}.overrides.${path}`;
  const shared = Object.keys(overrides).filter((path) => SHARED_BY_ARMS.includes(path.split(".")[0]!));
  if (shared.length > 0)
    return shared.map((path) => ({ path: within(path), message: "must be the same in every arm" }));
  try {
    return issuesOf(withValues(study, overrides), catalogue).issues.map(({ path, message }) => ({
      path: within(path),
      message,
    }));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [{ path: `arms.${index}.overrides`, message: `is wrong: ${messageOf(error)}` }];
  }
}

function designIssues(study: Study, catalogue: Catalogue): Issue[] {
  const issues = [...repeatedIds(study, "arms"), ...repeatedIds(study, "outcomes"), ...freezeIssues(study)];
  if (!study.arms.some(({ id }) => id === versusOf(study))) {
    issues.push({ path: "versus", message: "must be the id of an arm" });
  }
  return [...issues, ...study.arms.flatMap((_, index) => armIssues(study, index, catalogue))];
}

function warningsAbout(study: Study, catalogue: Catalogue): string[] {
  const versus = resolveArm(study, versusOf(study));
  const resolved = study.arms.map(({ id }) => resolveArm(study, id));
  const warnings = study.arms.flatMap(({ id }, index) => {
    const arm = resolved[index]!;
    const twin = study.arms.find((_, other) => other < index && isDeepStrictEqual(resolved[other], arm));
    if (twin !== undefined) return [`Arms “${twin.id}” and “${id}” have the same settings.`];
    const wordingOnly =
      `Arms “${id}” and “${versusOf(study)}” differ only in what a model would read. ` +
      "Rules cannot read, so no effect will be reported.";
    return [
      ...oddities(arm, catalogue),
      ...matchingOddities(arm, catalogue),
      ...(rulesCannotTellApart(arm, versus) ? [wordingOnly] : []),
    ];
  });
  if (study.replicates === 1 && study.arms.length > 1) warnings.push("One replicate gives no intervals.");
  return [...new Set(warnings)];
}

export function checkStudy(document: unknown, catalogue = SHIPPED_ONLY): Checked {
  const version = valueAt(document, "version");
  if (typeof version === "number" && version > STUDY_VERSION) {
    const message = `is ${version}, so the study was made by a newer Populace. Update to open it`;
    return { study: null, issues: [{ path: "version", message }], warnings: [] };
  }
  const { study, issues } = issuesOf(document, catalogue);
  if (study === null || issues.length > 0) return { study, issues, warnings: [] };
  const ofDesign = designIssues(study, catalogue);
  return { study, issues: ofDesign, warnings: ofDesign.length > 0 ? [] : warningsAbout(study, catalogue) };
}

export function invalidStudy(issues: Issue[]): InputError {
  const lines = issues
    .slice(0, ISSUES_IN_A_MESSAGE)
    .map(({ path, message }) => `${path || "The study"} ${message}`);
  if (issues.length > lines.length) lines.push(`and ${issues.length - lines.length} more`);
  return new InputError("invalid-study", `The study is not valid: ${lines.join("; ").replace(/\.$/, "")}.`);
}

export function parseStudy(document: unknown, catalogue = SHIPPED_ONLY): Study {
  const { study, issues } = checkStudy(document, catalogue);
  if (study === null || issues.length > 0) throw invalidStudy(issues);
  return study;
}
