import type { Tuning } from "../language-model.ts";
import type { Device } from "./device.ts";

const MOST_SEQUENCES = { processor: 8, graphicsCard: 32 };
/** A processor gains nothing from longer passes, and threads can change readers only between them. */
const BATCH_TOKENS = { processor: 256, graphicsCard: 512 };
/** Each takes one of the four threads that Node keeps for files and native calls. */
const MOST_READERS = 2;
/** Clearing a context takes about half a second for each gigabyte, and larger models gain less from a second. */
const LARGEST_CONTEXT_TO_DOUBLE_BYTES = 3e9;
/** Contexts may take this much of the memory that is free once the weights are in. */
const SHARE_OF_FREE_MEMORY = 0.6;

/** How much of a model the graphics card holds. */
export type Offload = "none" | "part" | "all";

interface Memory {
  ramBytes: number;
  gpuBytes: number;
}

/** The settings for this hardware, where memory is no limit. */
export function tuningFor({ gpu, threads }: Device, offload: Offload): Tuning {
  const place = offload === "none" ? "processor" : "graphicsCard";
  return {
    threads,
    readers: gpu === null ? Math.min(MOST_READERS, threads) : 1,
    sequences: MOST_SEQUENCES[place],
    batchTokens: BATCH_TOKENS[place],
    fillsTiles: offload === "none",
    // A graphics card reads a prefix again in about the time that it takes to save and load it.
    keepsPrefixes: offload !== "all",
  };
}

/** Gives up the second reader, and then sequences, until the contexts fit. */
export async function fitToMemory(
  wanted: Tuning,
  free: Memory,
  needOf: (sequences: number) => Promise<Memory>,
): Promise<Tuning> {
  const fits = ({ ramBytes, gpuBytes }: Memory, contexts: number) =>
    contexts * ramBytes <= SHARE_OF_FREE_MEMORY * free.ramBytes &&
    contexts * gpuBytes <= SHARE_OF_FREE_MEMORY * free.gpuBytes;

  let { sequences } = wanted;
  let need = await needOf(sequences);
  if (need.ramBytes <= LARGEST_CONTEXT_TO_DOUBLE_BYTES && fits(need, wanted.readers)) return wanted;
  while (sequences > 1 && !fits(need, 1)) {
    sequences /= 2;
    need = await needOf(sequences);
  }
  return { ...wanted, readers: 1, sequences };
}

export function tuningInWords(tuning: Tuning): string {
  const { threads, readers, sequences, batchTokens, keepsPrefixes } = tuning;
  return [
    threads === 1 ? "1 thread" : `up to ${threads} threads`,
    ...(readers > 1 ? [`${readers} readers side by side`] : []),
    sequences === 1 ? "1 sequence" : `${sequences} sequences`,
    `batches of ${batchTokens} tokens`,
    keepsPrefixes ? "every agent's prefix kept on disk" : "prefixes kept only in the sequences",
  ].join(", ");
}
