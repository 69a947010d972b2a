import Papa from "papaparse";
import { count } from "../../../wording.ts";
import type { OnRead } from "../../bytes.ts";
import { badFile, type InputFile } from "../../files.ts";
import { layoutOf, requireFewColumns } from "../../table.ts";
import { SheetWriter, type Sheet } from "../sheet.ts";
import { readGrid, type GridRow } from "./grid.ts";
import { requireShortRow, textOf } from "./text.ts";

/** A spreadsheet may end each row with empty cells, up to its own last column. */
const WIDEST_SPREADSHEET = 16_384;
const MOST_ROWS_WITH_EMPTY = 5e6;

function breaksIn(cells: string[]): number {
  let breaks = 0;
  for (const cell of cells) if (cell.includes("\n")) breaks += cell.split("\n").length - 1;
  return breaks;
}

/** A stray quotation mark joins the rows that follow it, so it stops the reading, unlike other faults. */
function* rowsIn(
  file: InputFile,
  pieces: Iterable<string>,
  found: Pick<Sheet, "separator">,
): Generator<GridRow> {
  const broken = (line: number) =>
    badFile(file, `is broken in line ${line}: a quotation mark is unclosed, or is not doubled.`);
  let [rest, line, rows] = ["", 1, 0];
  for (const piece of pieces) {
    const text = rest + piece;
    found.separator ??= layoutOf(text).delimiter;
    const parser = new Papa.Parser({ delimiter: found.separator, newline: "\n" });
    const { data, errors, meta } = parser.parse(text, 0, true) as Papa.ParseResult<string[]>;
    const hasQuotes = text.includes('"');
    for (const [index, cells] of data.entries()) {
      if (errors[0]?.row === index) throw broken(line);
      if (cells.length > WIDEST_SPREADSHEET) requireFewColumns(file, cells.length);
      if (++rows > MOST_ROWS_WITH_EMPTY)
        throw badFile(
          file,
          `has more than the limit of ${count(MOST_ROWS_WITH_EMPTY)} rows, with the empty ones.`,
        );
      yield { line, cells };
      line += 1 + (hasQuotes ? breaksIn(cells) : 0);
    }
    rest = text.slice(meta.cursor);
    requireShortRow(file, rest, line);
  }
  if (rest.trim() !== "") throw broken(line);
}

export function readDelimited(file: InputFile, onRead: OnRead): Sheet {
  const writer = new SheetWriter(file, "line");
  const found: Pick<Sheet, "separator"> = {};
  const sheet = readGrid(file, writer, "line", rowsIn(file, textOf(file, writer.notes, onRead), found));
  return { ...sheet, ...found };
}
