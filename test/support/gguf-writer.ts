import { truncateSync, writeFileSync } from "node:fs";

/** Just enough of GGUF version 3 to store the test model. */
export type MetadataValue =
  | { uint32: number }
  | { float32: number }
  | { int32s: number[] }
  | string[]
  | string
  | boolean;

export interface Tensor {
  name: string;
  /** Rows first, as in safetensors. */
  shape: number[];
  values: Float32Array;
  /** It is stored unquantized, as every vector is. */
  isExact?: boolean;
}

const ALIGNMENT = 32;
const BLOCK_VALUES = 32;
const BLOCK_BYTES = 34;
const VALUE_TYPE = { uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 };
const TENSOR_TYPE = { float32: 0, q8: 8 };

const uint32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string) => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
const padding = (length: number) => Buffer.alloc((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);

function list(type: number, items: Buffer[]): Buffer[] {
  return [uint32(VALUE_TYPE.array), uint32(type), uint64(items.length), Buffer.concat(items)];
}

function encode(value: MetadataValue): Buffer[] {
  if (typeof value === "string") return [uint32(VALUE_TYPE.string), text(value)];
  if (typeof value === "boolean") return [uint32(VALUE_TYPE.boolean), Buffer.of(Number(value))];
  if (Array.isArray(value)) return list(VALUE_TYPE.string, value.map(text));
  if ("int32s" in value) return list(VALUE_TYPE.int32, value.int32s.map(uint32));
  if ("uint32" in value) return [uint32(VALUE_TYPE.uint32), uint32(value.uint32)];
  return [uint32(VALUE_TYPE.float32), Buffer.from(Float32Array.of(value.float32).buffer)];
}

/** Q8_0: each block of 32 values is a half-precision scale and 32 signed bytes. */
function quantize(values: Float32Array): Buffer {
  const bytes = Buffer.alloc((values.length / BLOCK_VALUES) * BLOCK_BYTES);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let start = 0, at = 0; start < values.length; start += BLOCK_VALUES, at += BLOCK_BYTES) {
    let largest = 0;
    for (let i = 0; i < BLOCK_VALUES; i++) largest = Math.max(largest, Math.abs(values[start + i]!));
    const scale = largest / 127;
    view.setFloat16(at, scale, true);
    for (let i = 0; i < BLOCK_VALUES; i++) {
      view.setInt8(at + 2 + i, scale === 0 ? 0 : Math.round(values[start + i]! / scale));
    }
  }
  return bytes;
}

export function writeGguf(path: string, metadata: Record<string, MetadataValue>, tensors: Tensor[]) {
  const entries = Object.entries(metadata);
  const header: Buffer[] = [Buffer.from("GGUF"), uint32(3), uint64(tensors.length), uint64(entries.length)];
  for (const [key, value] of entries) header.push(text(key), ...encode(value));

  const data: Buffer[] = [];
  let offset = 0;
  for (const { name, shape, values, isExact } of tensors) {
    const isMatrix = shape.length > 1 && !isExact;
    const bytes = isMatrix ? quantize(values) : Buffer.from(values.buffer);
    const gap = padding(bytes.length);
    header.push(text(name), uint32(shape.length), ...shape.toReversed().map(uint64));
    header.push(uint32(isMatrix ? TENSOR_TYPE.q8 : TENSOR_TYPE.float32), uint64(offset));
    data.push(bytes, gap);
    offset += bytes.length + gap.length;
  }
  const head = Buffer.concat(header);
  writeFileSync(path, Buffer.concat([head, padding(head.length), ...data]));
}

/** A sound header for a model of a terabyte. The file is sparse, so it takes no room. */
export function writeHugeGguf(path: string): void {
  const [rows, columns] = [2 ** 22, 2 ** 16];
  const head = Buffer.concat([
    Buffer.from("GGUF"),
    uint32(3),
    uint64(1),
    uint64(1),
    text("general.architecture"),
    ...encode("llama"),
    text("token_embd.weight"),
    uint32(2),
    uint64(columns),
    uint64(rows),
    uint32(TENSOR_TYPE.float32),
    uint64(0),
  ]);
  writeFileSync(path, head);
  truncateSync(
    path,
    head.length + padding(head.length).length + rows * columns * Float32Array.BYTES_PER_ELEMENT,
  );
}
