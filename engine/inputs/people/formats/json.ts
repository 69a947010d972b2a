import { messageOf } from "../../../errors.ts";
import { count } from "../../../wording.ts";
import type { OnRead } from "../../bytes.ts";
import { badFile, requireSize, type InputFile } from "../../files.ts";
import { requireNoExcess } from "../../json.ts";
import type { CellWriter } from "../cells.ts";
import { SheetWriter, type Sheet } from "../sheet.ts";
import { LONGEST_ROW, requireShortRow, textOf } from "./text.ts";

/** An array is parsed whole, unlike JSON Lines. */
const LARGEST_ARRAY_BYTES = 250e6;
const DEEPEST_NESTING = 8;
const LONGEST_NAME = 5000;

const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Makes a row of each object. `{ attitude: { tax: 3 } }` gives the column attitude.tax, and a list its items with commas between. */
function recordsInto(file: InputFile, writer: SheetWriter) {
  const columns = new Map<string, CellWriter>();
  const put = (row: number, name: string, value: unknown, depth: number): void => {
    if (depth > DEEPEST_NESTING)
      throw badFile(file, `nests deeper than the limit of ${DEEPEST_NESTING} levels.`);
    if (name.length > LONGEST_NAME)
      throw badFile(file, `has a key of more than the limit of ${count(LONGEST_NAME)} characters.`);
    if (isObject(value) || (Array.isArray(value) && value.some((item) => typeof item === "object"))) {
      for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value))
        put(row, name ? `${name}.${key}` : String(key), inner, depth + 1);
      return;
    }
    if (!columns.has(name)) columns.set(name, writer.addColumn({ name }));
    const cell = Array.isArray(value) ? value.join(", ") : ((value ?? "") as string | number | boolean);
    columns.get(name)!.set(row, typeof cell === "number" ? cell : String(cell));
  };
  return (line: number, record: unknown) => {
    if (isObject(record)) put(writer.addRow(line), "", record, 0);
    else writer.addUnread(line, "is not a valid JSON object");
  };
}

/** Python writes a missing number as NaN, which JSON lacks. */
const parseJson = (text: string): unknown =>
  JSON.parse(
    text.includes("NaN")
      ? text.replaceAll(/("[^"\\]*(?:\\.[^"\\]*)*"?)|NaN/g, (_, quoted?: string) => quoted ?? "null")
      : text,
  );

function parsed(file: InputFile, text: string): unknown {
  requireNoExcess(file, text);
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

function* linesOf(file: InputFile, pieces: Iterable<string>): Generator<[line: number, text: string]> {
  let [rest, line] = ["", 1];
  for (const piece of pieces) {
    const lines = (rest + piece).split("\n");
    rest = lines.pop()!;
    for (const text of lines) yield [line++, text];
    requireShortRow(file, rest, line);
  }
}

export function readJsonLines(file: InputFile, onRead: OnRead): Sheet {
  const writer = new SheetWriter(file, "line");
  const add = recordsInto(file, writer);
  for (const [line, text] of linesOf(file, textOf(file, writer.notes, onRead)))
    if (text.trim() !== "") add(line, parsed(file, text));
  return writer.finish();
}

function readArray(file: InputFile, onRead: OnRead): Sheet {
  requireSize(file, LARGEST_ARRAY_BYTES, " Save it as JSON Lines, with one person to a line.");
  const writer = new SheetWriter(file, "record");
  const text = [...textOf(file, writer.notes, onRead)].join("");
  requireNoExcess(file, text);
  let document: unknown;
  try {
    document = parseJson(text);
  } catch (error) {
    throw badFile(file, `is not valid JSON: ${messageOf(error).replaceAll(/\s+/g, " ")}.`);
  }
  const lists = (isObject(document) ? Object.values(document) : [document]).filter(Array.isArray);
  if (lists.length !== 1) throw badFile(file, "must hold one list, with an object for each person.");
  const add = recordsInto(file, writer);
  for (const [index, record] of lists[0]!.entries()) add(index + 1, record);
  return writer.finish();
}

/** It is JSON Lines if it begins with an object, and a later line at the margin begins another. */
export function readJson(file: InputFile, onRead: OnRead): Sheet {
  let head = "";
  for (const piece of textOf(file, [], () => undefined)) {
    head += piece;
    if (!/^\s*(\{|$)/.test(head) || head.length > LONGEST_ROW) break;
    if (/[^\s,[][ \t]*\n+\{/.test(head)) return readJsonLines(file, onRead);
  }
  return readArray(file, onRead);
}
