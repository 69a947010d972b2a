import { join } from "node:path";
import envPaths from "env-paths";

export const TEST_MODELS_FOLDER = join(envPaths("populace", { suffix: "" }).cache, "test-models");

export async function download(repository: string, file: string): Promise<Buffer> {
  const url = `https://huggingface.co/${repository}/resolve/main/${file}`;
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

export async function downloadJson<Value>(repository: string, file: string): Promise<Value> {
  return JSON.parse((await download(repository, file)).toString()) as Value;
}

export function readSafetensors(file: Buffer) {
  const dataStart = 8 + Number(file.readBigUInt64LE(0));
  const { __metadata__: _, ...index } = JSON.parse(file.toString("utf8", 8, dataStart)) as Record<
    string,
    { shape: number[]; data_offsets: [number, number] }
  >;
  return Object.entries(index).map(([key, { shape, data_offsets: offsets }]) => ({
    key,
    shape,
    bytes: file.subarray(dataStart + offsets[0], dataStart + offsets[1]),
  }));
}
