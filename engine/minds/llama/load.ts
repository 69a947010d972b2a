import type { LlamaContext, LlamaModel } from "node-llama-cpp";
import { InputError, messageOf, PopulaceError } from "../../errors.ts";
import type { LoadedModel, TokenMeter, Weighed, Written } from "../language-model.ts";
import { detectDevice, llama, llamaLibrary, processorName, threadsFor } from "./device.ts";
import { Lane } from "./lane.ts";
import { PrefixShelf } from "./prefix-shelf.ts";
import { PromptTokens } from "./prompt-tokens.ts";
import { sampleOneAtATime } from "./sampling-lock.ts";
import { Waves } from "./waves.ts";

const MOST_SEQUENCES = { processor: 8, graphicsCard: 32 };
/** Contexts may take this much of the memory that is free once the weights are in. */
const SHARE_OF_FREE_MEMORY = 0.6;

export interface LoadOrder {
  path: string;
  name: string;
  sha256: string;
  contextTokens: number;
  scratchFolder: string;
}

/** One huge allocation can end the process with no exception, so the size is settled beforehand. */
async function createContext(model: LlamaModel, contextTokens: number): Promise<LlamaContext> {
  const backend = model.llama;
  const options = { contextSize: Math.min(contextTokens, model.trainContextSize), swaFullCache: true };
  const [ram, vram] = await Promise.all([backend.getRamState(), backend.getVramState()]);
  let sequences = model.gpuLayers > 0 ? MOST_SEQUENCES.graphicsCard : MOST_SEQUENCES.processor;
  for (; sequences > 1; sequences /= 2) {
    const estimate = { ...options, sequences, modelGpuLayers: model.gpuLayers };
    const { cpuRam, gpuVram } = await model.fileInsights.estimateContextResourceRequirementsV2(estimate);
    if (cpuRam <= SHARE_OF_FREE_MEMORY * ram.free && gpuVram <= SHARE_OF_FREE_MEMORY * vram.free) break;
  }
  return sampleOneAtATime(await model.createContext({ ...options, sequences, threads: threadsFor(backend) }));
}

async function assemble(model: LlamaModel, order: LoadOrder): Promise<LoadedModel> {
  const tokens = new PromptTokens(model);
  const context = await createContext(model, order.contextTokens);
  const { totalLayers } = model.fileInsights;
  const gpuLayers = Math.min(model.gpuLayers, totalLayers);
  // A graphics card reads a prefix again in about the time that it takes to save and load it.
  const isOnGpu = gpuLayers === totalLayers;
  const shelf = isOnGpu ? undefined : new PrefixShelf(order.scratchFolder);
  const meter: TokenMeter = {
    reusedTokens: 0,
    readTokens: 0,
    readMilliseconds: 0,
    writtenTokens: 0,
    writeMilliseconds: 0,
  };
  const lanes = Array.from(
    { length: context.totalSequences },
    () => new Lane(context.getSequence(), meter, shelf),
  );
  const waves = new Waves(lanes, tokens, meter, isOnGpu);
  const device = gpuLayers > 0 ? (await detectDevice()).name : processorName();

  return {
    identity: {
      name: order.name,
      sha256: order.sha256,
      device,
      gpuLayers,
      totalLayers,
      sequences: lanes.length,
    },
    meter,
    keepsPrefixes: shelf !== undefined,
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
  const { gpu } = await detectDevice();
  let model: LlamaModel | undefined;
  try {
    const gpuLayers = gpu === null ? 0 : { fitContext: { contextSize: order.contextTokens } };
    model = await (await llama()).loadModel({ modelPath: order.path, gpuLayers });
    return await assemble(model, order);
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
