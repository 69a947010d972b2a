import { codedColumn, missingTest } from "./coding.ts";
import { namesDemographic, rolesSuggested } from "./headings.ts";
import { surveyWith, type KnownSurvey } from "./known-surveys.ts";
import { COLUMN_ROLES, isTrait, KIND_OF_ROLE } from "./legend.ts";
import { MAPPING_VERSION, type ColumnMapping, type Mapping, type Role } from "./mapping.ts";
import { isAmbiguous, numberOf } from "./numbers.ts";
import { proposeColumn } from "./propose-column.ts";
import type { Sheet, SheetColumn } from "./sheet.ts";

/** A persona of more facts than this is slow to read, and buries what matters. */
export const MOST_PERSONA_COLUMNS = 40;
/** A column named just “weight” whose values lie here is likelier to hold kilograms or pounds. */
const BODY_WEIGHT = { low: 20, high: 500 };
const MOSTLY = 0.5;
const MOST_NAMED = 5;
const MOST_DOUBTS = 50;
const TOP_OF_A_SCALE = 20;

export interface Proposal {
  mapping: Mapping;
  survey: KnownSurvey | undefined;
  notes: string[];
}

const someOf = (names: string[]) =>
  names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? " and more" : "");

function knownOf(survey: KnownSurvey | undefined, name: string) {
  const key = name.toLowerCase();
  return (survey && Object.hasOwn(survey.columns, key) ? survey.columns[key] : survey?.others) ?? {};
}

function givenTexts(column: SheetColumn, mapping: ColumnMapping): string[] {
  const isMissing = missingTest(mapping);
  return column.texts.filter((text) => !isMissing(text));
}

/** Whether the values bear out what the heading suggests. A few that do not are reported as bad rows. */
function fits(role: Role, column: SheetColumn, mapping: ColumnMapping): boolean {
  const texts = givenTexts(column, mapping);
  if (role === "id") return column.numbers !== undefined || texts.length > column.codes.length / 2;
  if (role === "friends") return texts.some((text) => text.includes(",")) && mapping.kind !== "number";
  if (KIND_OF_ROLE[role] !== "number") return true;
  const isBanded = mapping.kind !== "number" && mapping.answers.some(({ value, label }) => label !== value);
  const numbers = texts.map((text) => numberOf(text, mapping.decimalMark ?? ","));
  if (role === "weight" && numbers.every((value) => value > BODY_WEIGHT.low && value < BODY_WEIGHT.high))
    return false;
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
    if (!isFit)
      notes.push(
        `“${columns[index]!.name}” is not given the role ${COLUMN_ROLES[role]}, since its values do not fit it.`,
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

/** Why a column that is mostly numbers is not proposed as such. */
function doubtAbout(column: SheetColumn, mapping: ColumnMapping, { lines, unit }: Sheet): string[] {
  if (mapping.kind === "number" || mapping.role !== "none" || mapping.use === "skipped") return [];
  const texts = givenTexts(column, mapping);
  const odd = texts.filter((text) => Number.isNaN(numberOf(text, mapping.decimalMark)));
  const [first] = odd;
  if (first === undefined || odd.filter((text) => !isAmbiguous(text)).length > (1 - MOSTLY) * texts.length)
    return [];
  const place = `${unit} ${lines[column.codes.indexOf(column.texts.indexOf(first))]}`;
  return [
    isAmbiguous(first)
      ? `“${column.name}” is proposed as text, since the comma in “${first}” (${place}) may mark decimals or thousands. To read it as numbers, set its kind and decimal mark.`
      : `“${column.name}” is proposed as text, since “${first}” (${place}) is no number. To read it as numbers, set its kind and make that a missing code.`,
  ];
}

/** Codes such as −9 and 999 in a column of numbers are often missing values that nobody declared. */
function undeclaredCodes(column: SheetColumn, mapping: ColumnMapping): boolean {
  if (mapping.kind !== "number" || mapping.role !== "none" || column.numbers) return false;
  const values = codedColumn(column, mapping).meanings.filter((value) => typeof value === "number");
  const isSuspect = (value: number) => /^(-9+|9{2,})$/.test(String(value));
  const others = values.filter((value) => !isSuspect(value));
  return others.length < values.length && others.every((value) => value >= 0 && value <= TOP_OF_A_SCALE);
}

function missingInWords(columns: ColumnMapping[]): string[] {
  const labels = columns.flatMap(({ answers, missing }) =>
    missing.map((code) => answers.find(({ value }) => value === code)?.label ?? code),
  );
  return labels.length > 0 ? [`Proposed as missing values: ${someOf([...new Set(labels)])}.`] : [];
}

export function propose(sheet: Sheet): Proposal {
  const survey = surveyWith(sheet.columns.map(({ name }) => name));
  const marks = new Set(sheet.columns.flatMap(({ mark }) => mark ?? []));
  const fileMark = marks.size === 1 ? [...marks][0] : undefined;
  const columns = sheet.columns.map((column) => {
    const mapping = proposeColumn(column, fileMark, knownOf(survey, column.name), survey);
    const isBlank = /^(Column \d+|Row names)$/.test(column.name) && !column.texts.some(Boolean);
    return isBlank ? { ...mapping, use: "skipped" as const } : mapping;
  });
  const notes = assignRoles(sheet, columns, survey);
  const inPersona = columns.filter(({ use }) => use === "persona");
  if (inPersona.length > MOST_PERSONA_COLUMNS) {
    const chosen = inPersona.filter(({ name, role }) => role !== "none" || namesDemographic(name));
    for (const column of inPersona) column.use = "kept";
    for (const column of chosen.slice(0, MOST_PERSONA_COLUMNS)) column.use = "persona";
    notes.push(
      "The table has too many columns for a persona, so only the demographic ones are proposed for it.",
    );
  }
  notes.push(
    ...sheet.columns
      .flatMap((column, index) => doubtAbout(column, columns[index]!, sheet))
      .slice(0, MOST_DOUBTS),
  );
  const suspect = columns.filter((mapping, index) => undeclaredCodes(sheet.columns[index]!, mapping));
  if (suspect.length > 0) {
    const names = someOf(suspect.map(({ name }) => name));
    notes.push(
      `Values such as 99 or -9 may be missing codes in ${names}. They count as numbers unless you mark them.`,
    );
  }
  notes.push(...missingInWords(columns));
  if (survey) notes.unshift(`Recognised as ${survey.title}. ${survey.note}`);
  return { mapping: { version: MAPPING_VERSION, leaveOutBadRows: false, columns }, survey, notes };
}
