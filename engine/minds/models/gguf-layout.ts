import { Bytes, chunksOf } from "../../inputs/bytes.ts";

const VERSIONS = [2, 3];
/** By the number of a value's type. The two without a size are a text and a list. */
const VALUE_BYTES = [1, 1, 2, 2, 4, 4, 4, 1, undefined, undefined, 8, 8, 8];
const TYPES = { text: 8, list: 9 };
const MOST_DIMENSIONS = 4;
/** A vocabulary takes about four entries for each token. */
const MOST = { keys: 100_000, tensors: 100_000, entries: 10e6, nameBytes: 1000, headerBytes: 256e6 };

/**
 * Walks a GGUF file's header, and throws unless all that it announces is there. The library's reader takes what lies past
 * the end of a file for zeros, so one wrong count would have it fill the memory.
 */
export function requireSoundLayout(path: string): void {
  const file = { path, name: "the file" };
  using bytes = new Bytes(file, chunksOf(file));
  let entries = 0;
  const amount = (most: number) => {
    const stated = bytes.unsigned(8);
    if (stated > most) throw bytes.damaged("it states an impossible length");
    return stated;
  };
  const passValue = (type: number) => {
    const length = type === TYPES.text ? amount(MOST.headerBytes - bytes.position) : VALUE_BYTES[type];
    if (length === undefined) throw bytes.damaged(`it has a value of the unknown type ${type}`);
    bytes.skip(length);
  };

  bytes.skip("GGUF".length);
  const version = bytes.unsigned(4);
  if (!VERSIONS.includes(version)) throw new Error(`it has version ${version} of the format, and not 2 or 3`);
  const [tensors, keys] = [amount(MOST.tensors), amount(MOST.keys)];
  for (let key = 0; key < keys; key++) {
    bytes.skip(amount(MOST.nameBytes));
    const type = bytes.unsigned(4);
    const isList = type === TYPES.list;
    const [entryType, length] = isList ? [bytes.unsigned(4), amount(MOST.entries - entries)] : [type, 1];
    entries += length;
    for (let entry = 0; entry < length; entry++) passValue(entryType);
  }
  for (let tensor = 0; tensor < tensors; tensor++) {
    bytes.skip(amount(MOST.nameBytes));
    const dimensions = bytes.unsigned(4);
    if (dimensions > MOST_DIMENSIONS) throw bytes.damaged(`a tensor has ${dimensions} dimensions`);
    for (let dimension = 0; dimension < dimensions; dimension++) amount(Number.MAX_SAFE_INTEGER);
    // Its type, and then where its values begin.
    bytes.skip(4);
    amount(Number.MAX_SAFE_INTEGER);
  }
}
