import { count } from "../../wording.ts";
import { strictParser, type Attributes, type Tag } from "../strict-xml.ts";
import type { UnpackedSize } from "../unpacking.ts";
import { MOST_PARTS, type OsmData, type OsmRelation, type Tags } from "./osm-data.ts";

const ELEMENTS = ["node", "way", "relation"];

interface OpenElement {
  attributes: Attributes;
  tags: Tags | undefined;
  nodes: number[];
  members: OsmRelation["members"];
}

const numberIn = (text: string | undefined) => Number(text?.trim() || NaN);

function add(data: OsmData, name: string, { attributes, tags, nodes, members }: OpenElement): void {
  // Editors keep what the user deleted in the file, and mark it.
  if (attributes.action === "delete" || attributes.visible === "false") return;
  const id = numberIn(attributes.id);
  if (name === "node") data.addNode(id, numberIn(attributes.lon), numberIn(attributes.lat), tags);
  else if (name === "way") data.addWay({ id, nodes, tags: tags ?? {} });
  else data.addRelation({ id, members, tags: tags ?? {} });
}

export async function readXml(
  chunks: AsyncIterable<Uint8Array>,
  data: OsmData,
  unpacked: UnpackedSize,
): Promise<void> {
  const xml = strictParser();
  let open: OpenElement | undefined;
  let root: string | undefined;
  let parts = 0;
  xml.onopentag = ({ name, attributes }: Tag) => {
    root ??= name;
    if (root !== "osm") throw new Error(`it begins with <${root}> and not <osm>`);
    parts = ELEMENTS.includes(name) ? 0 : parts + 1;
    if (parts > MOST_PARTS) throw new Error(`an element has more than ${count(MOST_PARTS)} parts`);
    const { k, v, ref, type = "", role = "" } = attributes;
    if (ELEMENTS.includes(name)) open = { attributes, tags: undefined, nodes: [], members: [] };
    else if (name === "tag" && open && k !== undefined) (open.tags ??= {})[k] = v;
    else if (name === "nd" && ref !== undefined) open?.nodes.push(numberIn(ref));
    else if (name === "member") open?.members.push({ type, role, id: numberIn(ref) });
    else if (name === "bounds" && open === undefined) {
      const { minlon, minlat, maxlon, maxlat } = attributes;
      data.bounds ??= [numberIn(minlon), numberIn(minlat), numberIn(maxlon), numberIn(maxlat)];
    }
  };
  xml.onclosetag = (name) => {
    if (!ELEMENTS.includes(name) || open === undefined) return;
    add(data, name, open);
    open = undefined;
  };
  xml.ontext = (text) => {
    // Overpass reports a query that ran out of time or memory inside a well-formed, partial answer.
    if (xml.tag?.name === "remark" && text.includes("error"))
      throw new Error(`it is incomplete (${text.trim()})`);
  };

  for await (const chunk of chunks) {
    unpacked.add(chunk.length);
    xml.write(chunk);
  }
  if (xml.tags.length > 0) throw new Error("it ends before its closing tag, as an interrupted download does");
  xml.close();
}
