import Papa from "papaparse";
import { badFile, type InputFile } from "../files.ts";
import { requireShortLines } from "../line-limits.ts";

const SEPARATORS = ["\t", ";", ",", "|"];
const LINES_SAMPLED = 30;
/** Room for every edge in both directions, with an empty line after each. */
const MOST_LINES = 8e6;
const COMMENT = /^\s*(#|%|\/\/)/;
/** Where ids are hashtags, a comment needs a space after its mark. */
const SPACED_COMMENT = /^\s*(#\s|#$|%|\/\/)/;
const HASHTAG_AS_TARGET = /^[^\s,;|]+[\s,;|]+"?#\S/;
/** NetworkX writes an edge's attributes after its ends, as in `{'weight': 2}`. */
const NETWORKX_DATA = /([\s,;|])\{('.*)?\}\s*$/s;

export interface Row {
  /** From 1. */
  number: number;
  cells: string[];
}

const hasContent = (line: string) => /[^\s,;|"]/.test(line);

function withWeightOnly(line: string): string {
  // Without its closing brace, the pattern would be tried from each opening one to the end of the line.
  if (!line.trimEnd().endsWith("}")) return line;
  return line.replace(
    NETWORKX_DATA,
    (data, separator: string) => separator + (/'weight': ([^,}]+)/.exec(data)?.[1] ?? ""),
  );
}

/** The one that is on the most lines, if it is on half of them. Otherwise cells are between spaces. */
function separatorOf(sample: string[]): string | undefined {
  const lines = (separator: string) => sample.filter((line) => line.includes(separator)).length;
  const best = SEPARATORS.reduce((most, next) => (lines(next) > lines(most) ? next : most));
  return 2 * lines(best) >= sample.length ? best : undefined;
}

/** A list of edges as rows of cells, apart from its comments and empty lines. */
export function readLines(file: InputFile, text: string) {
  requireShortLines(file, text, MOST_LINES);
  const all = text.split(/\r\n?|\n/);
  const mark = all.some((line) => HASHTAG_AS_TARGET.test(line) && !SPACED_COMMENT.test(line))
    ? SPACED_COMMENT
    : COMMENT;
  const lines = all.map((line) => (mark.test(line) || !hasContent(line) ? "" : withWeightOnly(line)));
  const first = lines.findIndex(Boolean);
  const delimiter = separatorOf(lines.values().filter(Boolean).take(LINES_SAMPLED).toArray());

  /** Stops when the visitor returns true. */
  function forEach(visit: (row: Row) => boolean | void): void {
    if (delimiter === undefined) {
      const cellsOf = (line: string) =>
        Array.from(line.matchAll(/"([^"]*)"|\S+/g), ([whole, quoted]) => quoted ?? whole);
      return void lines.some(
        (line, index) => line !== "" && visit({ number: index + 1, cells: cellsOf(line) }),
      );
    }
    let number = 0;
    Papa.parse<string[]>(lines.join("\n"), {
      delimiter,
      newline: "\n",
      step({ data, errors }, parser) {
        number++;
        if (errors[0]) throw badFile(file, `is broken in row ${number}: ${errors[0].message}.`);
        if (data.some(Boolean) && visit({ number, cells: data.map((cell) => cell.trim()) })) parser.abort();
      },
    });
  }
  const sample: Row[] = [];
  forEach((row) => sample.push(row) === LINES_SAMPLED);
  return {
    sample,
    forEach,
    /** The comments above the first row. */
    preamble: all.slice(0, Math.max(0, first)).join("\n"),
    laterComments: all.filter((line, index) => index > first && mark.test(line)).length,
  };
}

export type Lines = ReturnType<typeof readLines>;
