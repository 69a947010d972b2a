import type { Embedder } from "./embeddings.ts";

/** Ordered from stable to changing, so that a model can keep what it has already read. */
export interface Prompt {
  /** The system message. */
  instructions: string;
  /** The first part of the user message: persona and memories. */
  context: string;
  /** The rest of the user message: situation and answer format. */
  ending: string;
  /** The first words of the reply, written for the model. */
  lead: string;
}

/** Whose prompt this is. A hint for reusing evaluated prefixes, which is no part of the question. */
export interface PromptOwner {
  /** Runs with the same people share a cohort. */
  cohort: string;
  agent: number;
}

export interface WeighRequest {
  prompt: Prompt;
  labels: string[];
  owner?: PromptOwner;
}

export type ReplyFormat = { oneOf: string[] } | { percentagesOf: string[] };

export interface WriteRequest {
  prompt: Prompt;
  seed: number;
  temperature: number;
  maxTokens: number;
  /** The reply ends before the first of these. */
  stopAt?: string[];
  format?: ReplyFormat;
  owner?: PromptOwner;
}

export interface Weighed {
  /** The probability of each label. They sum to the valid mass, and not to 1. */
  probabilities: number[];
  cached?: boolean;
}

export interface Written {
  text: string;
  /** True when `maxTokens` ended the reply. */
  truncated: boolean;
  cached?: boolean;
}

/** What was used of model servers. */
export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** Those of the above that were worked out from the text, since no count came from the server. */
  estimatedTokens: number;
  dollars: number;
}

/** Pays for a server's requests. */
export interface Account {
  /** Throws if it cannot. The amount is held until the result is disposed of. */
  reserve(most: Usage): Promise<Disposable>;
  charge(usage: Usage): void;
}

export interface CallOptions {
  signal?: AbortSignal;
  account?: Account;
  /** Receives the reply so far. Somebody is watching, so the request goes ahead of those waiting. */
  onText?: (text: string) => void;
}

/** The code of the error with which `weigh` declines, before it asks anything, labels that it cannot tell apart. */
export const CANNOT_WEIGH = "cannot-weigh";

export interface LanguageModel {
  weigh(request: WeighRequest, options?: CallOptions): Promise<Weighed>;
  write(request: WriteRequest, options?: CallOptions): Promise<Written>;
}

/** How a server can be asked. */
export interface ServerAbilities {
  /** For how many of the likeliest tokens it gives log-probabilities. 0 is none. */
  topLogprobs: number;
  /** Whether “10” is known to be one token. */
  wholeNumbers: boolean;
  /** Whether it goes on from a prompt's lead. If not, the lead is left out. */
  continues: boolean;
  /** Whether it keeps a reply to a JSON schema. */
  enforcesFormat: boolean;
  /** Whether the model thinks first, though told not to. */
  thinks: boolean;
  /** The parameters that it rejects, and `system` if it has no such role. */
  refuses: string[];
}

export interface ModelIdentity {
  name: string;
  /** Of the file. For a server, of what it says that it serves, and of how it is asked. */
  sha256: string;
  /** The processor or graphics card that holds it. */
  device: string;
  gpuLayers: number;
  totalLayers: number;
  sequences: number;
  /** Only for a model on a server. */
  server?: ServerAbilities & { answersAs: string };
}

/** What was picked for the hardware. */
export interface Tuning {
  threads: number;
  /** Contexts that read side by side, and share the threads. */
  readers: number;
  /** In each context. */
  sequences: number;
  /** The most tokens in one pass. */
  batchTokens: number;
  /** Whether a short pass may start early, since attention is faster in whole tiles. */
  fillsTiles: boolean;
  keepsPrefixes: boolean;
}

/** Work done since a model was loaded. */
export interface TokenMeter {
  reusedTokens: number;
  readTokens: number;
  readMilliseconds: number;
  writtenTokens: number;
  writeMilliseconds: number;
}

export interface LoadedModel extends LanguageModel {
  identity: ModelIdentity;
  meter: Readonly<TokenMeter>;
  /** Whether every agent's prefix is kept between questions, and not only the last few agents'. */
  keepsPrefixes: boolean;
  /** How many questions it can take at once, where that is not up to this computer. */
  width?: number;
  /** What holds it up just now, in sentences. */
  troubles?: () => string[];
  tuning?: Tuning;
  dispose(): Promise<void>;
}

export interface LoadedEmbedder extends Embedder {
  identity: Pick<ModelIdentity, "name" | "sha256">;
  dispose(): Promise<void>;
}

/** A chat model answers questions, and an embedder tells how alike two texts are. */
export type ModelKind = "chat" | "embedder";

/** Where the models that studies name come from. */
export interface ModelSource {
  /** Throws, naming the cause, unless the model can be expected to load. */
  check(reference: string, kind?: ModelKind): Promise<void>;
  sha256Of(reference: string): Promise<string>;
  loadEmbedder(reference: string): Promise<LoadedEmbedder>;
  load(reference: string, contextTokens: number): Promise<LoadedModel>;
}

export function userMessage({ context, ending }: Pick<Prompt, "context" | "ending">): string {
  return context === "" ? ending : `${context}\n\n${ending}`;
}

/** What a model ran on. A server or a cluster tells no layers. */
export function deviceInWords({ device, gpuLayers, totalLayers }: ModelIdentity): string {
  return totalLayers === 0
    ? device
    : `${device}, with ${gpuLayers} of its ${totalLayers} layers on a graphics card`;
}
