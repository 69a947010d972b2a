import { availableParallelism, cpus, totalmem } from "node:os";
import type { Llama } from "node-llama-cpp";
import { InputError, messageOf, PopulaceError } from "../../errors.ts";

export interface Device {
  /** The graphics card's name, or else the processor's. */
  name: string;
  /** `null` when models run on the processor. */
  gpu: "cuda" | "metal" | "vulkan" | null;
  cores: number;
  /** How many of the cores models may use. */
  threads: number;
  memoryBytes: number;
  gpuMemoryBytes: number;
  /** The part of the graphics memory that is also counted in `memoryBytes`. */
  sharedBytes: number;
}

export type Fit = "gpu" | "split" | "cpu" | "no";

/** What a model needs beside its weights, for one sequence's context and the work buffers. */
const WORKING_BYTES = 1e9;
/** The rest is left to the operating system and the window. */
const USABLE_SHARE = 0.85;

let started: Promise<Llama> | undefined;

/** Imported on first use, since it takes a second and studies under rules never need it. */
export const llamaLibrary = () => import("node-llama-cpp");

/** One for each core, unless the user wants some left free. With a thread on a busy core, llama.cpp slows several times over. */
export function threadsFor({ cpuMathCores }: Llama): number {
  // A container may be allowed fewer cores than it can see.
  const cores = Math.min(cpuMathCores, availableParallelism());
  const wanted = process.env.POPULACE_THREADS;
  if (wanted === undefined) return cores;
  if (/^[1-9]\d*$/.test(wanted)) return Math.min(cores, Number(wanted));
  throw new InputError("bad-setting", "POPULACE_THREADS must be a whole number from 1 up.");
}

async function start(): Promise<Llama> {
  const { getLlama, LlamaLogLevel } = await llamaLibrary();
  try {
    const backend = await getLlama({
      build: "never",
      gpu: process.env.POPULACE_DEVICE === "cpu" ? false : "auto",
      progressLogs: false,
      logLevel: LlamaLogLevel.error,
      logger: (_level, message) => console.error(message.trim()),
    });
    // The Vulkan backend also loads where it has no device, and would then have contexts take turns for nothing.
    if ((await backend.getGpuDeviceNames()).length === 0)
      Object.defineProperty(backend, "gpu", { value: false });
    return backend;
  } catch (error) {
    throw new PopulaceError("no-backend", `llama.cpp cannot start on this computer: ${messageOf(error)}`);
  }
}

export function llama(): Promise<Llama> {
  return (started ??= start());
}

export function processorName(): string {
  return cpus()[0]?.model.trim() ?? "Processor";
}

export async function detectDevice(): Promise<Device> {
  const backend = await llama();
  const gpuNames = await backend.getGpuDeviceNames();
  const gpu = backend.gpu === false ? null : backend.gpu;
  const vram = gpu === null ? undefined : await backend.getVramState();
  return {
    name: gpu === null ? processorName() : gpuNames.join(", "),
    gpu,
    cores: backend.cpuMathCores,
    threads: threadsFor(backend),
    memoryBytes: Math.min(totalmem(), process.constrainedMemory() || Infinity),
    gpuMemoryBytes: vram?.total ?? 0,
    sharedBytes: vram?.unifiedSize ?? 0,
  };
}

export function neededBytes(modelBytes: number): number {
  return modelBytes + WORKING_BYTES;
}

export function usableBytes(device: Device): number {
  return USABLE_SHARE * (device.memoryBytes + device.gpuMemoryBytes - device.sharedBytes);
}

export function fitOn(device: Device, modelBytes: number): Fit {
  const needed = neededBytes(modelBytes);
  if (needed > usableBytes(device)) return "no";
  if (device.gpu === null) return "cpu";
  return needed <= device.gpuMemoryBytes ? "gpu" : "split";
}
