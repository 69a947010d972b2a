import Papa from "papaparse";
import { count } from "../wording.ts";
import { badFile, type InputFile } from "./files.ts";
import { requireShortLines } from "./line-limits.ts";

const SEPARATORS = [",", ";", "\t", "|"];
/** The header is looked for among this many rows, below any title. */
export const ROWS_SEARCHED = 30;
export const MOST_COLUMNS = 5000;
const NEARLY_FULL = 0.8;
const SAMPLE_CHARACTERS = 500_000;

export interface TableRow {
  /** From 1, as a spreadsheet numbers it. */
  number: number;
  cells: string[];
}

export interface Table {
  header: string[];
  /** How many rows with text in them were passed over, above the header. */
  titleRows: number;
  /** Visits each row that is not empty, with its cells trimmed. */
  forEach(visit: (row: TableRow) => void): void;
}

export function requireFewColumns(file: Pick<InputFile, "name">, columns: number): void {
  if (columns > MOST_COLUMNS)
    throw badFile(file, `has more than the limit of ${count(MOST_COLUMNS)} columns.`);
}

const filled = (cells: string[]) => cells.filter((cell) => cell.trim() !== "").length;

/** The header is the first row that is about as full as most rows are. R and pandas leave its first cell empty. */
export function headerRowOf(rows: string[][]): number {
  const widths = rows.map(filled);
  const sorted = widths.filter((width) => width > 1).sort((a, b) => a - b);
  const usual = sorted[(sorted.length - 1) >> 1] ?? 1;
  return widths.findIndex(
    (width, row) => width > 0 && width + Number(rows[row]![0] === "") >= Math.ceil(NEARLY_FULL * usual),
  );
}

function layoutWith(delimiter: string, sample: string) {
  const rows = Papa.parse<string[]>(sample, { delimiter, preview: ROWS_SEARCHED }).data;
  const headerAt = headerRowOf(rows);
  const header = rows[headerAt] ?? [];
  const agreeing = rows.filter((cells) => cells.length === header.length && filled(cells) > 1).length;
  const above = rows.slice(0, headerAt).filter((cells) => filled(cells) > 0).length;
  return { delimiter, headerAt, header, above, agreeing };
}

/** The separator under which most of the first rows agree with their header. */
export function layoutOf(text: string) {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  const layouts = SEPARATORS.map((separator) => layoutWith(separator, sample));
  return layouts.reduce((best, next) =>
    (next.agreeing - best.agreeing || next.header.length - best.header.length) > 0 ? next : best,
  );
}

/** Reads delimited text as people save it: with any usual separator, empty rows, or a title above the header. */
export function readTable(file: Pick<InputFile, "name">, saved: string): Table {
  requireShortLines(file, saved);
  const text = saved.replaceAll("\r\n", "\n");
  const { delimiter, headerAt, header, above } = layoutOf(text);
  if (headerAt < 0) throw badFile(file, "has no header row.");
  const width = header.findLastIndex((cell) => cell.trim() !== "") + 1;
  requireFewColumns(file, width);

  return {
    header: header.slice(0, width).map((cell) => cell.trim()),
    titleRows: above,
    forEach(visit) {
      let number = 0;
      const step = ({ data, errors }: Papa.ParseStepResult<string[]>) => {
        if (number++ <= headerAt || filled(data) === 0) return;
        if (errors[0] !== undefined) throw badFile(file, `is broken in row ${number}: ${errors[0].message}.`);
        if (filled(data.slice(width)) > 0)
          throw badFile(file, `has more cells in row ${number} than in its header.`);
        if (data.length === 1 && width > 2)
          throw badFile(file, `has only one cell in row ${number}. Remove any note from the table.`);
        visit({ number, cells: data.slice(0, width).map((cell) => cell.trim()) });
      };
      Papa.parse<string[]>(text, { delimiter, step });
    },
  };
}
