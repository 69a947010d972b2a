import { mkdtempSync, rmSync, statfsSync } from "node:fs";
import { join } from "node:path";
import type { LlamaContextSequence } from "node-llama-cpp";
import type { PromptOwner } from "../language-model.ts";

const MOST_BYTES = 8e9;
const SHARE_OF_FREE_DISK = 0.25;

interface Shelved {
  cohort: string;
  path: string;
  bytes: number;
}

export const ownerKey = ({ cohort, agent }: PromptOwner) => `${cohort}:${agent}`;

/**
 * Keeps what the model has read about each agent in files, since there are more agents than
 * sequences. On a processor, loading a prefix is about a hundred times as fast as reading it again.
 */
export class PrefixShelf {
  readonly #folder: string;
  readonly #budgetBytes: number;
  readonly #shelved = new Map<string, Shelved>();
  #bytes = 0;
  #files = 0;

  constructor(parentFolder: string) {
    this.#folder = mkdtempSync(join(parentFolder, "prefixes-"));
    const { bavail, bsize } = statfsSync(this.#folder);
    this.#budgetBytes = Math.min(MOST_BYTES, SHARE_OF_FREE_DISK * bavail * bsize);
  }

  get hasRoom(): boolean {
    return this.#bytes < this.#budgetBytes;
  }

  /**
   * Agents come round in a cycle, in which evicting the least recent would always evict the next one
   * needed. So a full shelf gives up other cohorts' prefixes, and otherwise takes no more.
   */
  async put(owner: PromptOwner, sequence: LlamaContextSequence): Promise<void> {
    this.#discard(ownerKey(owner));
    if (!this.hasRoom) {
      for (const [key, { cohort }] of this.#shelved) if (cohort !== owner.cohort) this.#discard(key);
      if (!this.hasRoom) return;
    }
    const path = join(this.#folder, String(this.#files++));
    // On a full disk the prefix is simply read again. llama.cpp's own error would not say why the study stopped.
    const { fileSize } = await sequence.saveStateToFile(path).catch(() => ({ fileSize: undefined }));
    if (fileSize === undefined) return rmSync(path, { force: true });
    // Another lane may have shelved the same agent meanwhile.
    this.#discard(ownerKey(owner));
    this.#shelved.set(ownerKey(owner), { cohort: owner.cohort, path, bytes: fileSize });
    this.#bytes += fileSize;
  }

  async restore(owner: PromptOwner, sequence: LlamaContextSequence): Promise<void> {
    const path = this.#takeOff(ownerKey(owner));
    if (path === undefined) return;
    try {
      // The risk is a file from another model, and this shelf lives only as long as its model.
      await sequence.loadStateFromFile(path, { acceptRisk: true });
    } finally {
      rmSync(path, { force: true });
    }
  }

  /** Returns the file, which no other lane can then load or delete. */
  #takeOff(key: string): string | undefined {
    const shelved = this.#shelved.get(key);
    if (shelved === undefined) return undefined;
    this.#shelved.delete(key);
    this.#bytes -= shelved.bytes;
    return shelved.path;
  }

  #discard(key: string): void {
    const path = this.#takeOff(key);
    if (path !== undefined) rmSync(path, { force: true });
  }

  dispose(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
