import pLimit from "p-limit";
import { PopulaceError } from "../errors.ts";
import type { LoadedEmbedder, LoadedModel, ModelSource } from "./language-model.ts";

export interface ModelNeed {
  reference: string;
  contextTokens: number;
  /** What to do while another model is in use. Studies wait, and a user who is watching is told. */
  whenBusy: "wait" | "refuse";
}

/** Holds one loaded model at a time, shared by runs and interviews, since two rarely fit in memory. */
export class ModelSlot {
  readonly #source: ModelSource;
  readonly #oneAtATime = pLimit(1);
  readonly #uses = new Set<Promise<unknown>>();
  readonly #embedders = new Map<string, Promise<LoadedEmbedder>>();
  #held: { need: ModelNeed; model: LoadedModel } | undefined;

  constructor(source: ModelSource) {
    this.#source = source;
  }

  get current() {
    return this.#held && { reference: this.#held.need.reference, ...this.#held.model.identity };
  }

  async use<Result>(need: ModelNeed, work: (model: LoadedModel) => Promise<Result>): Promise<Result> {
    const { working } = await this.#oneAtATime(async () => {
      const started = work(await this.#load(need));
      this.#uses.add(started);
      return { working: started };
    });
    try {
      return await working;
    } finally {
      this.#uses.delete(working);
    }
  }

  /** Embedders are small, so they stay loaded beside the model. */
  embedder(reference: string): Promise<LoadedEmbedder> {
    if (!this.#embedders.has(reference)) {
      const loading = this.#source.loadEmbedder(reference);
      loading.catch(() => this.#embedders.delete(reference));
      this.#embedders.set(reference, loading);
    }
    return this.#embedders.get(reference)!;
  }

  async close(): Promise<void> {
    await this.unload();
    await Promise.allSettled([...this.#embedders.values()].map(async (loading) => (await loading).dispose()));
  }

  async #load(need: ModelNeed): Promise<LoadedModel> {
    const held = this.#held;
    if (held?.need.reference === need.reference && held.need.contextTokens >= need.contextTokens)
      return held.model;
    await (need.whenBusy === "refuse" ? this.release() : this.unload());
    this.#held = { need, model: await this.#source.load(need.reference, need.contextTokens) };
    return this.#held.model;
  }

  /** Unloads the model, or refuses if it is in use. */
  async release(): Promise<void> {
    if (this.#held !== undefined && this.#uses.size > 0) {
      const { name } = this.#held.model.identity;
      throw new PopulaceError(
        "model-busy",
        `${name} is in use, and only one model is loaded at a time. Pause the running study first.`,
      );
    }
    await this.unload();
  }

  /** Unloads the model once it is no longer in use. */
  async unload(): Promise<void> {
    await Promise.allSettled(this.#uses);
    const held = this.#held;
    this.#held = undefined;
    await held?.model.dispose();
  }
}
