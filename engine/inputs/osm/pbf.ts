import { inflateSync } from "node:zlib";
import { PbfReader } from "pbf";
import { count } from "../../wording.ts";
import { UnpackedSize } from "../unpacking.ts";
import { MOST_PARTS, type OsmData, type Tags } from "./osm-data.ts";

/** Field numbers and limits of the OSM PBF format. */
const BLOB_HEADER = { type: 1, size: 3 };
const BLOB = { raw: 1, zlib: 3 };
const HEADER = { box: 1, requiredFeatures: 4 };
const BOX = { left: 1, right: 2, top: 3, bottom: 4 };
const BLOCK = { strings: 1, groups: 2, granularity: 17, latitudeOffset: 19, longitudeOffset: 20 };
const GROUP = { nodes: 1, dense: 2, ways: 3, relations: 4 };
const ELEMENT = { id: 1, keys: 2, values: 3 };
const NODE = { latitude: 8, longitude: 9, denseTags: 10 };
const WAY = { nodes: 8 };
const RELATION = { roles: 8, ids: 9, types: 10 };
const MEMBER_TYPES = ["node", "way", "relation"];
const KNOWN_FEATURES = ["OsmSchema-V0.6", "DenseNodes"];
const LARGEST_BLOB_BYTES = 32 * 2 ** 20;
/** In one message. A block usually has 8,000 elements. */
const MOST_VALUES = 2e6;
const LENGTH_BYTES = 4;
const DEFAULT_GRANULARITY = 100;
const NANODEGREES = 1e9;
const CUT_SHORT = "it ends in the middle of a block, as an interrupted download does";

const overfull = (limit: number) => new Error(`a block has more than the limit of ${count(limit)} entries`);

/** One protocol buffer message, whose fields are read on demand. */
class Message {
  readonly #bytes: Uint8Array;
  readonly #positions = new Map<number, number[]>();
  readonly #reader: PbfReader;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    this.#reader = new PbfReader(bytes);
    let fields = 0;
    this.#reader.readFields((field, positions, { pos }) => {
      if (++fields > MOST_PARTS) throw overfull(MOST_PARTS);
      if (!positions.has(field)) positions.set(field, []);
      positions.get(field)!.push(pos);
    }, this.#positions);
    if (this.#reader.pos !== this.#bytes.length) throw new Error("a block is damaged");
  }

  #each<Value>(field: number, read: (reader: PbfReader) => Value): Value[] {
    return (this.#positions.get(field) ?? []).map((position) => {
      this.#reader.pos = position;
      return read(this.#reader);
    });
  }

  bytes = (field: number) => this.#each(field, (reader) => reader.readBytes());
  messages = (field: number) =>
    this.bytes(field)
      .values()
      .map((bytes) => new Message(bytes));
  strings = (field: number) => this.bytes(field).map((bytes) => Buffer.from(bytes).toString());
  integer = (field: number) => this.#each(field, (reader) => reader.readVarint(true))[0];
  zigzag = (field: number) => this.#each(field, (reader) => reader.readSVarint())[0] ?? NaN;

  packed(field: number, read = (reader: PbfReader) => reader.readVarint()): number[] {
    const values: number[] = [];
    for (const bytes of this.bytes(field)) {
      for (const reader = new PbfReader(bytes); reader.pos < bytes.length;)
        if (values.push(read(reader)) > MOST_VALUES) throw overfull(MOST_VALUES);
    }
    return values;
  }

  deltas(field: number): number[] {
    let sum = 0;
    return this.packed(field, (reader) => (sum += reader.readSVarint()));
  }
}

function readHeader(header: Message, data: OsmData): void {
  const unknown = header.strings(HEADER.requiredFeatures).find((name) => !KNOWN_FEATURES.includes(name));
  if (unknown !== undefined)
    throw new Error(`it needs the feature ${unknown}, which a plain extract does not`);
  for (const box of header.messages(HEADER.box)) {
    const degrees = (side: number) => box.zigzag(side) / NANODEGREES;
    data.bounds = [degrees(BOX.left), degrees(BOX.bottom), degrees(BOX.right), degrees(BOX.top)];
  }
}

