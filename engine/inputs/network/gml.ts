import { badFile } from "../files.ts";
import type { Draft } from "./draft.ts";

const DEEPEST_NESTING = 32;
/** A comment, a quoted text, a bracket, or a bare word or number. A quote that never closes matches alone. */
const TOKEN = /#[^\n]*|"[^"]*"|[[\]"]|[^\s[\]"]+/g;
const ENTITIES: Record<string, string> = { amp: "&", quot: '"', lt: "<", gt: ">", apos: "'" };
const LEVELS = new Map(Object.entries({ graph: 1, node: 2, edge: 2 }));
const LAST_CODE_POINT = 0x10ffff;

type Fields = Map<string, string>;

function unquoted(token: string): string {
  if (!token.startsWith('"')) return token;
  return token.slice(1, -1).replaceAll(/&(amp|quot|lt|gt|apos|#\d+|#x[\da-f]+);/gi, (whole, name: string) => {
    const code = Number(name.replace("#", "0"));
    return ENTITIES[name.toLowerCase()] ?? (code <= LAST_CODE_POINT ? String.fromCodePoint(code) : whole);
  });
}

function lineAt(text: string, index: number): number {
  let line = 1;
  for (let at = 0; at < index; at++) if (text[at] === "\n") line++;
  return line;
}

/** The fields of the graph, and of each of its nodes and edges, as each one closes. */
function* partsOf(draft: Draft, text: string): Generator<[kind: string, fields: Fields]> {
  const open: [kind: string, fields: Fields][] = [["", new Map()]];
  let key: string | undefined;
  const broken = (at: number, problem: string) =>
    badFile(draft.file, `is not valid GML: line ${lineAt(text, at)} ${problem}.`);

  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith("#")) continue;
    if (token === '"') throw broken(index, "opens a quote that never closes");
    if (key === undefined) {
      if (token === "]" && open.length > 1) {
        const closed = open.pop()!;
        if (open.length === LEVELS.get(closed[0])) yield closed;
      } else if (/^[a-z_][\w.-]*$/i.test(token)) key = token.toLowerCase();
      else throw broken(index, `has ${token.slice(0, 40)} where a name belongs`);
      continue;
    }
    if (token === "]") throw broken(index, `gives no value for ${key}`);
    draft.requireFewAttributes(open.at(-1)![1].set(key, token === "[" ? "" : unquoted(token)));
    if (token === "[" && open.push([key, new Map()]) > DEEPEST_NESTING)
      throw broken(index, `nests over ${DEEPEST_NESTING} deep`);
    key = undefined;
  }
  if (open.length > 1 || key !== undefined) throw broken(text.length, "ends before the closing bracket");
}

/** It reads the text twice and keeps no list, since nodes and the direction may come after the edges. */
export function readGml(draft: Draft, text: string): void {
  const seen = { graphs: 0, nodes: 0, edges: 0 };
  let isDirected = false;
  for (const [kind, fields] of partsOf(draft, text)) {
    if (kind === "node") draft.addNode(fields.get("id"), fields, `node ${++seen.nodes}`);
    if (kind !== "graph") continue;
    seen.graphs++;
    isDirected = fields.get("directed") === "1";
  }
  if (seen.graphs !== 1) throw badFile(draft.file, `has ${seen.graphs} graphs, and must have one.`);

  for (const [kind, attributes] of partsOf(draft, text)) {
    if (kind !== "edge") continue;
    const [source, target] = [attributes.get("source"), attributes.get("target")];
    for (const end of ["source", "target"]) attributes.delete(end);
    draft.addEdge({ source, target, isDirected, attributes, where: `edge ${++seen.edges}` });
  }
}
