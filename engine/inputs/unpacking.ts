import { gunzipSync } from "node:zlib";
import { InputError } from "../errors.ts";
import { count } from "../wording.ts";

/** Past this size, a file may unpack to at most so many times its own. */
const HARMLESS_BYTES = 100e6;
const MOST_COMPRESSION = 300;

function limitFor(packedBytes: number, mostBytes: number): number {
  return Math.min(mostBytes, Math.max(HARMLESS_BYTES, MOST_COMPRESSION * packedBytes));
}

/** Counts what a compressed file unpacks to, and stops a small one that would fill the memory or the disk. */
export class UnpackedSize {
  readonly #limit: number;
  #bytes = 0;

  constructor(packedBytes: number, mostBytes = Infinity) {
    this.#limit = limitFor(packedBytes, mostBytes);
  }

  /** Its error is for the caller to word as a fault of the file. */
  add(bytes: number): void {
    if ((this.#bytes += bytes) <= this.#limit) return;
    throw new Error(
      `it would unpack to more than ${count(this.#limit / 1e6)} MB, the limit for a file of its size`,
    );
  }
}

/** Unpacks what Populace stored, which may have come in a stranger's bundle. `what` begins a sentence. */
export function gunzipStored(what: string, packed: Uint8Array, mostBytes: number): Buffer {
  const limit = limitFor(packed.length, mostBytes);
  try {
    return gunzipSync(packed, { maxOutputLength: limit });
  } catch {
    throw new InputError("bad-file", `${what} is damaged, or unpacks to more than ${count(limit / 1e6)} MB.`);
  }
}