function readBlock(block: Message, data: OsmData): void {
  const strings = block.messages(BLOCK.strings).next().value?.strings(1) ?? [];
  const granularity = block.integer(BLOCK.granularity) ?? DEFAULT_GRANULARITY;
  const east = block.integer(BLOCK.longitudeOffset) ?? 0;
  const north = block.integer(BLOCK.latitudeOffset) ?? 0;
  const addNode = (id: number, x: number, y: number, tags: Tags | undefined) =>
    data.addNode(id, (east + granularity * x) / NANODEGREES, (north + granularity * y) / NANODEGREES, tags);
  const tagsOf = (element: Message): Tags => {
    const values = element.packed(ELEMENT.values);
    return Object.fromEntries(
      element.packed(ELEMENT.keys).map((key, at) => [strings[key], strings[values[at]!]]),
    );
  };

  for (const group of block.messages(BLOCK.groups)) {
    for (const node of group.messages(GROUP.nodes)) {
      const tags = node.bytes(ELEMENT.keys).length > 0 ? tagsOf(node) : undefined;
      addNode(node.zigzag(ELEMENT.id), node.zigzag(NODE.longitude), node.zigzag(NODE.latitude), tags);
    }
    for (const dense of group.messages(GROUP.dense)) {
      const [xs, ys, pairs] = [
        dense.deltas(NODE.longitude),
        dense.deltas(NODE.latitude),
        dense.packed(NODE.denseTags),
      ];
      let at = 0;
      for (const [index, id] of dense.deltas(ELEMENT.id).entries()) {
        let tags: Tags | undefined;
        // Each node's keys and values end with a 0.
        for (; pairs[at]; at += 2) (tags ??= {})[strings[pairs[at]!]!] = strings[pairs[at + 1]!];
        at += 1;
        addNode(id, xs[index]!, ys[index]!, tags);
      }
    }
    for (const way of group.messages(GROUP.ways)) {
      data.addWay({ id: way.integer(ELEMENT.id)!, nodes: way.deltas(WAY.nodes), tags: tagsOf(way) });
    }
    for (const relation of group.messages(GROUP.relations)) {
      const [roles, types] = [relation.packed(RELATION.roles), relation.packed(RELATION.types)];
      const members = relation
        .deltas(RELATION.ids)
        .map((id, at) => ({ id, role: strings[roles[at]!] ?? "", type: MEMBER_TYPES[types[at]!] ?? "" }));
      data.addRelation({ id: relation.integer(ELEMENT.id)!, members, tags: tagsOf(relation) });
    }
  }
}

function inflated(packed: Uint8Array): Buffer {
  try {
    return inflateSync(packed, { maxOutputLength: LARGEST_BLOB_BYTES });
  } catch {
    throw new Error("a block is damaged, or unpacks to more than the format allows");
  }
}

function contentOf(blob: Message, unpacked: UnpackedSize): Message {
  const [raw, packed] = [blob.bytes(BLOB.raw)[0], blob.bytes(BLOB.zlib)[0]];
  if (raw !== undefined) return new Message(raw);
  if (packed === undefined) throw new Error("its blocks are compressed with something other than zlib");
  const content = inflated(packed);
  unpacked.add(content.length);
  return new Message(content);
}

export function readPbf(bytes: Buffer, data: OsmData, onProgress: (share: number) => void): void {
  const unpacked = new UnpackedSize(bytes.length);
  let position = 0;
  const take = (length: number) => {
    if (!(length >= 0 && position + length <= bytes.length)) throw new Error(CUT_SHORT);
    return bytes.subarray(position, (position += length));
  };
  while (position < bytes.length) {
    const header = new Message(take(take(LENGTH_BYTES).readUInt32BE()));
    const blob = new Message(take(header.integer(BLOB_HEADER.size) ?? 0));
    const [type] = header.strings(BLOB_HEADER.type);
    if (type === "OSMHeader") readHeader(contentOf(blob, unpacked), data);
    if (type === "OSMData") readBlock(contentOf(blob, unpacked), data);
    onProgress(position / bytes.length);
  }
}
