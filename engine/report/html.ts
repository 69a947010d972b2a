import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import Mustache from "mustache";
import { assetPath } from "../installation.ts";
import type { Block, Table } from "./blocks.ts";

/** Control characters, and those that would turn the direction of the text after them. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu;

const escape = (value: unknown) =>
  Mustache.escape(String(value).replaceAll("\r\n", "\n").replaceAll(UNPRINTABLE, "\uFFFD"));

function cellsOf({ columns, rows }: Table) {
  const set = (text: string, index: number) => ({ text, kind: columns[index]![1] ?? "words" });
  return {
    headings: columns.map(([text], index) => set(text, index)),
    rows: rows.map((row) => ({ cells: row.map(set) })),
  };
}

/** Sections, their subsections, tables and figures are numbered in order. */
function numbered(blocks: Block[]) {
  const counts = { section: 0, subsection: 0, table: 0, figure: 0 };
  const numberOf = (level: number) => {
    if (level === 3) return `${counts.section}.${++counts.subsection}`;
    if (level !== 2) return "";
    counts.subsection = 0;
    return String(++counts.section);
  };
  return blocks.map((block) => {
    if ("heading" in block) return { heading: { ...block.heading, number: numberOf(block.heading.level) } };
    if ("table" in block)
      return { table: { caption: block.table.caption, ...cellsOf(block.table), number: ++counts.table } };
    if ("figure" in block) return { figure: { ...block.figure, number: ++counts.figure } };
    return "list" in block ? { list: { items: block.list } } : block;
  });
}

/** One page that loads nothing and runs nothing: its content policy allows its own style sheet alone. */
export function htmlOf(page: { title: string; byline: string; blocks: Block[] }): string {
  // A browser hashes the sheet with its line ends as line feeds.
  const read = (name: string) => readFileSync(assetPath("report", name), "utf8").replaceAll("\r\n", "\n");
  const style = read("report.css");
  const blocks = numbered(page.blocks);
  const contents = blocks.flatMap((block) =>
    "heading" in block && block.heading!.level === 2 ? [block.heading] : [],
  );
  const view = { ...page, blocks, contents, style, styleHash: hash("sha256", style, "base64") };
  return Mustache.render(read("report.mustache"), view, undefined, { escape });
}
