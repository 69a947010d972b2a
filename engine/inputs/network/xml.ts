import { InputError, messageOf } from "../../errors.ts";
import { badFile } from "../files.ts";
import { inPieces, strictParser, type Attributes, type Tag } from "../strict-xml.ts";
import type { Draft } from "./draft.ts";

interface Element {
  own: Attributes;
  data: Map<string, string>;
}

/** GraphML and GEXF differ only in how they declare attributes and direction, so one pass reads either. */
export function readXmlGraph(draft: Draft, text: string): void {
  const xml = strictParser();
  /** The names of attributes, by `node` or `edge` and their key. */
  const names = new Map<string, string>();
  const defaults = new Map<string, string>();
  const open: Element[] = [];
  const seen = { node: 0, edge: 0, graph: 0 };
  let root: string | undefined;
  let [isDirected, owner, declared, content] = [false, "", "", ""];

  const declare = (of: string, { id, title, "attr.name": name }: Attributes) => {
    const meaning = (name ?? title ?? "").toLowerCase();
    for (const kind of of === "all" ? ["node", "edge"] : [of]) names.set(`${kind} ${id}`, meaning);
    draft.requireFewAttributes(names);
    declared = of === "node" ? "" : meaning;
  };
  const set = (key: string | undefined, value: string) => {
    const data = open.at(-1)?.data.set(names.get(`${owner} ${key}`) ?? key?.toLowerCase() ?? "", value);
    if (data) draft.requireFewAttributes(data);
  };

  xml.onopentag = ({ name, attributes: own }: Tag) => {
    root ??= name;
    if (root !== "graphml" && root !== "gexf") throw new Error(`it begins with <${root}>`);
    content = "";
    if (name === "hyperedge") throw new Error("it has hyperedges, and a tie joins only two");
    if (name === "graph" && open.length === 0) {
      if (++seen.graph > 1) throw new Error("it has several graphs");
      isDirected = (own.edgedefault ?? own.defaultedgetype)?.toLowerCase() === "directed";
    } else if (name === "key") declare(own.for ?? "all", own);
    else if (name === "attributes") owner = own.class ?? "";
    else if (name === "attribute") declare(owner, own);
    else if (name === "attvalue") set(own.for ?? own.id, own.value ?? "");
    else if (name === "node" || name === "edge") {
      owner = name;
      open.push({ own, data: new Map(name === "edge" ? defaults : []) });
    }
  };
  xml.ontext = xml.oncdata = (part) => void (content += part);
  xml.onclosetag = (name) => {
    if (name === "default" && declared) defaults.set(declared, content);
    if (name === "data") set((xml.tag!.attributes as Attributes).key, content);
    if (name !== "node" && name !== "edge") return;
    const { own, data } = open.pop()!;
    const where = `${name} ${++seen[name]}`;
    if (name === "node") return draft.addNode(own.id, own.label ? data.set("label", own.label) : data, where);
    for (const key of ["weight", "kind"]) if (own[key] !== undefined) data.set(key, own[key]);
    const direction = (own.directed ?? own.type)?.toLowerCase();
    draft.addEdge({
      source: own.source,
      target: own.target,
      isDirected: direction === undefined ? isDirected : ["true", "1", "directed"].includes(direction),
      attributes: data,
      where,
    });
  };
  try {
    for (const piece of inPieces(text.trimStart())) xml.write(piece);
    if (xml.tags.length > 0) throw new Error("it ends before its closing tag");
    xml.close();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw badFile(draft.file, `cannot be read as GraphML or GEXF: ${messageOf(error)}.`);
  }
}
