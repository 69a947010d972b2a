import { count } from "../../wording.ts";
import { badFile, type InputFile } from "../files.ts";
import { requireFewColumns } from "../table.ts";
import { CellWriter, type Cells } from "./cells.ts";

export const MOST_ROWS = 1_000_000;
const MOST_CELLS = 200e6;
const MOST_TEXTS = 8e6;
const MOST_LABELS = 1e6;
const ROWS_BETWEEN_CHECKS = 1000;
export const LONGEST_HEADING = 500;

/** What a file says of a column, apart from its cells. */
export interface Variable {
  name: string;
  /** SPSS's and Stata's variable label, or the question in Qualtrics. */
  question?: string;
  labels?: Map<string, string>;
  /** Values that the file itself declares missing. */
  missing?: string[];
  /** SPSS can name the column by which its cases are weighted. */
  isWeight?: boolean;
}

export type SheetColumn = Variable & Cells;

export interface BadRow {
  line: number;
  problem: string;
}

/** A file's table as it was read, before any meaning is given to it. */
export interface Sheet {
  file: Pick<InputFile, "name">;
  /** What the numbers in `lines` count. */
  unit: "line" | "row" | "record";
  columns: SheetColumn[];
  /** Where in the file each row begins. */
  lines: number[];
  /** Rows that could not be split into the columns. */
  unread: BadRow[];
  notes: string[];
  /** The kind of survey that it was recognised as. */
  survey?: string;
  /** Of delimited text. */
  separator?: string;
  /** Of a workbook, the sheet that was read and all that hold a table. */
  workbook?: { sheet: string; sheets: string[] };
}

/** `sheet` names one of a workbook's. */
export type TableFile = InputFile & { sheet?: string };

/** Counts the labels of values over all variables. A few bytes of a file can announce millions. */
export function labelCounter(file: Sheet["file"]): (labels: number) => void {
  let total = 0;
  return (labels) => {
    if ((total += Math.max(0, labels)) > MOST_LABELS)
      throw badFile(file, `has more than the limit of ${count(MOST_LABELS)} value labels.`);
  };
}

/** Collects a table row by row, and stops as soon as it passes a limit. */
export class SheetWriter {
  readonly variables: Variable[] = [];
  readonly cells: CellWriter[] = [];
  readonly unread: BadRow[] = [];
  readonly notes: string[] = [];
  readonly #lines: number[] = [];
  readonly #file: Sheet["file"];
  readonly #unit: Sheet["unit"];

  constructor({ name }: Sheet["file"], unit: Sheet["unit"]) {
    this.#file = { name };
    this.#unit = unit;
  }

  #requireWithin(amount: number, limit: number, what: string): void {
    if (amount > limit) throw badFile(this.#file, `has more than the limit of ${count(limit)} ${what}.`);
  }

  addColumn(variable: Variable): CellWriter {
    requireFewColumns(this.#file, this.variables.push(variable));
    this.cells.push(new CellWriter());
    return this.cells.at(-1)!;
  }

  /** Returns the row's index, under which its cells are to be set. */
  addRow(line: number): number {
    const rows = this.#lines.push(line);
    this.#requireWithin(rows, MOST_ROWS, "rows");
    this.#requireWithin(rows * this.cells.length, MOST_CELLS, "cells");
    if (rows % ROWS_BETWEEN_CHECKS === 0) {
      const texts = this.cells.reduce((sum, cells) => sum + cells.texts.length, 0);
      this.#requireWithin(texts, MOST_TEXTS, "different texts");
    }
    return rows - 1;
  }

  addUnread(line: number, problem: string): void {
    this.#requireWithin(this.unread.push({ line, problem }), MOST_ROWS, "rows");
  }

  /** Mappings name columns, so each gets a name of its own. */
  finish(): Sheet {
    const [file, unit, lines, { unread, notes }] = [this.#file, this.#unit, this.#lines, this];
    if (lines.length < 2) {
      const cause = unread[0] ? ` Its ${unit} ${unread[0].line} ${unread[0].problem}.` : "";
      throw badFile(file, `needs a header and at least two rows of people.${cause}`);
    }
    const names = new Set<string>();
    const columns = this.variables.map((variable, index) => {
      const stem = variable.name.slice(0, LONGEST_HEADING) || `Column ${index + 1}`;
      let name = stem;
      for (let copy = 2; names.has(name); copy++) name = `${stem} (${copy})`;
      names.add(name);
      return { ...variable, ...this.cells[index]!.finish(lines.length), name };
    });
    return { file, unit, columns, lines, unread, notes };
  }
}

/** For example "line 4", for the first row with one of a column's texts. */
export const placeOfText = ({ unit, lines }: Sheet, { codes, texts }: Cells, text: string) =>
  `${unit} ${lines[codes.indexOf(texts.indexOf(text))]}`;

const LINES_NAMED = 10;

/** For example "lines 4, 9, 12". */
export function placesOf(unit: Sheet["unit"], lines: number[]): string {
  const more = lines.length > LINES_NAMED ? ` and ${count(lines.length - LINES_NAMED)} more` : "";
  return `${unit}${lines.length > 1 ? "s" : ""} ${lines.slice(0, LINES_NAMED).join(", ")}${more}`;
}
