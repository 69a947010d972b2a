import { badFile } from "../files.ts";
import type { Draft } from "./draft.ts";

const DEEPEST_NESTING = 32;
/** A comment, a quoted text, a bracket, or a bare word or number. A quote that never closes matches alone. */
const TOKEN = /#[^\n]*|"[^"]*"|[[\]"]|[^\s[\]"]+/g;
const ENTITIES: Record<string, string> = { amp: "&", quot: '"', lt: "<", gt: ">", apos: "'" };
const LAST_CODE_POINT = 0x10ffff;

type Fields = Map<string, string>;

function unquoted(token: string): string {
  if (!token.startsWith('"')) return token;
  return token.slice(1, -1).replaceAll(/&(amp|quot|lt|gt|apos|#\d+|#x[\da-f]+);/gi, (whole, name: string) => {
    const code = Number(name.replace("#", "0"));
    return ENTITIES[name.toLowerCase()] ?? (code <= LAST_CODE_POINT ? String.fromCodePoint(code) : whole);
  });
}

/** The fields of the graph, and of each of its nodes and edges. */
function parse(draft: Draft, text: string) {
  const found = { graph: [] as Fields[], node: [] as Fields[], edge: [] as Fields[] };
  const open: Fields[] = [new Map()];
  let key: string | undefined;
  const broken = (at: number, problem: string) =>
    badFile(draft.file, `is not valid GML: line ${text.slice(0, at).split("\n").length} ${problem}.`);

  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith("#")) continue;
    if (token === '"') throw broken(index, "opens a quote that never closes");
    if (key === undefined) {
      if (token === "]" && open.length > 1) open.pop();
      else if (/^[a-z_][\w.-]*$/i.test(token)) key = token.toLowerCase();
      else throw broken(index, `has ${token.slice(0, 40)} where a name belongs`);
      continue;
    }
    if (token === "]") throw broken(index, `gives no value for ${key}`);
    open.at(-1)!.set(key, token === "[" ? "" : unquoted(token));
    if (token === "[") {
      const fields: Fields = new Map();
      if (open.push(fields) > DEEPEST_NESTING) throw broken(index, `nests over ${DEEPEST_NESTING} deep`);
      if (key === "graph" ? open.length === 2 : (key === "node" || key === "edge") && open.length === 3)
        found[key as keyof typeof found].push(fields);
    }
    key = undefined;
  }
  if (open.length > 1 || key !== undefined) throw broken(text.length, "ends before the closing bracket");
  return found;
}

export function readGml(draft: Draft, text: string): void {
  const { graph, node: nodes, edge: edges } = parse(draft, text);
  if (graph.length !== 1) throw badFile(draft.file, `has ${graph.length} graphs, and must have one.`);
  for (const [index, node] of nodes.entries()) draft.addNode(node.get("id"), node, `node ${index + 1}`);

  const isDirected = graph[0]!.get("directed") === "1";
  for (const [index, attributes] of edges.entries()) {
    const [source, target] = [attributes.get("source"), attributes.get("target")];
    for (const end of ["source", "target"]) attributes.delete(end);
    draft.addEdge({ source, target, isDirected, attributes, where: `edge ${index + 1}` });
  }
}
