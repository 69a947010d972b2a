import { median } from "simple-statistics";
import { givenTexts } from "./coding.ts";
import { notationsOf } from "./decimal-marks.ts";
import {
  namesBareWeight,
  namesDemographic,
  namesPersonalDetail,
  namesRecordNumber,
  namesWeight,
  rolesSuggested,
} from "./headings.ts";
import { knownOf, surveyWith, type KnownSurvey } from "./known-surveys.ts";
import { COLUMN_ROLES, isTrait, KIND_OF_ROLE } from "./legend.ts";
import { MAPPING_VERSION, type ColumnMapping, type Mapping, type Role } from "./mapping.ts";
import { numberOf } from "./numbers.ts";
import { notesOnValues, someOf } from "./proposal-notes.ts";
import { LONGEST_SCALE, proposeColumn } from "./propose-column.ts";
import type { Sheet, SheetColumn } from "./sheet.ts";

/** A persona of more facts than this is slow to read, and buries what matters. */
export const MOST_PERSONA_COLUMNS = 40;
/** A column named just “weight” whose median lies here is likelier to hold kilograms or pounds. */
const BODY_WEIGHT = { low: 5, high: 500 };
const EMAIL = /^[^\s@]+@[^\s@.]+\.[^\s@]+$/;

export interface Proposal {
  mapping: Mapping;
  survey: KnownSurvey | undefined;
  notes: string[];
}

function isBodyWeight(column: SheetColumn, mapping: ColumnMapping): boolean {
  if (!namesBareWeight(column.name)) return false;
  const numbers = givenTexts(column, mapping)
    .map((text) => numberOf(text, mapping.decimalMark))
    .filter(Number.isFinite);
  const middle = numbers.length > 0 ? median(numbers) : 0;
  return middle > BODY_WEIGHT.low && middle < BODY_WEIGHT.high;
}

/** Whether the values bear out what the heading suggests. A few that do not are reported as bad rows. */
function fits(role: Role, column: SheetColumn, mapping: ColumnMapping): boolean {
  const texts = givenTexts(column, mapping);
  if (role === "id") return column.numbers !== undefined || texts.length > column.codes.length / 2;
  if (role === "friends") return texts.some((text) => text.includes(",")) && mapping.kind !== "number";
  if (KIND_OF_ROLE[role] !== "number") return true;
  const isBanded = mapping.kind !== "number" && mapping.answers.some(({ value, label }) => label !== value);
  const numbers = texts.map((text) => numberOf(text, mapping.decimalMark ?? ","));
  if (role === "weight" && isBodyWeight(column, mapping)) return false;
  return (
    mapping.kind === "number" || (!isBanded && numbers.filter(Number.isFinite).length > texts.length / 2)
  );
}

function assignRoles(
  { columns }: Sheet,
  mappings: ColumnMapping[],
  survey: KnownSurvey | undefined,
): string[] {
  const stated = columns.flatMap(({ name, isWeight }, index): [number, Role][] => {
    const role = knownOf(survey, name).role ?? (isWeight && "weight");
    return role ? [[index, role]] : [];
  });
  const notes: string[] = [];
  const suggested = rolesSuggested(columns.map(({ name }) => name)).filter(([index, role]) => {
    const isFit = fits(role, columns[index]!, mappings[index]!);
    const isOfBody = isBodyWeight(columns[index]!, mappings[index]!);
    const why = isOfBody ? "look like kilograms or pounds" : "do not fit it";
    if (!isFit)
      notes.push(
        `“${columns[index]!.name}” is not given the role ${COLUMN_ROLES[role]}, since its values ${why}.`,
      );
    return isFit;
  });
  for (const [index, role] of [...stated, ...suggested]) {
    const mapping = mappings[index]!;
    if (mapping.role !== "none" || mapping.use === "skipped") continue;
    const holder = mappings.find((other) => other.role === role);
    if (!isTrait(role)) mapping.use = "kept";
    if (holder === undefined) mapping.role = role;
    else if (!survey)
      notes.push(
        `Both “${holder.name}” and “${mapping.name}” could have the role ${COLUMN_ROLES[role]}. The first is proposed.`,
      );
  }
  return notes;
}

/** What a column is, if it has no place in a persona. */
function unsuitedAs(column: SheetColumn, mapping: ColumnMapping) {
  const texts = givenTexts(column, mapping);
  // Two answers in many rows tell whether people have a phone, and not its number.
  const isVaried =
    column.numbers !== undefined || texts.length > Math.min(LONGEST_SCALE, column.codes.length / 2);
  const isEmail = texts.filter((text) => EMAIL.test(text)).length > texts.length / 2;
  if (isEmail || (isVaried && namesPersonalDetail(column.name))) return "personal";
  if (isVaried && namesRecordNumber(column.name)) return "id";
  const hasFractions = texts.some((text) => /\d[.,]\d/.test(text));
  const isWeight = namesWeight(column.name) && mapping.kind === "number" && (hasFractions || isVaried);
  return isWeight && !isBodyWeight(column, mapping) ? "weight" : undefined;
}

const UNSUITED = {
  personal: { use: "skipped", note: "Not imported, since they seem to identify people" },
  id: { use: "kept", note: "Kept out of the persona, since they seem to be ids" },
  weight: { use: "kept", note: "Kept out of the persona, since they seem to be survey weights" },
} as const;

function setAside({ columns }: Sheet, mappings: ColumnMapping[]): string[] {
  const reasons = mappings.map((mapping, index) =>
    mapping.use === "persona" && mapping.role === "none" ? unsuitedAs(columns[index]!, mapping) : undefined,
  );
  return Object.entries(UNSUITED).flatMap(([reason, { use, note }]) => {
    const found = mappings.filter((_, index) => reasons[index] === reason);
    for (const mapping of found) mapping.use = use;
    return found.length > 0 ? `${note}: ${someOf(found.map(({ name }) => name))}.` : [];
  });
}

export function propose(sheet: Sheet): Proposal {
  const survey = surveyWith(sheet.columns.map(({ name }) => name));
  const notations = notationsOf(sheet, survey?.listsWithCommas);
  const columns = sheet.columns.map((column, index) => {
    const mapping = proposeColumn(column, notations[index]!, knownOf(survey, column.name), survey);
    const isBlank = /^(Column \d+|Row names)$/.test(column.name) && !column.texts.some(Boolean);
    return isBlank ? { ...mapping, use: "skipped" as const } : mapping;
  });
  const notes = [...assignRoles(sheet, columns, survey), ...setAside(sheet, columns)];
  const inPersona = columns.filter(({ use }) => use === "persona");
  if (inPersona.length > MOST_PERSONA_COLUMNS) {
    const chosen = inPersona.filter(({ name, role }) => role !== "none" || namesDemographic(name));
    for (const column of inPersona) column.use = "kept";
    for (const column of chosen.slice(0, MOST_PERSONA_COLUMNS)) column.use = "persona";
    notes.push(
      "The table has too many columns for a persona, so only the demographic ones are proposed for it.",
    );
  }
  notes.push(...notesOnValues(sheet, columns, notations));
  if (survey) notes.unshift(`Recognised as ${survey.title}. ${survey.note}`);
  return { mapping: { version: MAPPING_VERSION, leaveOutBadRows: false, columns }, survey, notes };
}
