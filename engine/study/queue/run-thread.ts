import { addAbortListener } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { createBirpc, type BirpcReturn } from "birpc";
import { messageOf, PopulaceError, settle, unwrap, type Settled } from "../../errors.ts";
import type { BuiltCity, CityOrder, ImportProgress } from "../../inputs/city/import.ts";
import type { GivenMapping } from "../../inputs/people/mapping.ts";
import type { OpenTable, TableSource } from "../../inputs/people/open-table.ts";
import { RUN_WORKER_FILE } from "../../installation.ts";
import type { Embedder } from "../../minds/embeddings.ts";
import type {
  LanguageModel,
  Weighed,
  WeighRequest,
  WriteRequest,
  Written,
} from "../../minds/language-model.ts";
import type { Biography, Played } from "../../systems/crowd/biography.ts";
import type { DistilOrder } from "../teaching/distil.ts";
import type { LiveRun } from "./live-runs.ts";
import type { Letter, Receipt } from "../run/outside-letters.ts";
import type { replayRun, RunOrder, RunProgress, RunResult } from "../run/execute-run.ts";

const MOST_DEFAULT_JOBS = 8;
/** A thread takes longer to start than a small run takes, and a pilot, a study and its replay often follow each other. */
const RESTING_MILLISECONDS = 5000;

export const defaultJobs = () => Math.min(MOST_DEFAULT_JOBS, availableParallelism());

export interface WorkerCalls {
  /** `stopFlag` turns 1 to ask for a stop. It is shared memory, since a busy thread reads no messages. */
  execute(order: RunOrder, stopFlag: Int32Array, dials?: Int32Array): Promise<Settled<RunResult | null>>;
  /** Gives the surrogate packed. */
  distil(order: DistilOrder): Promise<Settled<string>>;
  stopTeaching(): void;
  replay(path: string): Promise<Settled<Awaited<ReturnType<typeof replayRun>>>>;
  biography(played: Played, node: number): Promise<Settled<Biography>>;
  importCity(order: CityOrder): Promise<Settled<BuiltCity>>;
  /** The thread keeps the table, for the two calls that follow. */
  openTable(source: TableSource): Promise<Settled<ReturnType<OpenTable["overview"]>>>;
  reviewTable(mapping: GivenMapping, column?: string): Promise<Settled<ReturnType<OpenTable["review"]>>>;
  buildPopulation(mapping: GivenMapping, title: string): Promise<Settled<ReturnType<OpenTable["build"]>>>;
}

export interface HostCalls {
  weigh(request: WeighRequest): Promise<Settled<Weighed>>;
  write(request: WriteRequest): Promise<Settled<Written>>;
  embed(texts: string[]): Promise<Settled<Float32Array[]>>;
  progress(progress: RunProgress): void;
  teaching(progress: Teaching): void;
  importProgress(progress: ImportProgress): void;
  takeLetters(): Letter[];
  answerLetter(request: string, receipt: Settled<Receipt>): void;
}

/** How many of a surrogate's training answers the model has given. */
export interface Teaching {
  answered: number;
  total: number;
}

interface Errand {
  model: LanguageModel | undefined;
  embedder?: Embedder;
  signal: AbortSignal;
  onProgress?: (progress: RunProgress) => void;
  onTeaching?: (progress: Teaching) => void;
  live?: LiveRun;
}

/** A worker thread that executes one run or import at a time. The model stays on this side, and is called by message. */
export class RunThread {
  static readonly #resting = new Map<RunThread, NodeJS.Timeout>();
  readonly #worker = new Worker(RUN_WORKER_FILE);
  readonly #calls: BirpcReturn<WorkerCalls, HostCalls>;
  #errand: Errand | undefined;
  #onImportProgress: HostCalls["importProgress"] | undefined;

