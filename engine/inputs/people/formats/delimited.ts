import Papa from "papaparse";
import { badFile, type InputFile } from "../../files.ts";
import { layoutOf } from "../../table.ts";
import { SheetWriter, type OnRead, type Sheet } from "../sheet.ts";
import { readGrid, type GridRow } from "./grid.ts";
import { requireShortRow, textOf } from "./text.ts";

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
  let [rest, line] = ["", 1];
  for (const piece of pieces) {
    const text = rest + piece;
    found.separator ??= layoutOf(text).delimiter;
    const parser = new Papa.Parser({ delimiter: found.separator, newline: "\n" });
    const { data, errors, meta } = parser.parse(text, 0, true) as Papa.ParseResult<string[]>;
    const hasQuotes = text.includes('"');
    for (const [index, cells] of data.entries()) {
      if (errors[0]?.row === index) throw broken(line);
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
