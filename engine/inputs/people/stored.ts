import { z } from "zod";
import { InputError } from "../../errors.ts";
import type { Attribute } from "../../kernel/people.ts";
import { requireNoExcess } from "../json.ts";
import { codesFor, EMPTY, UNLISTED, type Cells, type Codes } from "./cells.ts";
import type { Mapping } from "./mapping.ts";
import type { DecimalMark } from "./numbers.ts";
import { MOST_ROWS } from "./sheet.ts";

/**
 * A population is stored by column, so that a few people or one column can be read without the rest: this mark, the
 * version, the header's length, the header as JSON, and then for each column its list of values as JSON, its cells,
 * and any missing codes that the cells cannot hold, as JSON.
 */
const MARK = "\0PPL";
const VERSION = 1;
const PREAMBLE_BYTES = 12;
const ALIGNMENT = 8;
/** SQLite takes a little more in one value. */
const LARGEST_BYTES = 500e6;
const ARRAYS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: Float64Array };

const MOST_DECIMALS = 6;
/** Numbers with few decimals are stored as whole ones, above this. 0 is then none. */
const WHOLE_ZERO = 2 ** 31;

/** A cell is a place in the list, or in a column with no list the number itself, with NaN for none. */
export interface StoredColumn {
  id: string;
  list: { texts: string[]; meanings: Attribute[] } | null;
  cellBytes: keyof typeof ARRAYS;
  cellAt(row: number): number;
  /** In a column with no list, what was written in the rows that count as missing. */
  missing?: [text: string, rows: number[]][];
}

interface Header {
  rows: number;
  /** Of the imported columns, which come in this order after the ids. */
  mapping: Mapping;
  blocks: {
    id: string;
    at: number;
    listBytes: number;
    cellBytes: keyof typeof ARRAYS;
    scale?: number;
    missingBytes?: number;
  }[];
}

const whole = z.int().nonnegative();
const headerSchema = z.object({
  rows: whole.max(MOST_ROWS),
  mapping: z.object({ columns: z.array(z.object({ name: z.string() })) }),
  blocks: z.array(
    z.object({ id: z.string(), at: whole, listBytes: whole, cellBytes: z.literal([1, 2, 4, 8]) }),
  ),
});
const listSchema = z.object({ texts: z.array(z.string()), meanings: z.array(z.unknown()) }).nullable();

/** The power of ten that makes all of a column's numbers whole and small enough for four bytes, if there is one. */
function scaleOf(column: StoredColumn, rows: number): number | undefined {
  let scale = 1;
  let largest = 0;
  for (let row = 0; row < rows; row++) {
    const value = column.cellAt(row) || 0;
    largest = Math.max(largest, Math.abs(value));
    while (Math.round(value * scale) / scale !== value)
      if ((scale *= 10) > 10 ** MOST_DECIMALS) return undefined;
  }
  return largest * scale < WHOLE_ZERO - 1 ? scale : undefined;
}

const aligned = (bytes: number) => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

export function packColumns(rows: number, mapping: Mapping, columns: StoredColumn[]): Uint8Array {
  const lists = columns.map(({ list }) => Buffer.from(JSON.stringify(list)));
  const missing = columns.map((column) => column.missing && Buffer.from(JSON.stringify(column.missing)));
  let end = 0;
  const blocks = columns.map((column, index) => {
    const scale = column.list ? undefined : scaleOf(column, rows);
    const cellBytes = scale === undefined ? column.cellBytes : 4;
    const missingBytes = missing[index]?.length;
    const block = { id: column.id, at: end, listBytes: lists[index]!.length, cellBytes, scale, missingBytes };
    end += aligned(block.listBytes) + aligned(rows * cellBytes) + aligned(missingBytes ?? 0);
    return block;
  });
  const header = Buffer.from(JSON.stringify({ rows, mapping, blocks } satisfies Header));
  const start = aligned(PREAMBLE_BYTES + header.length);
  if (start + end > LARGEST_BYTES)
    throw new InputError(
      "bad-file",
      `The people would take more than the limit of ${LARGEST_BYTES / 1e6} MB. Import fewer columns.`,
    );
  // Shared memory leaves the thread without being copied.
  const content = Buffer.from(new SharedArrayBuffer(start + end));
  content.write(MARK, "latin1");
  content.writeUInt32LE(VERSION, 4);
  content.writeUInt32LE(header.length, 8);
  content.set(header, PREAMBLE_BYTES);
  for (const [index, { at, listBytes, cellBytes, scale }] of blocks.entries()) {
    content.set(lists[index]!, start + at);
    const cells = new ARRAYS[cellBytes](
      content.buffer as ArrayBufferLike as ArrayBuffer,
      start + at + aligned(listBytes),
      rows,
    );
    content.set(missing[index] ?? [], cells.byteOffset + aligned(cells.byteLength));
    const column = columns[index]!;
    for (let row = 0; row < rows; row++) {
      const cell = column.cellAt(row);
      cells[row] = scale === undefined ? cell : Math.round(cell * scale) + WHOLE_ZERO || 0;
    }
  }
  return content;
}

