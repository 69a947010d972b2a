import { readFileSync } from "node:fs";
import { join } from "node:path";
import { constants, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { ROOT } from "./files.ts";

const MEGABYTE = 1e6;
const DEFLATED = 8;
const SAV_HEADER_BYTES = 176;
const SAV_COMPRESSION_AT = 72;
const SAV_END = [999, 0];

export const repeated = (part: Uint8Array, times: number) => Buffer.alloc(part.length * times, part);
export const int32s = (...values: number[]) => Buffer.from(Int32Array.from(values).buffer);
export const int64s = (...values: number[]) => Buffer.from(BigInt64Array.from(values, BigInt).buffer);
export const joined = (...parts: (string | Uint8Array)[]) =>
  Buffer.concat(parts.map((part) => Buffer.from(part)));
export const fixture = (name: string) => readFileSync(join(ROOT, "test/fixtures/people", name));

/** A gigabyte of spaces after a beginning, in about a megabyte. */
export const gzipBomb = (beginning: string) =>
  joined(gzipSync(beginning), repeated(gzipSync(" ".repeat(MEGABYTE)), 1000));

export interface ZipPart {
  deflated: Buffer;
  /** As the directory states it, and as the part's own header does. */
  sizes: [number, number];
}

export const honest = (content: string | Buffer): ZipPart => {
  const bytes = Buffer.from(content);
  return { deflated: deflateRawSync(bytes), sizes: [bytes.length, bytes.length] };
};

/** Two gigabytes of spaces in about two megabytes, which may claim to be less. */
export function bomb(sizes: ZipPart["sizes"] = [2e9, 2e9]): ZipPart {
  const block = deflateRawSync(" ".repeat(MEGABYTE), { finishFlush: constants.Z_FULL_FLUSH });
  return { deflated: joined(repeated(block, 2000), deflateRawSync("")), sizes };
}

/** Zip libraries write only true sizes. */
export function rawZip(parts: Record<string, ZipPart>): Buffer {
  const [files, directory]: [Buffer[], Buffer[]] = [[], []];
  const int16s = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
  for (const [name, { deflated, sizes }] of Object.entries(parts)) {
    const fields = (size: number) =>
      joined(int16s(20, 0, DEFLATED, 0, 0), int32s(0, deflated.length, size), int16s(name.length, 0));
    const offset = Buffer.concat(files).length;
    files.push(joined("PK\x03\x04", fields(sizes[1]), name, deflated));
    directory.push(
      joined("PK\x01\x02", int16s(20), fields(sizes[0]), int16s(0, 0, 0), int32s(0, offset), name),
    );
  }
  const [body, list] = [Buffer.concat(files), Buffer.concat(directory)];
  return joined(
    body,
    list,
    "PK\x05\x06",
    int16s(0, 0, files.length, files.length),
    int32s(list.length, body.length),
    int16s(0),
  );
}

export const SAV_VARIABLE = joined(int32s(2, 0, 0, 0, 0, 0), "AGE     ");

/** An SPSS file of these records. With blocks, it is a .zsav. */
export function savOf(records: Buffer, blocks?: Buffer): Buffer {
  const header = fixture("plain.sav").subarray(0, SAV_HEADER_BYTES);
  header.writeInt32LE(blocks ? 2 : 0, SAV_COMPRESSION_AT);
  return joined(header, records, int32s(...SAV_END), ...(blocks ? [int64s(0, 2 ** 40, 0), blocks] : []));
}

export const savBlocks = (bytes: number, times: number) => repeated(deflateSync(Buffer.alloc(bytes)), times);

/** A Stata file with these bytes written after a tag. */
export function dtaWith(tag: string, bytes: Buffer, offset = 0): Buffer {
  const file = fixture("release-119.dta");
  file.set(bytes, file.indexOf(tag) + tag.length + offset);
  return file;
}

/** Ten entities, each ten of the one before. */
export const LAUGHS = `<!DOCTYPE x [<!ENTITY e0 "ha">${Array.from({ length: 10 }, (_, level) => `<!ENTITY e${level + 1} "${`&e${level};`.repeat(10)}">`).join("")}]>`;
