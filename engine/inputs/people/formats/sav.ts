import { statSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { messageOf } from "../../../errors.ts";
import { Bytes, chunksOf, type OnRead } from "../../bytes.ts";
import { badFile, type InputFile } from "../../files.ts";
import { UnpackedSize } from "../../unpacking.ts";
import { SheetWriter, type Sheet } from "../sheet.ts";
import { dateText } from "./dates.ts";
import { readDictionary, SLOT_BYTES, type SavVariable } from "./sav-dictionary.ts";

const COMPRESSION = { none: 0, zlib: 2 };
/** In compressed data, a byte stands for a small whole number, or for one of these. */
const COMMANDS = { padding: 0, end: 252, literal: 253, spaces: 254, missing: 255 };
const SYSTEM_MISSING = -Number.MAX_VALUE;
const SPACES = Buffer.alloc(SLOT_BYTES, " ");
/** DATE, DATETIME, ADATE, JDATE, EDATE, SDATE and YMDHMS, which count seconds from the Gregorian reform. */
const DATE_FORMATS = [20, 22, 23, 24, 38, 39, 41];
const EPOCH = Date.UTC(1582, 9, 14);
const HEADER = { before: 64, after: 84 };
/** SPSS packs blocks of just under 4 MiB, which deflate cannot enlarge past this. */
const LARGEST_BLOCK_BYTES = 5e6;
const MOST_BLOCKS = 5000;

/** The blocks' sizes are at the end of the file, but zlib tells where each stops. */
function* inflated(file: InputFile, bytes: Bytes): Generator<Buffer, void> {
  const [, end] = [bytes.unsigned(8), bytes.unsigned(8), bytes.unsigned(8)];
  const unpacked = new UnpackedSize(statSync(file.path).size);
  for (let blocks = 1; bytes.position < end; blocks++) {
    if (blocks > MOST_BLOCKS) throw bytes.damaged(`it has more than ${MOST_BLOCKS} compressed blocks`);
    const ahead = bytes.ahead(LARGEST_BLOCK_BYTES);
    let block;
    try {
      const result: unknown = inflateSync(ahead, { info: true, maxOutputLength: 10 * LARGEST_BLOCK_BYTES });
      block = result as { buffer: Buffer; engine: { bytesWritten: number } };
    } catch {
      throw bytes.damaged("its compressed data cannot be unpacked");
    }
    try {
      unpacked.add(block.buffer.length);
    } catch (error) {
      throw badFile(file, `cannot be read: ${messageOf(error)}. Save it as .sav.`);
    }
    bytes.skip(block.engine.bytesWritten);
    yield block.buffer;
  }
}

/** The cases, as a run of values of eight bytes each. */
class Slots {
  readonly #bytes: Bytes;
  /** Nothing, where the data are not compressed. */
  readonly #bias: number | undefined;
  #commands: Uint8Array = new Uint8Array();
  #at = 0;

  constructor(bytes: Bytes, bias: number | undefined) {
    this.#bytes = bytes;
    this.#bias = bias;
  }

  #peek(): number {
    if (this.#bias === undefined) return this.#bytes.has(1) ? COMMANDS.literal : COMMANDS.end;
    for (; ; this.#at++) {
      if (this.#at >= this.#commands.length) {
        if (!this.#bytes.has(1)) return COMMANDS.end;
        [this.#commands, this.#at] = [this.#bytes.take(SLOT_BYTES), 0];
      }
      if (this.#commands[this.#at] !== COMMANDS.padding) return this.#commands[this.#at]!;
    }
  }

  get isAtEnd(): boolean {
    return this.#peek() === COMMANDS.end;
  }

  #next(): number {
    const command = this.#peek();
    if (command === COMMANDS.end)
      throw this.#bytes.damaged("it ends too soon, as an interrupted download does");
    this.#at++;
    return command;
  }

  number(): number {
    const command = this.#next();
    if (command === COMMANDS.literal) return this.#bytes.float(8);
    return command > COMMANDS.literal ? SYSTEM_MISSING : command - this.#bias!;
  }

  text(width: number): Buffer {
    const slots = Array.from({ length: Math.ceil(width / SLOT_BYTES) }, () =>
      this.#next() === COMMANDS.literal ? this.#bytes.take(SLOT_BYTES) : SPACES,
    );
    return Buffer.concat(slots, width);
  }
}

function readerOf(
  variable: SavVariable,
  slots: Slots,
  decode: (text: Buffer) => string,
  missing: Set<string>,
) {
  const { widths, format, missingRange: [low, high] = [Infinity, -Infinity] } = variable;
  if (widths.length > 0) return () => decode(Buffer.concat(widths.map((width) => slots.text(width))));
  const isDate = DATE_FORMATS.includes(format);
  return () => {
    const value = slots.number();
    if (value === SYSTEM_MISSING || !Number.isFinite(value)) return "";
    if (value >= low && value <= high) missing.add(String(value));
    return isDate && !missing.has(String(value)) ? dateText(EPOCH + 1000 * value) : value;
  };
}

/** SPSS's system files: plain, compressed, or packed with zlib as .zsav. */
export function readSav(file: InputFile, onRead: OnRead): Sheet {
  using bytes = new Bytes(file, chunksOf(file, onRead));
  bytes.take(HEADER.before);
  bytes.isLittleEndian = bytes.take(4)[0] !== 0;
  const [, compression, weightSlot, cases] = [
    bytes.signed(4),
    bytes.signed(4),
    bytes.signed(4),
    bytes.signed(4),
  ];
  const bias = bytes.float(8);
  bytes.take(HEADER.after);
  const { variables, decode, weight } = readDictionary(file, bytes, weightSlot);
  if (variables.length === 0) throw bytes.damaged("it has no variables");

  const data = compression === COMPRESSION.zlib ? bytes.within(inflated(file, bytes)) : bytes;
  const slots = new Slots(data, compression === COMPRESSION.none ? undefined : bias);
  const writer = new SheetWriter(file, "row");
  const columns = variables.map((variable) => {
    const { name, question, labels } = variable;
    const missing = new Set(variable.missing);
    const cells = writer.addColumn({ name, question, labels, isWeight: name === weight });
    return { cells, missing, read: readerOf(variable, slots, decode, missing) };
  });
  // A writer that does not know the number of cases gives -1.
  for (let line = 1; cases < 0 ? !slots.isAtEnd : line <= cases; line++) {
    const row = writer.addRow(line);
    for (const { cells, read } of columns) cells.set(row, read());
  }
  for (const [index, { missing }] of columns.entries()) writer.variables[index]!.missing = [...missing];
  return writer.finish();
}
