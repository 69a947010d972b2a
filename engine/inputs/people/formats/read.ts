import { Bytes, chunksOf, type OnRead } from "../../bytes.ts";
import { badFile, requireSize, type InputFile } from "../../files.ts";
import type { Sheet, TableFile } from "../sheet.ts";
import { readDelimited } from "./delimited.ts";
import { readDta } from "./dta.ts";
import { readJson, readJsonLines } from "./json.ts";
import { readSav } from "./sav.ts";
import { readXlsx } from "./xlsx.ts";

const LARGEST_FILE_BYTES = 1e9;
const HEAD_BYTES = 200;
const OLD_EXCEL = "\xD0\xCF\x11\xE0";

function headOf(file: InputFile): string {
  using bytes = new Bytes(file, chunksOf(file));
  return bytes.peek(HEAD_BYTES);
}

/** Before its tags, Stata began with its release, its byte order, a 1 and a 0. */
const isOldStata = (head: string) => ["\x01\x01\0", "\x02\x01\0"].includes(head.slice(1, 4));

/** A file's first bytes tell its format. Its name counts only for JSON, which may begin wrongly. */
export async function readSheet(file: TableFile, onRead: OnRead): Promise<Sheet> {
  requireSize(file, LARGEST_FILE_BYTES);
  const head = headOf(file);
  if (head.startsWith("PK\x03\x04")) return readXlsx(file);
  if (file.sheet !== undefined) throw badFile(file, "is no .xlsx workbook, so it has no sheet to choose.");
  if (head.startsWith("$FL")) return readSav(file, onRead);
  if (head.startsWith("<stata_dta>") || isOldStata(head)) return readDta(file, onRead);
  if (head.startsWith(OLD_EXCEL))
    throw badFile(file, "is an old or password-protected Excel workbook. Save it as .xlsx or CSV.");
  if (/\.(jsonl|ndjson)$/i.test(file.name) && !head.trimStart().startsWith("["))
    return readJsonLines(file, onRead);
  if (/\.json$/i.test(file.name)) return readJson(file, onRead);
  const printable = head.replaceAll(/[^!-~]/g, "");
  return /^(\[[[{\]]|\{["}])/.test(printable) ? readJson(file, onRead) : readDelimited(file, onRead);
}
