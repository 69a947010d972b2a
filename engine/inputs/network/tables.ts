import Papa from "papaparse";
import { badFile } from "../files.ts";
import { readTable } from "../table.ts";
import type { Draft } from "./draft.ts";

const ENDS = [
  /^(source|from|src|ego|sender|follower|node ?1|from ?node)( ?id)?$/,
  /^(target|to|dst|alter|receiver|recipient|followee|node ?2|to ?node)( ?id)?$/,
];
const SEPARATORS = ["\t", ";", ",", "|"];
const LINES_SAMPLED = 30;
const COMMENT = /^\s*(#|%|\/\/)/;
const NUMBER = /^-?[\d.]+$/;

const headingOf = (cell: string) =>
  cell
    .trim()
    .toLowerCase()
    .replaceAll(/[\s_.-]+/g, " ");
const endsIn = (cells: string[]) => ENDS.map((end) => cells.findIndex((cell) => end.test(headingOf(cell))));
const filled = (cells: string[]) => cells.filter((cell) => cell.trim() !== "").length;

/** A table of nodes with a column Id, as Gephi saves it. */
export function readNodeTable(draft: Draft, text: string): void {
  const table = readTable(draft.file, text);
  const headings = table.header.map(headingOf);
  const column = headings.findIndex((heading) => /^(node ?)?id$/.test(heading));
  if (column < 0) throw badFile(draft.file, "has no column named Id, which a table of nodes needs.");
  table.forEach(({ number, cells }) => draft.addNode(cells[column], headings, `row ${number}`));
  if (table.titleRows > 0)
    draft.notes.push(`Rows above the nodes' header, which are passed over: ${table.titleRows}.`);
}

/** The separator that splits the most lines, or else spaces. NetworkX writes `{'weight': 2}` after the two ids. */
function splitterFor(sample: string[]): (line: string) => string[] {
  const bare = sample.map((line) => line.replace(/ \{.*/, ""));
  const lines = (separator: string) => bare.filter((line) => line.includes(separator)).length;
  const delimiter = SEPARATORS.reduce((best, next) => (lines(next) > lines(best) ? next : best));
  if (2 * lines(delimiter) >= sample.length)
    return (line) =>
      line.includes('"') ? Papa.parse<string[]>(line, { delimiter }).data[0]! : line.split(delimiter);
  return (line) => {
    const plain = line.replace(/ \{.*/, (data) => ` ${/'weight': ([^,}]+)/.exec(data)?.[1] ?? ""}`);
    return Array.from(plain.matchAll(/"([^"]*)"|\S+/g), ([whole, quoted]) => quoted ?? whole);
  };
}

/** The first two columns are the ends and a third is the weight. A header that is not recognised is never guessed at. */
function readBareList(
  draft: Draft,
  rows: Iterable<[string[], number]>,
  isDirected: boolean,
  sample: string[][],
) {
  const [first = [], ...rest] = sample;
  const isNumbered = (cells: string[]) => cells.slice(0, 2).every((cell) => NUMBER.test(cell.trim()));
  if (endsIn(first).every((column) => column < 0) && first.some((cell) => headingOf(cell) === "id"))
    throw badFile(draft.file, "looks like a table of nodes. Import it together with its table of edges.");
  if (
    rest.length > 1 &&
    rest.every(isNumbered) &&
    !first.slice(0, 2).some((cell) => NUMBER.test(cell.trim()))
  )
    throw badFile(
      draft.file,
      `begins with “${first.join(" ").slice(0, 60)}”. Name the columns Source and Target, or remove that line.`,
    );
  let hasMore = false;
  let example: string | undefined;
  for (const [cells, line] of rows) {
    const [source, target, weight = ""] = cells;
    if (target === undefined)
      throw badFile(
        draft.file,
        `has one id in line ${line}, where an edge needs two. A comment starts with #.`,
      );
    hasMore ||= filled(cells.slice(3)) > 0;
    if (!isNumbered(first)) example ??= `“${source}” to “${target}”`;
    draft.addEdge({
      source,
      target,
      isDirected,
      attributes: new Map([["weight", weight]]),
      where: `line ${line}`,
    });
  }
  if (example)
    draft.notes.push(`No header names Source and Target, so the first line is an edge: ${example}.`);
  if (hasMore) draft.notes.push("Columns after the third are not used.");
}

/** An edge list, or a table with the columns Source and Target. A column Type gives each edge's direction. */
export function readEdgeTable(draft: Draft, text: string, isDirected: boolean): void {
  const lines = text.split(/\r\n?|\n/);
  const hasContent = (line: string) => /[^\s,;|]/.test(line) && !COMMENT.test(line);
  const sample = lines.values().filter(hasContent).take(LINES_SAMPLED).toArray();
  const split = splitterFor(sample);
  const header = sample.find((line) => !endsIn(split(line)).includes(-1));
  const rowsFrom = function* (first: number): Iterable<[string[], number]> {
    for (let index = first; index < lines.length; index++)
      if (hasContent(lines[index]!)) yield [split(lines[index]!), index + 1];
  };
  if (header === undefined) return readBareList(draft, rowsFrom(0), isDirected, sample.map(split));

  const headings = split(header).map(headingOf);
  const [from, to] = endsIn(headings) as [number, number];
  const add = (cells: string[], number: number) => {
    const attributes = new Map(headings.map((heading, column) => [heading, cells[column]?.trim() ?? ""]));
    const type = attributes.get("type")?.toLowerCase() ?? "";
    const isDirection = ["directed", "undirected", "mutual"].includes(type);
    if (type !== "" && !isDirection && !attributes.get("kind")) attributes.set("kind", type);
    for (const used of [headings[from]!, headings[to]!, "type"]) attributes.delete(used);
    draft.addEdge({
      source: cells[from],
      target: cells[to],
      isDirected: isDirection ? type === "directed" : isDirected,
      attributes,
      where: `row ${number}`,
    });
  };
  const headerAt = lines.indexOf(header);
  if (SEPARATORS.some((separator) => header.includes(separator))) {
    // Blank lines in place of what stands above keep the rows' numbers.
    const table = "\n".repeat(headerAt) + lines.slice(headerAt).join("\n");
    readTable(draft.file, table, headerAt).forEach(({ cells, number }) => add(cells, number));
  } else for (const [cells, number] of rowsFrom(headerAt + 1)) add(cells, number);
  const above = sample.indexOf(header);
  if (above > 0) draft.notes.push(`Rows above the header, which are passed over: ${above}.`);
}