  constructor() {
    const options = () => ({ signal: this.#errand!.signal });
    const host: HostCalls = {
      weigh: (request) => settle(() => this.#errand!.model!.weigh(request, options())),
      write: (request) => settle(() => this.#errand!.model!.write(request, options())),
      embed: (texts) => settle(() => this.#errand!.embedder!.embed(texts)),
      progress: (progress) => this.#errand?.onProgress?.(progress),
      teaching: (progress) => this.#errand?.onTeaching?.(progress),
      importProgress: (progress) => this.#onImportProgress?.(progress),
      takeLetters: () => this.#errand!.live!.takeLetters(),
      answerLetter: (request, receipt) => this.#errand?.live?.answer(request, receipt),
    };
    this.#calls = createBirpc<WorkerCalls, HostCalls>(host, {
      post: (message) => this.#worker.postMessage(message),
      on: (receive) => void this.#worker.on("message", receive),
      timeout: -1,
    });
    this.#worker.on("error", (error) => {
      this.#calls.$close(
        new PopulaceError("run-crashed", `The work stopped unexpectedly: ${messageOf(error)}`),
      );
    });
  }

  /** One that is resting, or else a new one. */
  static take(): RunThread {
    const [thread] = RunThread.#resting.keys();
    if (thread === undefined) return new RunThread();
    clearTimeout(RunThread.#resting.get(thread));
    RunThread.#resting.delete(thread);
    thread.#worker.ref();
    return thread;
  }

  /** Waits a moment to be taken again, without keeping the program alive. */
  rest(): void {
    const end = () => {
      RunThread.#resting.delete(this);
      void this.#worker.terminate();
    };
    if (this.#calls.$closed) return end();
    this.#errand = undefined;
    this.#worker.unref();
    RunThread.#resting.set(this, setTimeout(end, RESTING_MILLISECONDS).unref());
  }

  /** Returns `null` if the signal stopped the run. */
  async execute(order: RunOrder, errand: Errand): Promise<RunResult | null> {
    const stopFlag = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const stop = () => Atomics.store(stopFlag, 0, 1);
    if (errand.signal.aborted) return null;
    errand.signal.addEventListener("abort", stop);
    this.#errand = errand;
    try {
      const settled = await this.#calls.execute(order, stopFlag, errand.live?.dials);
      return "error" in settled && errand.signal.aborted ? null : unwrap(settled);
    } finally {
      errand.signal.removeEventListener("abort", stop);
    }
  }

  /** Returns `null` if the signal stopped the teaching. */
  async distil(order: DistilOrder, errand: Errand): Promise<string | null> {
    this.#errand = errand;
    const distilling = this.#calls.distil(order);
    using _ = addAbortListener(errand.signal, () => void this.#calls.stopTeaching.asEvent());
    const settled = await distilling;
    return errand.signal.aborted ? null : unwrap(settled);
  }

  async replay(path: string) {
    return unwrap(await this.#calls.replay(path));
  }

  /** After the signal, the thread is good only for disposing of. */
  async biography(played: Played, node: number, signal: AbortSignal): Promise<Biography> {
    using _ = addAbortListener(signal, () => this.#calls.$close(signal.reason as Error));
    return unwrap(await this.#calls.biography(played, node));
  }

  /** After the signal, the thread is good only for disposing of. */
  async importCity(
    order: CityOrder,
    signal: AbortSignal,
    onProgress: HostCalls["importProgress"],
  ): Promise<BuiltCity> {
    using _ = addAbortListener(signal, () => this.cancelImport());
    this.#onImportProgress = onProgress;
    return unwrap(await this.#calls.importCity(order));
  }

  async openTable(source: TableSource, onProgress: HostCalls["importProgress"]) {
    this.#onImportProgress = onProgress;
    return unwrap(await this.#calls.openTable(source));
  }

  async reviewTable(mapping: GivenMapping, column?: string) {
    return unwrap(await this.#calls.reviewTable(mapping, column));
  }

  async buildPopulation(mapping: GivenMapping, title: string) {
    return unwrap(await this.#calls.buildPopulation(mapping, title));
  }

  /** Fails the calls that are waiting. The thread is then good only for disposing of. */
  cancelImport(): void {
    this.#calls.$close(new PopulaceError("cancelled", "The import was cancelled."));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#worker.terminate();
  }
}

/** Shares the items among at most `jobs` threads, in order. */
export async function onThreads<Item>(
  items: Item[],
  jobs: number,
  work: (thread: RunThread, item: Item) => Promise<void>,
) {
  const waiting = items.values();
  const drain = async () => {
    const thread = RunThread.take();
    try {
      for (const item of waiting) await work(thread, item);
    } finally {
      thread.rest();
    }
  };
  await Promise.all(Array.from({ length: Math.min(jobs, items.length) }, drain));
}
