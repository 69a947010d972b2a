import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { basename } from "node:path";
import type { GgufFileInfo } from "node-llama-cpp";
import { InputError } from "../../errors.ts";
import { causeOf } from "../../inputs/files.ts";
import type { ModelKind } from "../language-model.ts";
import { detectDevice, fitOn, llama, llamaLibrary, neededBytes, usableBytes } from "../llama/device.ts";
import { requireSoundLayout } from "./gguf-layout.ts";

const MAGIC = "GGUF";
const SPLIT_SUFFIX = /-\d{5}-of-(\d{5})\.gguf$/;

function size(bytes: number): string {
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

export function modelName(path: string): string {
  return basename(path)
    .replace(SPLIT_SUFFIX, "")
    .replace(/\.gguf$/i, "");
}

/** Large models come as several numbered files. */
export function partsOf(path: string): string[] {
  const total = SPLIT_SUFFIX.exec(path)?.[1];
  if (total === undefined) return [path];
  return Array.from({ length: Number(total) }, (_, index) =>
    path.replace(SPLIT_SUFFIX, `-${String(index + 1).padStart(total.length, "0")}-of-${total}.gguf`),
  );
}

async function checkedSize(path: string): Promise<number> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new InputError("model-missing", `There is no model file at ${path}.`);
  const file = await open(path);
  const { buffer } = await file
    .read(Buffer.alloc(MAGIC.length), 0, MAGIC.length, 0)
    .finally(() => file.close());
  if (buffer.toString() !== MAGIC)
    throw new InputError("model-not-gguf", `${basename(path)} is not a GGUF model file.`);
  return stats.size;
}

function truncated(path: string, detail: string): InputError {
  return new InputError(
    "model-truncated",
    `${basename(path)} is truncated or damaged: ${detail}. Download it again.`,
  );
}

async function fromHeader<Value>(path: string, read: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    throw truncated(path, `its header cannot be read (${causeOf(error).replace(/^.* is damaged: /, "")})`);
  }
}

async function readHeader(path: string): Promise<{ header: GgufFileInfo; tensorBytes: number }> {
  await fromHeader(path, () => partsOf(path).forEach(requireSoundLayout));
  const [{ GgufInsights, readGgufFileInfo }, bindings] = [await llamaLibrary(), await llama()];
  return fromHeader(path, async () => {
    const header = await readGgufFileInfo(path, { sourceType: "filesystem", logWarnings: false });
    if (header.metadata.general?.architecture === undefined) throw new Error("it names no architecture");
    return { header, tensorBytes: (await GgufInsights.from(header, bindings)).modelSize };
  });
}

/** Refuses, from the header alone, a file that llama.cpp would fail on or that would exhaust memory. */
export async function checkGguf(path: string): Promise<ModelKind> {
  let bytes = 0;
  for (const part of partsOf(path)) bytes += await checkedSize(part);
  const { header, tensorBytes } = await readHeader(path);

  const expected = (header.totalMetadataSize ?? 0) + (header.totalTensorInfoSize ?? 0) + tensorBytes;
  if (bytes < expected)
    throw truncated(path, `it has ${size(bytes)} of the ${size(expected)} that its header describes`);

  const device = await detectDevice();
  if (fitOn(device, bytes) === "no") {
    throw new InputError(
      "model-too-large",
      `${modelName(path)} needs about ${size(neededBytes(bytes))} of memory, and this computer can give ` +
        `${size(usableBytes(device))}. Choose a smaller model.`,
    );
  }
  // Only a model that pools its tokens into one vector says how.
  if ((header.architectureMetadata.pooling_type ?? 0) > 0) return "embedder";
  if (header.metadata.tokenizer?.chat_template === undefined) {
    throw new InputError(
      "model-unsuitable",
      `${modelName(path)} has no chat template. Choose an instruct or chat model.`,
    );
  }
  return "chat";
}

export async function hashGguf(path: string): Promise<string> {
  const hash = createHash("sha256");
  for (const part of partsOf(path)) {
    for await (const chunk of createReadStream(part, { highWaterMark: 2 ** 22 }))
      hash.update(chunk as Buffer);
  }
  return hash.digest("hex");
}
