import iconv from "iconv-lite";
import { chunksOf, type OnRead } from "../../bytes.ts";
import { badFile, encodingOf, requireText, type InputFile } from "../../files.ts";

const LINE_FEED = 10;
export const LONGEST_ROW = 20e6;

/** The first accent may come late in a file, so all of it is looked at, in whole lines. */
function encodingOfFile(file: InputFile): string {
  let rest = Buffer.alloc(0);
  for (const chunk of chunksOf(file)) {
    const bytes = Buffer.concat([rest, chunk]);
    const end = bytes.lastIndexOf(LINE_FEED) + 1;
    const encoding = encodingOf(bytes.subarray(0, end));
    if (encoding !== "UTF-8") return encoding;
    rest = bytes.subarray(end);
    if (rest.length > LONGEST_ROW) return encoding;
  }
  return encodingOf(rest);
}

/** A file's text in pieces, with every kind of line ending as a line feed. */
export function* textOf(file: InputFile, notes: string[], onRead: OnRead): Generator<string> {
  const encoding = encodingOfFile(file);
  if (!encoding.startsWith("UTF"))
    notes.push(`The text was read as ${encoding}. If letters look wrong, save the file in UTF-8.`);
  const decoder = iconv.getDecoder(encoding);
  let held = "";
  for (const chunk of chunksOf(file, onRead)) {
    const text = held + requireText(file, decoder.write(chunk));
    held = text.endsWith("\r") ? "\r" : "";
    yield text.slice(0, text.length - held.length).replaceAll(/\r\n?/g, "\n");
  }
  yield `${decoder.end() ?? ""}\n`;
}

export function requireShortRow(file: InputFile, text: string, line: number): void {
  if (text.length > LONGEST_ROW)
    throw badFile(file, `is broken in line ${line}: the row never ends. A quotation mark may be unclosed.`);
}
