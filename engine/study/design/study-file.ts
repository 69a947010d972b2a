import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { InputError, messageOf } from "../../errors.ts";
import { isDeeperThan } from "../../inputs/json.ts";
import { assetPath } from "../../installation.ts";
import { parseStudy } from "./check.ts";
import { DEEPEST_NESTING } from "./paths.ts";
import { studySchema, type Study } from "./schema.ts";

const LARGEST_STUDY_BYTES = 5_000_000;

export function refuseLargeFile(name: string, bytes: number): void {
  if (bytes <= LARGEST_STUDY_BYTES) return;
  throw new InputError(
    "broken-study-file",
    `${name} is larger than the ${LARGEST_STUDY_BYTES / 1e6} MB that a study file may be.`,
  );
}

/** The JSON in a study file, not yet checked against the schema. */
export function decodeStudyFile(name: string, bytes: Uint8Array): unknown {
  refuseLargeFile(name, bytes.length);
  let document: unknown;
  try {
    document = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    throw new InputError("broken-study-file", `${name} is not JSON saved as UTF-8: ${messageOf(error)}.`);
  }
  if (isDeeperThan(document, DEEPEST_NESTING)) {
    throw new InputError("broken-study-file", `${name} is nested more than ${DEEPEST_NESTING} levels deep.`);
  }
  return document;
}

export function templateIds(): string[] {
  return readdirSync(assetPath("templates"))
    .map((file) => basename(file, ".json"))
    .sort();
}

const templateDocument = (id: string) =>
  decodeStudyFile(id, readFileSync(assetPath("templates", `${id}.json`)));

/** The first screen waits for these, so they skip the checks of their arms, which take several times as long. */
export function listTemplates(): { id: string; study: Study }[] {
  return templateIds().map((id) => ({ id, study: studySchema.parse(templateDocument(id)) }));
}

export function readTemplate(id: string): Study {
  if (!templateIds().includes(id)) {
    throw new InputError(
      "no-such-template",
      `There is no template “${id}”. The templates are ${templateIds().join(", ")}.`,
    );
  }
  return parseStudy(templateDocument(id));
}
