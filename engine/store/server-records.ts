import type { Usage } from "../minds/language-model.ts";
import type { SavedServer } from "../minds/remote/settings.ts";
import { added, NO_USAGE } from "../minds/remote/usage.ts";
import type { Settings } from "./settings.ts";

const SERVERS = "model-servers";
const SAVE_AFTER_MILLISECONDS = 1000;

const usageKey = (reference: string) => `usage ${reference}`;

/** A workspace's model servers, and all that it has used of each. Their keys are elsewhere. */
export class ServerRecords {
  readonly #settings: Settings;
  readonly #unsaved = new Map<string, Usage>();
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  list(): SavedServer[] {
    return (this.#settings.get(SERVERS) as SavedServer[] | undefined) ?? [];
  }

  #without(reference: string): SavedServer[] {
    return this.list().filter((server) => server.reference !== reference);
  }

  save(server: SavedServer): void {
    this.#settings.set(SERVERS, [...this.#without(server.reference), server]);
  }

  remove(reference: string): void {
    this.#settings.set(SERVERS, this.#without(reference));
  }

  usageOf(reference: string): Usage {
    const saved = (this.#settings.get(usageKey(reference)) as Usage | undefined) ?? NO_USAGE;
    return added(saved, this.#unsaved.get(reference) ?? NO_USAGE);
  }

  /** A pool answers a thousand times a second, so this is written down a little later. */
  addUsage(reference: string, usage: Usage): void {
    if (this.#isClosed) return;
    this.#unsaved.set(reference, added(this.#unsaved.get(reference) ?? NO_USAGE, usage));
    this.#timer ??= setTimeout(() => this.#saveUsage(), SAVE_AFTER_MILLISECONDS).unref();
  }

  #saveUsage(): void {
    this.#timer = undefined;
    try {
      for (const reference of this.#unsaved.keys()) {
        this.#settings.set(usageKey(reference), this.usageOf(reference));
        this.#unsaved.delete(reference);
      }
    } catch (error) {
      // It stays in memory for the next try, and a full disk pauses the study by itself.
      console.error(error);
    }
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#isClosed = true;
    this.#saveUsage();
  }
}
