import { meanClustering, neighboursOf } from "../../kernel/network-measures.ts";
import { Network } from "../../kernel/network.ts";
import { badFile, readText, type InputFile } from "../files.ts";
import { Draft } from "./draft.ts";
import { readGml } from "./gml.ts";
import { packNetwork, type NetworkDescription } from "./stored.ts";
import { readEdgeTable, readNodeTable } from "./tables.ts";
import { readXmlGraph } from "./xml.ts";

const LARGEST_FILE_BYTES = 200_000_000;
const OPENING_CHARACTERS = 5000;

export interface NetworkOrder {
  title: string;
  file: InputFile;
  /** A table of nodes, to go with a table of edges. */
  nodes?: InputFile;
  /** For edges whose file does not say. */
  directed?: boolean;
}

function formatOf({ name }: InputFile, text: string) {
  const opening = text.slice(0, OPENING_CHARACTERS);
  if (/\.(graphml|gexf|xml)$/i.test(name) || /^\s*<(\?xml|!--|graphml|gexf)/.test(opening)) return "xml";
  return /\.gml$/i.test(name) || /^[ \t]*graph\s*\[/im.test(opening) ? "gml" : "table";
}

/** Reads an edge list, Gephi's tables, GML, GraphML or GEXF. */
export function importNetwork({ title, file, nodes, directed = false }: NetworkOrder) {
  const text = readText(file, LARGEST_FILE_BYTES);
  const format = formatOf(file, text);
  if (/\.(json|net|paj|dot|gv|mtx)$/i.test(file.name))
    throw badFile(
      file,
      "is in a format that cannot be read. Save it as an edge list, CSV, GML, GraphML or GEXF.",
    );
  if (format !== "table" && (nodes || directed))
    throw badFile(file, "lists its own nodes and directions, so it is imported by itself.");

  const draft = new Draft(nodes ?? file);
  if (nodes) readNodeTable(draft, readText(nodes, LARGEST_FILE_BYTES));
  draft.file = file;
  if (format === "table") readEdgeTable(draft, text, directed);
  else (format === "gml" ? readGml : readXmlGraph)(draft, text);

  const { network, counts, warnings } = draft.finish();
  const ties = network.edges.map(([a, b, kind]) => ({ a, b, kind, strength: 0 }));
  const neighbours = neighboursOf(new Network(counts.nodes, ties));
  const description: Omit<NetworkDescription, "id"> = {
    title,
    counts,
    meanDegree: neighbours.reduce((sum, { length }) => sum + length, 0) / counts.nodes,
    clustering: meanClustering(neighbours),
  };
  return { description, content: packNetwork(network), warnings };
}
