import type { LlamaModel } from "node-llama-cpp";
import { InputError, messageOf, PopulaceError } from "../../errors.ts";
import type { LoadedModel, TokenMeter, Tuning, Weighed, Written } from "../language-model.ts";
import { detectDevice, llama, llamaLibrary, processorName, type Device } from "./device.ts";
import { Lane } from "./lane.ts";
import { PrefixShelf } from "./prefix-shelf.ts";
import { PromptTokens } from "./prompt-tokens.ts";
import { Reader } from "./reader.ts";
import { sampleOneAtATime } from "./sampling-lock.ts";
import { ThreadBudget } from "./thread-budget.ts";
import { fitToMemory, tuningFor, type Offload } from "./tuning.ts";
import { Waves } from "./waves.ts";

export interface LoadOrder {
  path: string;
  name: string;
  sha256: string;
  contextTokens: number;
  scratchFolder: string;
}

function offloadOf({ gpuLayers, fileInsights }: LlamaModel): Offload {
  if (gpuLayers === 0) return "none";
  return gpuLayers < fileInsights.totalLayers ? "part" : "all";
}

function contextOptions(model: LlamaModel, contextTokens: number, { sequences, batchTokens }: Tuning) {
  const contextSize = Math.min(contextTokens, model.trainContextSize);
  return { contextSize, sequences, batchSize: batchTokens, swaFullCache: true };
}

/** One huge allocation can end the process with no exception, so the size is settled beforehand. */
async function tune(model: LlamaModel, device: Device, contextTokens: number): Promise<Tuning> {
  const wanted = tuningFor(device, offloadOf(model));
  const [ram, vram] = await Promise.all([model.llama.getRamState(), model.llama.getVramState()]);
  return fitToMemory(wanted, { ramBytes: ram.free, gpuBytes: vram.free }, async (sequences) => {
    const { cpuRam, gpuVram } = await model.fileInsights.estimateContextResourceRequirementsV2({
      ...contextOptions(model, contextTokens, { ...wanted, sequences }),
      modelGpuLayers: model.gpuLayers,
    });
    return { ramBytes: cpuRam, gpuBytes: gpuVram };
  });
}

function createContexts(model: LlamaModel, contextTokens: number, tuning: Tuning) {
  const options = { ...contextOptions(model, contextTokens, tuning), threads: tuning.threads };
  return Promise.all(
    Array.from({ length: tuning.readers }, async () => sampleOneAtATime(await model.createContext(options))),
  );
}

async function assemble(model: LlamaModel, device: Device, order: LoadOrder): Promise<LoadedModel> {
  const tokens = new PromptTokens(model);
  const tuning = await tune(model, device, order.contextTokens);
  const budget = new ThreadBudget(model.llama, tuning.threads);
  const contexts = await createContexts(model, order.contextTokens, tuning);
  const { totalLayers } = model.fileInsights;
  const gpuLayers = Math.min(model.gpuLayers, totalLayers);
  const shelf = tuning.keepsPrefixes ? new PrefixShelf(order.scratchFolder) : undefined;
  const meter: TokenMeter = {
    reusedTokens: 0,
    readTokens: 0,
    readMilliseconds: 0,
    writtenTokens: 0,
    writeMilliseconds: 0,
  };
  const readers = contexts.map((context) => {
    const newLane = () => new Lane(context.getSequence(), meter, shelf, tuning.fillsTiles);
    return new Reader(Array.from({ length: tuning.sequences }, newLane));
  });
  const waves = new Waves(readers, tokens, meter, budget, offloadOf(model) === "all");

  return {
    identity: {
      name: order.name,
      sha256: order.sha256,
      device: gpuLayers > 0 ? device.name : processorName(),
      gpuLayers,
      totalLayers,
      sequences: tuning.sequences,
    },
    meter,
    keepsPrefixes: tuning.keepsPrefixes,
    tuning,
    weigh(request, options) {
      const reply = Promise.withResolvers<Weighed>();
      waves.add({ kind: "weigh", request, reply, ...options });
      return reply.promise;
    },
    write(request, options) {
      const reply = Promise.withResolvers<Written>();
      waves.add({ kind: "write", request, reply, ...options });
      return reply.promise;
    },
    async dispose() {
      await waves.idle();
      await model.dispose();
      shelf?.dispose();
    },
  };
}

/** Loads a GGUF file, with as many layers on the graphics card as fit. */
export async function loadLlamaModel(order: LoadOrder): Promise<LoadedModel> {
  const { InsufficientMemoryError } = await llamaLibrary();
  const device = await detectDevice();
  let model: LlamaModel | undefined;
  try {
    const gpuLayers = device.gpu === null ? 0 : { fitContext: { contextSize: order.contextTokens } };
    model = await (await llama()).loadModel({ modelPath: order.path, gpuLayers });
    return await assemble(model, device, order);
  } catch (error) {
    await model?.dispose();
    if (error instanceof PopulaceError) throw error;
    if (error instanceof InsufficientMemoryError) {
      const advice = "Close other programs, lower the context size or choose a smaller model.";
      throw new InputError("model-too-large", `There is not enough free memory for ${order.name}. ${advice}`);
    }
    throw new PopulaceError("model-unloadable", `${order.name} could not be loaded: ${messageOf(error)}`);
  }
}
