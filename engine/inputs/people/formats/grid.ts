import { badFile, type InputFile } from "../../files.ts";
import { headerRowOf, ROWS_SEARCHED } from "../../table.ts";
import { placesOf, type Sheet, type SheetWriter } from "../sheet.ts";

export interface GridRow {
  line: number;
  cells: (string | number)[];
}

/** What R and pandas leave without a heading is called this. */
const ROW_NAMES = "Row names";

const isFilled = (cell: string | number) => typeof cell === "number" || cell.trim() !== "";
const textsOf = (row: GridRow | undefined) => row?.cells.map((cell) => String(cell).trim().normalize()) ?? [];

/** Under its header Qualtrics writes the questions, and except in xlsx and older exports a row of import ids. */
function qualtricsRows(header: string[], [second, third]: GridRow[]): number {
  if (textsOf(third).some((cell) => /^\{["']ImportId["']/.test(cell))) return 2;
  const questions = textsOf(second);
  const isAsked = (name: RegExp, question: RegExp) =>
    question.test(questions[header.findIndex((heading) => name.test(heading))] ?? "");
  return Number(isAsked(/^(ResponseId|V1)$/i, /^Response ?ID$/i) || isAsked(/^StartDate$/, /^Start Date$/));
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
  const header = headings.slice(0, headings.findLastIndex(isFilled) + 1);
  const extra = qualtricsRows(header, first.slice(headerAt + 1));
  const questions = extra > 0 ? textsOf(first[headerAt + 1]) : [];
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
  first.slice(headerAt + 1 + extra).forEach(add);
  rows.forEach(add);
  if (short.length > 0)
    writer.notes.push(`Rows that end early, whose last cells count as empty: ${placesOf(unit, short)}.`);
  return writer.finish();
}
