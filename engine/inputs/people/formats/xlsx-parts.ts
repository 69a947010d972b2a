import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { openPromise, type Entry } from "yauzl";
import { ZipFile } from "yazl";
import { count } from "../../../wording.ts";
import { inPieces, strictParser, type Tag } from "../../strict-xml.ts";
import { UnpackedSize } from "../../unpacking.ts";

/** A workbook is read whole. This is about ten million filled cells. */
const LARGEST_UNPACKED_BYTES = 350e6;
const MOST_PARTS = 10_000;
/** Over all sheets, with the empty ones that lie before a filled one. */
const MOST = { rows: 5e6, cells: 100e6 };
const ADDRESS = /^([A-Z]{0,3})(\d{1,7})$/;
const ALPHABET = { first: "A".charCodeAt(0), length: 26 };

function columnOf(letters: string): number {
  let column = 0;
  for (let at = 0; at < letters.length; at++)
    column = ALPHABET.length * column + letters.charCodeAt(at) - ALPHABET.first + 1;
  return column;
}

/** The library fills in every row and cell up to the last, so one far address would take gigabytes. */
function extentOf(sheet: Buffer): typeof MOST {
  const xml = strictParser();
  const filled = { rows: 0, columns: 0 };
  let [row, column] = [0, 0];
  xml.onopentag = ({ name, attributes }: Tag) => {
    const tag = name.slice(name.indexOf(":") + 1);
    if (tag === "v" || tag === "is") {
      filled.rows = row;
      filled.columns = Math.max(filled.columns, column);
    }
    if (tag !== "row" && tag !== "c") return;
    if (tag === "row") row++;
    for (const key in attributes) {
      if (key !== "r" && !key.endsWith(":r")) continue;
      const [, letters, number] = ADDRESS.exec(attributes[key]!) ?? [];
      if (letters === undefined) throw new Error("a row or cell has no valid address");
      row = Math.max(row, Number(number));
      column = columnOf(letters);
    }
  };
  for (const piece of inPieces(sheet)) xml.write(piece);
  xml.close();
  return { rows: row, cells: filled.rows * filled.columns };
}

/**
 * A workbook's XML, checked and zipped anew. The library believes the sizes in each part's own header, which need not be
 * those that the zip's directory gives.
 */
export async function checkedWorkbook(path: string): Promise<Readable> {
  const zip = await openPromise(path, { autoClose: false });
  try {
    if (zip.entryCount > MOST_PARTS) throw new Error(`it holds more than ${count(MOST_PARTS)} files`);
    const unpacked = new UnpackedSize(zip.fileSize, LARGEST_UNPACKED_BYTES);
    const entries: Entry[] = [];
    for await (const entry of zip.eachEntry())
      if (/\.xml(\.rels)?$/.test(entry.fileName)) entries.push(entry);
    for (const { uncompressedSize } of entries) unpacked.add(uncompressedSize);

    const checked = new ZipFile();
    const total = { rows: 0, cells: 0 };
    for (const entry of entries) {
      const part = await buffer(await zip.openReadStreamPromise(entry));
      const extent = part.includes("sheetData") ? extentOf(part) : undefined;
      for (const unit of ["rows", "cells"] as const) {
        if ((total[unit] += extent?.[unit] ?? 0) <= MOST[unit]) continue;
        throw new Error(
          `its sheets span more than the limit of ${count(MOST[unit])} ${unit}. Clear any stray cell far from the table`,
        );
      }
      checked.addBuffer(part, entry.fileName, { compress: false });
    }
    checked.end();
    return checked.outputStream as Readable;
  } finally {
    zip.close();
  }
}
