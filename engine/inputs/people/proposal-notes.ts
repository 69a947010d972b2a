import { UNLISTED } from "./cells.ts";
import { codedColumn, givenTexts, missingTest, splitCoded } from "./coding.ts";
import type { Notation } from "./decimal-marks.ts";
import { KIND_OF_ROLE } from "./legend.ts";
import type { ColumnMapping } from "./mapping.ts";
import { isAmbiguous, numberOf } from "./numbers.ts";
import { countriesLikeMissing } from "./propose-column.ts";
import { placeOfText, type Sheet, type SheetColumn } from "./sheet.ts";
import { specialCodesAmong } from "./special-codes.ts";

const MOSTLY = 0.5;
const MOST_NAMED = 5;
/** Of each kind. */
const MOST_NOTES = 50;
/** Codes are looked for in this many rows of a column with very many different numbers. */
const ROWS_SEARCHED = 5000;

interface Proposed {
  sheet: Sheet;
  column: SheetColumn;
  mapping: ColumnMapping;
  notation: Notation;
}

export const someOf = (names: string[]) =>
  names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? " and more" : "");

const quoted = (text: string) => `“${text}”`;
const located = ({ sheet, column }: Proposed, text: string) =>
  `“${text}” (${placeOfText(sheet, column, text)})`;

function otherReading(proposed: Proposed): string | undefined {
  const { mapping, notation } = proposed;
  if (notation.doubt === undefined) return undefined;
  const [name, value] = [quoted(mapping.name), located(proposed, notation.doubt.text)];
  const isNumber = (KIND_OF_ROLE[mapping.role] ?? mapping.kind) === "number";
  if (notation.doubt.about === "list")
    return isNumber
      ? `In ${name}, the comma in ${value} is read as a decimal mark. If it lists several answers, set the kind to Unordered answers.`
      : `${name} is proposed as text, since ${value} may list several answers. If it is a decimal, set the kind to Numbers.`;
  if (isNumber)
    return `In ${name}, the point in ${value} is read as a decimal mark. If it marks thousands, set the decimal mark to a comma.`;
  return notation.isText
    ? `${name} is proposed as text, since the point in ${value} may mark decimals or thousands. To read it as numbers, set its kind and decimal mark.`
    : undefined;
}

/** Why a column that is mostly numbers is not proposed as such. */
function whyText(proposed: Proposed): string | undefined {
  const { column, mapping } = proposed;
  if (mapping.kind === "number" || mapping.role !== "none" || proposed.notation.isText) return undefined;
  const texts = givenTexts(column, mapping);
  const odd = texts.filter((text) => Number.isNaN(numberOf(text, mapping.decimalMark)));
  const [first] = odd;
  if (first === undefined || odd.filter((text) => !isAmbiguous(text)).length > (1 - MOSTLY) * texts.length)
    return undefined;
  const start = `${quoted(mapping.name)} is proposed as text, since`;
  if (isAmbiguous(first))
    return `${start} the comma in ${located(proposed, first)} may mark decimals or thousands. To read it as numbers, set its kind and decimal mark.`;
  const amount = odd.find((text) => /\p{N}/u.test(text));
  return amount === undefined
    ? `${start} ${located(proposed, first)} is no number. If that stands for no value, make it a missing code and set the kind to Numbers.`
    : `${start} ${located(proposed, amount)} is no plain number. To read it as numbers, write such values in the file as digits, with any minus sign in front.`;
}

function valuesOf({ column, mapping }: Proposed): number[] {
  if (mapping.kind === "ordered")
    return givenTexts(column, mapping).map((text) => Number(splitCoded(text).code));
  const coded = codedColumn(column, mapping);
  const rows = [...column.codes.subarray(0, column.numbers ? ROWS_SEARCHED : 0).keys()];
  const unlisted = rows.filter((row) => column.codes[row] === UNLISTED).map((row) => coded.at(row));
  return [...coded.meanings, ...unlisted].filter((value) => typeof value === "number");
}

function undeclaredCodes(proposed: Proposed): string | undefined {
  const { name, kind, role } = proposed.mapping;
  if (kind === "categories" || role !== "none") return undefined;
  const codes = specialCodesAmong(valuesOf(proposed)).map(String);
  if (codes.length === 0) return undefined;
  return `In ${quoted(name)}, these lie far from the other values and may be missing codes: ${someOf(codes)}. They count as answers unless you mark them.`;
}

/** A column of numbers shows no labels, so one that stands for no amount would go unseen. */
function labelledNumbers({ column, mapping }: Proposed): string | undefined {
  if ((KIND_OF_ROLE[mapping.role] ?? mapping.kind) !== "number") return undefined;
  const isMissing = missingTest(mapping);
  const labelled = [...(column.labels ?? [])]
    .filter(([code]) => !isMissing(code) && (column.numbers !== undefined || column.texts.includes(code)))
    .map(([code, label]) => `${code} (${quoted(label)})`);
  if (labelled.length === 0) return undefined;
  return `In ${quoted(mapping.name)}, these have labels but count as numbers: ${someOf(labelled)}. Make a missing code of any that is no amount.`;
}

function mergedSpellings({ mapping: { name, answers } }: Proposed): string | undefined {
  const groups = [...Map.groupBy(answers, ({ value }) => value.toLowerCase()).values()];
  const same = groups.find(({ length }) => length > 1)?.map(({ value }) => quoted(value));
  return (
    same &&
    `In ${quoted(name)}, answers that differ only in their capitals become one, as do ${someOf(same)}. To keep them apart, give them different labels.`
  );
}

function countries({ column, mapping }: Proposed): string | undefined {
  const codes = countriesLikeMissing(column.texts).map(quoted).join(" and ");
  return (
    codes &&
    `${quoted(mapping.name)} seems to hold countries' codes, so ${codes} will count as such. Make a missing code of any that is none.`
  );
}

function missingInWords(columns: Proposed[]): string[] {
  const found = columns.flatMap(({ column, mapping: { name, answers, missing } }) =>
    missing.map((code) => {
      const label = answers.find(({ value }) => value === code)?.label ?? column.labels?.get(code) ?? code;
      return { name, words: code.includes(label) ? quoted(code) : `${code} (${quoted(label)})` };
    }),
  );
  return [...Map.groupBy(found, ({ words }) => words)].map(
    ([words, places]) => `${words} is proposed as missing in ${someOf(places.map(({ name }) => name))}.`,
  );
}

const limited = (notes: string[]) =>
  notes.length > MOST_NOTES
    ? [
        ...notes.slice(0, MOST_NOTES - 1),
        `${notes[MOST_NOTES - 1]} ${notes.length - MOST_NOTES} more notes of this kind are left out.`,
      ]
    : notes;

/** Where the proposal for a column's values could be wrong, and how to change it. */
export function notesOnValues(sheet: Sheet, mappings: ColumnMapping[], notations: Notation[]): string[] {
  const imported = mappings
    .map((mapping, index): Proposed => ({
      sheet,
      mapping,
      column: sheet.columns[index]!,
      notation: notations[index]!,
    }))
    .filter(({ mapping }) => mapping.use !== "skipped");
  const read = imported.filter(({ mapping }) => KIND_OF_ROLE[mapping.role] !== "text");
  return [
    ...[otherReading, whyText, undeclaredCodes, labelledNumbers, mergedSpellings, countries].flatMap(
      (noteOn) => limited(read.flatMap((each) => noteOn(each) || [])),
    ),
    ...limited(missingInWords(imported)),
  ];
}
