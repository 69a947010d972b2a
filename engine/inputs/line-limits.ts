import { count } from "../wording.ts";
import { badFile, type InputFile } from "./files.ts";

const MOST_LINES = 20e6;
const LONGEST_LINE = 1e6;

/** For text that is split whole, where each line and each cell takes many times its own size. */
export function requireShortLines(file: Pick<InputFile, "name">, text: string, mostLines = MOST_LINES): void {
  const ending = /\r\n?|\n|$/g;
  for (let line = 1, start = 0; start < text.length; line++, start = ending.lastIndex) {
    if (line > mostLines) throw badFile(file, `has more than the limit of ${count(mostLines)} lines.`);
    ending.test(text);
    if (ending.lastIndex - start > LONGEST_LINE)
      throw badFile(file, `has more than the limit of ${count(LONGEST_LINE)} characters in line ${line}.`);
  }
}
