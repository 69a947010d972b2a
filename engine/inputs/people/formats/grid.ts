import { badFile, type InputFile } from "../../files.ts";
import { headerRowOf, ROWS_SEARCHED } from "../../table.ts";
import { NO_VALUE, numberOf } from "../numbers.ts";
import { placesOf, type Sheet, type SheetWriter } from "../sheet.ts";

export interface GridRow {
  line: number;
  cells: (string | number)[];
}

/** What R and pandas leave without a heading is called this. */
const ROW_NAMES = "Row names";

const isFilled = (cell: string | number) => typeof cell === "number" || cell.trim() !== "";
const textsOf = (row: GridRow | undefined) => row?.cells.map((cell) => String(cell).trim().normalize()) ?? [];

const isNumber = (text: string) => !Number.isNaN(numberOf(text, "."));
const hasImportIds = (row: GridRow | undefined) =>
  textsOf(row).some((cell) => /^\{["']ImportId["']/.test(cell));

/** Under its header Qualtrics writes the questions, and except in xlsx and older exports a row of import ids. */
function qualtricsRows(header: string[], [second, third]: GridRow[]): number {
  if (hasImportIds(third)) return 2;
  const questions = textsOf(second);
  const isAsked = (name: RegExp, question: RegExp) =>
    question.test(questions[header.findIndex((heading) => name.test(heading))] ?? "");
  return Number(
    hasImportIds(second) ||
      isAsked(/^(Response ?Id|V1)$/i, /^Response ?ID$/i) ||
      isAsked(/^Start ?Date$/i, /^Start ?Date$/i),
  );
}

/** Whether the row that was taken for the header is a person's. A word above a column of numbers shows that it is not. */
function isPerson(header: string[], below: GridRow[]): "yes" | "no" | "perhaps" {
  const rows = below
    .map(textsOf)
    .filter((cells) => header.some((heading, index) => heading !== cells[index]));
  const aboveNumbers = header.filter((heading, index) => {
    const cells = rows.map((row) => row[index] ?? "").filter(Boolean);
    return heading !== "" && cells.filter(isNumber).length > cells.length / 2;
  });
  if (aboveNumbers.some((heading) => !isNumber(heading) && !NO_VALUE.test(heading))) return "no";
  const numbers = aboveNumbers.filter(isNumber);
  const areYears = numbers.every((heading) => /^(19|20)\d\d$/.test(heading));
  const areCounted =
    numbers.length > 1 && numbers.every((heading, place) => Number(heading) === Number(numbers[0]) + place);
  if (numbers.length > 0) return areYears || areCounted ? "perhaps" : "yes";
  const recurs = header.some(
    (heading, index) => heading !== "" && rows.some((row) => row[index] === heading),
  );
  return recurs ? "perhaps" : "no";
}

/** Finds the header among rows of cells, and takes the people below it. */
export function readGrid(file: InputFile, writer: SheetWriter, unit: Sheet["unit"], all: Iterable<GridRow>) {
  using rows = Iterator.from(all).filter(({ cells }) => cells.some(isFilled));
  const first: GridRow[] = [];
  for (let next = rows.next(); !next.done; next = rows.next())
    if (first.push(next.value) === ROWS_SEARCHED) break;
  const headerAt = headerRowOf(first.map(textsOf));
  if (headerAt < 0) throw badFile(file, "has no header row.");
  if (headerAt > 0) writer.notes.push(`Rows above the header, which are passed over: ${headerAt}.`);

  const headings = textsOf(first[headerAt]);
  const named = headings.slice(0, headings.findLastIndex(isFilled) + 1);
  const below = first.slice(headerAt + 1);
  const extra = qualtricsRows(named, below);
  const questions = extra > 0 && !hasImportIds(below[0]) ? textsOf(below[0]) : [];
  const verdict = extra > 0 ? "no" : isPerson(named, below);
  const hasHeader = verdict !== "yes";
  const place = `${unit} ${first[headerAt]!.line}`;
  if (!hasHeader)
    writer.notes.push(
      `The table seems to have no header, so ${place} is read as a person and the columns are numbered. Give them titles. If it is the header, make its headings words.`,
    );
  if (verdict === "perhaps")
    writer.notes.push(
      `The header, in ${place}, looks like the rows below it. If it is a person, add a header above it.`,
    );
  const header = hasHeader ? named : headings.map((_, index) => `Column ${index + 1}`);
  const columns = header.map((name, index) =>
    writer.addColumn({ name: name || (index === 0 ? ROW_NAMES : ""), question: questions[index] }),
  );

  const short: number[] = [];
  const add = ({ line, cells }: GridRow) => {
    if (cells.slice(header.length).some(isFilled))
      return writer.addUnread(line, "has more cells than the header");
    if (cells.length === 1 && header.length > 2)
      return writer.addUnread(line, "has only one cell, like a note");
    if (header.every((heading, index) => heading === cells[index]))
      return writer.addUnread(line, "repeats the header");
    if (cells.length < header.length) short.push(line);
    const row = writer.addRow(line);
    for (let index = 0; index < columns.length; index++) columns[index]!.set(row, cells[index] ?? "");
  };
  first.slice(headerAt + Number(hasHeader) + extra).forEach(add);
  rows.forEach(add);
  if (short.length > 0)
    writer.notes.push(`Rows that end early, whose last cells count as empty: ${placesOf(unit, short)}.`);
  return writer.finish();
}
