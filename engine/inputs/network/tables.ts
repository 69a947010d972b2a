import { count } from "../../wording.ts";
import { badFile } from "../files.ts";
import { readTable, requireFewColumns } from "../table.ts";
import type { Draft } from "./draft.ts";
import { readLines, type Lines, type Row } from "./lines.ts";

const ENDS = [
  /^(source|from|src|ego|sender|follower|node ?1|from ?node|v1)( ?id)?$/,
  /^(target|to|dst|alter|receiver|recipient|followee|node ?2|to ?node|v2)( ?id)?$/,
];
const NUMBER = /^-?[\d.]+$/;
const DIRECTIONS = ["directed", "undirected", "mutual"];
/** As SNAP and KONECT say it. */
const SAYS_DIRECTED = /^[ \t]*(#[ \t]*directed\b|%[ \t]*asym\b)/im;
const SAYS_BIPARTITE = /^[ \t]*%[ \t]*bip\b/im;

const headingOf = (cell: string) =>
  cell
    .trim()
    .toLowerCase()
    .replaceAll(/[\s_.-]+/g, " ");
const endsIn = (cells: string[]) => ENDS.map((end) => cells.findIndex((cell) => end.test(headingOf(cell))));

/** A table of nodes with a column Id, as Gephi saves it. */
export function readNodeTable(draft: Draft, text: string): void {
  const table = readTable(draft.file, text);
  const headings = table.header.map(headingOf);
  const column = headings.findIndex((heading) => /^(node ?)?id$/.test(heading));
  if (column < 0) throw badFile(draft.file, "has no column named Id, which a table of nodes needs.");
  table.forEach(({ number, cells }) => {
    const attributes = new Map(table.header.map((name, index) => [name.toLowerCase(), cells[index] ?? ""]));
    draft.addNode(cells[column], attributes, `row ${number}`);
  });
  if (table.titleRows > 0)
    draft.notes.push(`Rows above the nodes' header, which are passed over: ${table.titleRows}.`);
}

/** The first two columns are the ends and a third is the weight. A header that is not recognised is never guessed at. */
function readBareList(draft: Draft, lines: Lines, isDirected: boolean): void {
  const [first = [], ...rest] = lines.sample.map(({ cells }) => cells);
  const numbersIn = (cells: string[]) => cells.slice(0, 2).filter((cell) => NUMBER.test(cell)).length;
  if (endsIn(first).every((column) => column < 0) && first.some((cell) => headingOf(cell) === "id"))
    throw badFile(draft.file, "looks like a table of nodes. Import it together with its table of edges.");
  if (
    first[0] === "" ||
    (rest.length > 1 && rest.every((cells) => numbersIn(cells) === 2) && numbersIn(first) === 0)
  ) {
    const opening = first.join(" ").trim().slice(0, 60);
    throw badFile(
      draft.file,
      `begins with “${opening}”. Name the columns Source and Target, or remove that line.`,
    );
  }
  let hasMore = false;
  lines.forEach(({ cells: [source, target, weight = "", ...more], number }) => {
    if (target === undefined)
      throw badFile(
        draft.file,
        `has one id in line ${number}, where an edge needs two. A comment starts with #.`,
      );
    hasMore ||= more.some(Boolean);
    draft.addEdge({
      source,
      target,
      isDirected,
      attributes: new Map([["weight", weight]]),
      where: `line ${number}`,
    });
  });
  if (numbersIn(first) < 2)
    draft.notes.push(
      `No header names Source and Target, so the first line is an edge: “${first[0]}” to “${first[1]}”.`,
    );
  if (hasMore) draft.notes.push("Columns after the third are not used.");
}

function readHeadedTable(draft: Draft, lines: Lines, header: Row, isDirected: boolean): void {
  requireFewColumns(draft.file, header.cells.length);
  const above = lines.sample.indexOf(header);
  // R writes the rows' names in a first column, for which its header has no cell.
  const hasRowNames = lines.sample
    .slice(above + 1)
    .every(({ cells }) => cells.length === header.cells.length + 1 && cells.at(-1) !== "");
  const headings = [...(hasRowNames ? [""] : []), ...header.cells.map(headingOf)];
  const [from, to] = endsIn(headings) as [number, number];
  lines.forEach(({ cells, number }) => {
    if (number <= header.number) return;
    if (cells.slice(headings.length).some(Boolean))
      throw badFile(draft.file, `has more cells in row ${number} than in its header.`);
    const attributes = new Map(headings.map((heading, column) => [heading, cells[column] ?? ""]));
    const type = attributes.get("type")?.toLowerCase() ?? "";
    if (type !== "" && !DIRECTIONS.includes(type) && !attributes.get("kind")) attributes.set("kind", type);
    for (const used of [headings[from]!, headings[to]!, "type"]) attributes.delete(used);
    draft.addEdge({
      source: cells[from],
      target: cells[to],
      isDirected: DIRECTIONS.includes(type)
        ? type === "directed"
        : isDirected || headings[from]!.startsWith("follower"),
      attributes,
      where: `row ${number}`,
    });
  });
  if (above > 0) draft.notes.push(`Rows above the header, which are passed over: ${above}.`);
  if (hasRowNames)
    draft.notes.push("Each row has one more cell than the header, so the first is taken for the row's name.");
}

/** An edge list, or a table with the columns Source and Target. A column Type gives each edge's direction. */
export function readEdgeTable(draft: Draft, text: string, directed: boolean): void {
  const lines = readLines(draft.file, text);
  if (SAYS_BIPARTITE.test(lines.preamble))
    throw badFile(
      draft.file,
      "is bipartite, with two kinds of node that share their ids. Give each node an id of its own.",
    );
  const isDirected = directed || SAYS_DIRECTED.test(lines.preamble);
  const header = lines.sample.find(({ cells }) => !endsIn(cells).includes(-1));
  if (header) readHeadedTable(draft, lines, header, isDirected);
  else readBareList(draft, lines, isDirected);
  if (lines.laterComments > 0)
    draft.notes.push(
      `Lines among the edges that are comments, and are passed over: ${count(lines.laterComments)}.`,
    );
}
