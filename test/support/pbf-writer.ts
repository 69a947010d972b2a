import { deflateSync } from "node:zlib";
import { PbfWriter } from "pbf";
import type { OsmData, Tags } from "../../engine/inputs/osm/osm-data.ts";

const UNITS_IN_A_DEGREE = 1e7;
const MEMBER_TYPES = ["node", "way", "relation"];

export function message(write: (writer: PbfWriter) => void): Uint8Array {
  const writer = new PbfWriter();
  write(writer);
  return writer.finish();
}

export function blob(type: string, block: Uint8Array): Buffer {
  const body = message((writer) => writer.writeBytesField(3, deflateSync(block)));
  const header = message((writer) => {
    writer.writeStringField(1, type);
    writer.writeVarintField(3, body.length);
  });
  return Buffer.concat([Buffer.from(Uint32Array.of(header.length).buffer).reverse(), header, body]);
}

/** An .osm.pbf of one block. */
export const pbfOf = (block: Uint8Array) =>
  Buffer.concat([blob("OSMHeader", new Uint8Array()), blob("OSMData", block)]);

const deltas = (values: number[]) => values.map((value, at) => value - (values[at - 1] ?? 0));

/** A map's elements as a block of OSM PBF, before it is compressed. */
export function blockOf(data: OsmData): Uint8Array {
  const strings = [""];
  const place = (text = "") => (strings.includes(text) ? strings.indexOf(text) : strings.push(text) - 1);
  const element = (id: number, tags: Tags, writeRest: (writer: PbfWriter) => void) =>
    message((writer) => {
      writer.writeVarintField(1, id);
      writer.writePackedVarint(2, Object.keys(tags).map(place));
      writer.writePackedVarint(3, Object.values(tags).map(place));
      writeRest(writer);
    });
  const ids = [...new Set([...data.taggedNodes.keys(), ...data.ways.values().flatMap(({ nodes }) => nodes)])];
  const dense = message((writer) => {
    const along = (axis: number) =>
      ids.map((id) => Math.round(UNITS_IN_A_DEGREE * data.position(id)![axis]!));
    const tagsOf = (id: number) =>
      Object.entries(data.taggedNodes.get(id)?.tags ?? {})
        .flat()
        .map(place);
    writer.writePackedSVarint(1, deltas(ids));
    writer.writePackedSVarint(8, deltas(along(1)));
    writer.writePackedSVarint(9, deltas(along(0)));
    writer.writePackedVarint(
      10,
      ids.flatMap((id) => [...tagsOf(id), 0]),
    );
  });
  const group = message((writer) => {
    writer.writeBytesField(2, dense);
    for (const { id, tags, nodes } of data.ways.values())
      writer.writeBytesField(
        3,
        element(id, tags, (way) => way.writePackedSVarint(8, deltas(nodes))),
      );
    for (const { id, tags, members } of data.relations.values()) {
      const writeMembers = (relation: PbfWriter) => {
        relation.writePackedVarint(
          8,
          members.map(({ role }) => place(role)),
        );
        relation.writePackedSVarint(9, deltas(members.map((member) => member.id)));
        relation.writePackedVarint(
          10,
          members.map(({ type }) => MEMBER_TYPES.indexOf(type)),
        );
      };
      writer.writeBytesField(4, element(id, tags, writeMembers));
    }
  });
  return message((writer) => {
    writer.writeBytesField(
      1,
      message((table) => strings.forEach((text) => table.writeStringField(1, text))),
    );
    writer.writeBytesField(2, group);
  });
}