export const isPacked = (content: Uint8Array) =>
  Buffer.from(content.subarray(0, MARK.length)).toString("latin1") === MARK;

export class PackedColumns {
  readonly header: Header;
  readonly #content: Buffer<ArrayBuffer>;
  readonly #start: number;
  readonly #blocks: Map<string, Header["blocks"][number]>;

  constructor(title: string, stored: Uint8Array) {
    const { buffer, byteOffset, length } =
      stored.byteOffset % ALIGNMENT === 0 ? stored : new Uint8Array(stored);
    const content = Buffer.from(buffer as ArrayBuffer, byteOffset, length);
    if (content.readUInt32LE(4) > VERSION)
      throw new InputError("newer-format", `${title} was stored by a newer Populace. Update to use it.`);
    const headerEnd = PREAMBLE_BYTES + content.readUInt32LE(8);
    this.#content = content;
    this.header = this.#jsonAt(PREAMBLE_BYTES, headerEnd) as Header;
    this.#start = aligned(headerEnd);
    this.#blocks = new Map(this.header.blocks.map((block) => [block.id, block]));
  }

  #jsonAt(start: number, end: number): unknown {
    const json = this.#content.toString("utf8", start, end);
    requireNoExcess({ name: "The stored population" }, json);
    return JSON.parse(json);
  }

  /** For content that came from elsewhere. It throws where a column cannot be read at all. */
  isSound(): boolean {
    const { blocks, mapping } = this.header;
    if (!z.validate(headerSchema, this.header) || blocks.length !== mapping.columns.length + 1) return false;
    let end = 0;
    return blocks.every(({ id, at, listBytes }) => {
      const followsOn = at >= end && this.#blocks.size === blocks.length;
      end = at + listBytes;
      return followsOn && z.validate(listSchema, this.#read(id).list);
    });
  }

  #read(id: string) {
    const { at, listBytes, cellBytes, scale } = this.#blocks.get(id)!;
    const first = this.#start + at;
    const { buffer, byteOffset } = this.#content;
    const cells = new ARRAYS[cellBytes](buffer, byteOffset + first + aligned(listBytes), this.header.rows);
    return {
      list: this.#jsonAt(first, first + listBytes) as StoredColumn["list"],
      cells,
      numberAt: (row: number) =>
        scale === undefined ? cells[row]! : ((cells[row] || NaN) - WHOLE_ZERO) / scale,
    };
  }

  reader(id: string): (row: number) => Attribute {
    if (!this.#blocks.has(id)) return () => null;
    const { list, cells, numberAt } = this.#read(id);
    if (list === null) return (row) => (Number.isNaN(numberAt(row)) ? null : numberAt(row));
    const { meanings } = list;
    return (row) => meanings[cells[row]!]!;
  }

  #missingOf(id: string): NonNullable<StoredColumn["missing"]> {
    const { at, listBytes, cellBytes, missingBytes } = this.#blocks.get(id)!;
    if (missingBytes === undefined) return [];
    const first = this.#start + at + aligned(listBytes) + aligned(this.header.rows * cellBytes);
    return this.#jsonAt(first, first + missingBytes) as [string, number[]][];
  }

  /** As the file had them, so that they can be mapped anew. `mark` is the one that they were read with. */
  cellsOf(id: string, mark: DecimalMark | undefined): Cells {
    const { list, cells, numberAt } = this.#read(id);
    if (list !== null) return { texts: list.texts, codes: cells as Codes };
    const numbers = new Float64Array(cells.length).map((_, row) => numberAt(row));
    const missing = this.#missingOf(id);
    const texts = ["", ""];
    const codes = codesFor(texts.length + missing.length, cells.length);
    for (const row of codes.keys()) codes[row] = Number.isNaN(numbers[row]) ? EMPTY : UNLISTED;
    for (const [text, rows] of missing) {
      const code = texts.push(text) - 1;
      for (const row of rows) codes[row] = code;
    }
    return { texts, codes, numbers, mark };
  }
}
