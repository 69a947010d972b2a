import { once } from "node:events";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { InputError, messageOf, PopulaceError } from "../../errors.ts";
import { llamaLibrary } from "../llama/device.ts";

const HUB_REFERENCE = /^hf:[\w.-]+\/[\w.-]+([/:][\w./-]+)?$/;
/** The downloader keeps an unfinished file, and its progress, under this ending. */
const PARTIAL = ".ipull";
const SILENCE_SECONDS = 60;

export interface DownloadState {
  status: "absent" | "downloading" | "stopped" | "ready";
  downloadedBytes: number;
  totalBytes: number;
  error: string | null;
}

interface Attempt extends Omit<DownloadState, "status"> {
  stop: AbortController;
  running: Promise<void> | undefined;
}

export const isHubReference = (reference: string) => reference.startsWith("hf:");

/** Models from huggingface.co, each in a folder named after its address. */
export class Downloads {
  readonly #folder: string;
  readonly #attempts = new Map<string, Attempt>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  folderOf(reference: string): string {
    if (!HUB_REFERENCE.test(reference)) {
      throw new InputError(
        "bad-model-address",
        `${reference} is not an address such as hf:owner/repository/file.gguf.`,
      );
    }
    return join(this.#folder, reference.replaceAll(/[:/]/g, "_"));
  }

  #files(reference: string): string[] {
    const folder = this.folderOf(reference);
    return existsSync(folder) ? readdirSync(folder).sort() : [];
  }

  /** The finished file, if there is one. */
  pathOf(reference: string): string | undefined {
    const files = this.#files(reference);
    const model = files.find((file) => file.endsWith(".gguf"));
    if (model === undefined || files.some((file) => file.endsWith(PARTIAL))) return undefined;
    return join(this.folderOf(reference), model);
  }

  state(reference: string): DownloadState {
    const {
      running,
      downloadedBytes = 0,
      totalBytes = 0,
      error = null,
    } = this.#attempts.get(reference) ?? {};
    const hasBegun = downloadedBytes > 0 || this.#files(reference).length > 0;
    const idle = this.pathOf(reference) ? "ready" : hasBegun ? "stopped" : "absent";
    return { status: running ? "downloading" : idle, downloadedBytes, totalBytes, error };
  }

  /** Starts or resumes a download, and resolves when it has finished or been stopped. */
  fetch(reference: string): Promise<void> {
    if (this.pathOf(reference) !== undefined) return Promise.resolve();
    const earlier = this.#attempts.get(reference);
    if (earlier?.running) return earlier.running;
    const attempt: Attempt = {
      downloadedBytes: 0,
      totalBytes: 0,
      ...earlier,
      error: null,
      stop: new AbortController(),
      running: undefined,
    };
    this.#attempts.set(reference, attempt);
    attempt.running = this.#download(reference, attempt).finally(() => (attempt.running = undefined));
    return attempt.running;
  }

  async #download(reference: string, attempt: Attempt): Promise<void> {
    const { createModelDownloader } = await llamaLibrary();
    const hub = process.env.HF_ENDPOINT ?? "https://huggingface.co";
    // The downloader retries a lost connection without end, so silence is watched for here.
    const stalled = new AbortController();
    const watchdog = setTimeout(() => stalled.abort(), SILENCE_SECONDS * 1000);
    const signal = AbortSignal.any([attempt.stop.signal, stalled.signal]);
    const givenUp = once(signal, "abort").then(() => Promise.reject(signal.reason));
    givenUp.catch(() => undefined);
    try {
      await fetch(hub, { method: "HEAD", signal }).catch(() => {
        throw new Error(`${hub} cannot be reached. Check the connection.`);
      });
      const preparing = createModelDownloader({
        modelUri: reference,
        dirPath: this.folderOf(reference),
        endpoints: { huggingFace: hub },
        deleteTempFileOnCancel: false,
        onProgress: ({ downloadedSize, totalSize }) => {
          if (downloadedSize !== attempt.downloadedBytes) watchdog.refresh();
          attempt.downloadedBytes = downloadedSize;
          attempt.totalBytes = totalSize;
        },
      });
      await (await Promise.race([preparing, givenUp])).download({ signal });
      signal.throwIfAborted();
    } catch (error) {
      if (attempt.stop.signal.aborted) return;
      const cause = stalled.signal.aborted
        ? `nothing arrived for ${SILENCE_SECONDS} seconds.`
        : messageOf(error);
      attempt.error = `The download failed: ${cause}`;
      throw new PopulaceError("download-failed", attempt.error);
    } finally {
      clearTimeout(watchdog);
    }
  }

  /** Keeps what has arrived, so that `fetch` can resume. */
  async stop(reference: string): Promise<void> {
    const attempt = this.#attempts.get(reference);
    attempt?.stop.abort();
    await attempt?.running;
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#attempts.keys()].map((reference) => this.stop(reference)));
  }

  async remove(reference: string): Promise<void> {
    await this.stop(reference);
    this.#attempts.delete(reference);
    rmSync(this.folderOf(reference), { recursive: true, force: true });
  }
}
