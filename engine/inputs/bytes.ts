import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { badFile, type InputFile } from "./files.ts";

const CHUNK_BYTES = 2 ** 20;
const LONGEST_FIELD_BYTES = 64e6;

/** Called with the share of the file that has been read. */
export type OnRead = (share: number) => void;

export function* chunksOf({ path }: InputFile, onRead?: OnRead): Generator<Buffer, void> {
  const descriptor = openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    for (let done = 0; ;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(descriptor, chunk);
      if (length === 0) return;
      onRead?.((done += length) / size);
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Reads a binary file from front to back, holding little of it at a time. */
export class Bytes {
  isLittleEndian = true;
  /** How many bytes have been read. */
  position = 0;
  readonly #file: InputFile;
  readonly #chunks: Iterator<Buffer, void>;
  #buffer: Buffer = Buffer.alloc(0);
  #view = new DataView(this.#buffer.buffer);
  #at = 0;

  constructor(file: InputFile, chunks: Iterator<Buffer, void>) {
    this.#file = file;
    this.#chunks = chunks;
  }

  damaged(what: string) {
    return badFile(this.#file, `is damaged: ${what}.`);
  }

  /** Whether this many bytes are still to come. */
  has(length: number): boolean {
    let held = this.#buffer.length - this.#at;
    if (held >= length) return true;
    const parts = [this.#buffer.subarray(this.#at)];
    while (held < length) {
      const { done, value } = this.#chunks.next();
      if (done) break;
      parts.push(value);
      held += value.length;
    }
    if (parts.length === 1) return false;
    this.#buffer = Buffer.concat(parts);
    this.#view = new DataView(this.#buffer.buffer, this.#buffer.byteOffset, held);
    this.#at = 0;
    return held >= length;
  }

  #advance(length: number): number {
    if (!(length >= 0 && length <= LONGEST_FIELD_BYTES)) throw this.damaged("it states an impossible length");
    if (!this.has(length)) throw this.damaged("it ends too soon, as an interrupted download does");
    this.position += length;
    this.#at += length;
    return this.#at - length;
  }

  take(length: number): Buffer {
    const at = this.#advance(length);
    return this.#buffer.subarray(at, at + length);
  }

  skip(length: number): void {
    this.#advance(length);
  }

  /** Up to this many of the bytes to come, which stay unread. */
  ahead(length: number): Buffer {
    this.has(length);
    return this.#buffer.subarray(this.#at, this.#at + length);
  }

  peek(length: number): string {
    return this.ahead(length).toString("latin1");
  }

  /** Of up to eight bytes, and exact below 2^53. */
  unsigned(length: number): number {
    const at = this.#advance(length);
    let value = 0;
    for (let byte = 0; byte < length; byte++)
      value = 256 * value + this.#buffer[at + (this.isLittleEndian ? length - 1 - byte : byte)]!;
    return value;
  }

  signed(length: 1 | 2 | 4): number {
    const unused = 32 - 8 * length;
    return (this.unsigned(length) << unused) >> unused;
  }

  float(length: 4 | 8): number {
    const at = this.#advance(length);
    return length === 4
      ? this.#view.getFloat32(at, this.isLittleEndian)
      : this.#view.getFloat64(at, this.isLittleEndian);
  }

  /** Reads a part of the file on its own. */
  within(part: Buffer | Iterator<Buffer, void>): Bytes {
    const inner = new Bytes(this.#file, Buffer.isBuffer(part) ? [part].values() : part);
    inner.isLittleEndian = this.isLittleEndian;
    return inner;
  }

  [Symbol.dispose](): void {
    this.#chunks.return?.();
  }
}
