import { describe, expect, test } from "vitest";
import type { Device } from "../../engine/minds/llama/device.ts";
import { fastestPassLength } from "../../engine/minds/llama/tiles.ts";
import { fitToMemory, tuningFor, tuningInWords } from "../../engine/minds/llama/tuning.ts";

const laptop: Device = {
  name: "Laptop",
  gpu: null,
  cores: 4,
  threads: 4,
  memoryBytes: 16e9,
  gpuMemoryBytes: 0,
  sharedBytes: 0,
};
const workstation: Device = { ...laptop, gpu: "cuda", gpuMemoryBytes: 24e9 };

test("a processor gets two readers and keeps prefixes, unless it has one thread to give", () => {
  expect(tuningInWords(tuningFor(laptop, "none"))).toBe(
    "up to 4 threads, 2 readers side by side, 8 sequences, batches of 256 tokens, every agent's prefix kept on disk",
  );
  expect(tuningFor({ ...laptop, threads: 1 }, "none")).toMatchObject({
    readers: 1,
    fillsTiles: true,
  });
});

test("a graphics card gets one reader, and keeps prefixes only if it holds part of the model", () => {
  const onCard = { readers: 1, sequences: 32, batchTokens: 512, fillsTiles: false };
  expect(tuningFor(workstation, "all")).toMatchObject({ ...onCard, keepsPrefixes: false });
  expect(tuningFor(workstation, "part")).toMatchObject({ ...onCard, keepsPrefixes: true });
});

describe("short of memory", () => {
  test.each([
    { free: 10e9, perSequence: 0.25e9, readers: 2, sequences: 8 },
    { free: 5e9, perSequence: 0.25e9, readers: 1, sequences: 8 },
    { free: 1e9, perSequence: 0.25e9, readers: 1, sequences: 2 },
    { free: 0, perSequence: 0.25e9, readers: 1, sequences: 1 },
    { free: 100e9, perSequence: 1e9, readers: 1, sequences: 8 },
  ])(
    "$free bytes at $perSequence a sequence give $readers × $sequences",
    async ({ free, perSequence, ...picked }) => {
      const needOf = async (sequences: number) => ({ ramBytes: sequences * perSequence, gpuBytes: 0 });
      const fitted = await fitToMemory(tuningFor(laptop, "none"), { ramBytes: free, gpuBytes: 0 }, needOf);
      expect(fitted).toMatchObject(picked);
    },
  );

  test("the graphics card's memory limits its sequences", async () => {
    const needOf = async (sequences: number) => ({ ramBytes: 0, gpuBytes: sequences * 1e9 });
    const free = { ramBytes: 16e9, gpuBytes: 10e9 };
    expect((await fitToMemory(tuningFor(workstation, "all"), free, needOf)).sequences).toBe(4);
  });
});

test("a pass is filled out to a tile only if it is most of one, and the context is long", () => {
  const lengths = (contextTokens: number) =>
    [10, 30, 50, 100].map((unread) => fastestPassLength(unread, contextTokens, 960));
  expect(lengths(720)).toEqual([10, 30, 64, 100]);
  expect(lengths(120)).toEqual([10, 30, 50, 100]);
});
