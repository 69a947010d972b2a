import { once } from "node:events";
import pLimit from "p-limit";
import { PopulaceError } from "../errors.ts";
import type { LoadedEmbedder, LoadedModel, ModelSource, Tuning } from "./language-model.ts";
import { isServerReference } from "./remote/address.ts";

export interface ModelNeed {
  reference: string;
  contextTokens: number;
  /** What to do while another model is in use. Studies wait, and a user who is watching is told. */
  whenBusy: "wait" | "refuse";
  /** Ends the wait for a check. */
  signal?: AbortSignal;
}

type Work<Result> = (model: LoadedModel) => Promise<Result>;
type OnLoad = (reference: string, sha256: string) => void;

export const beingChecked = () =>
  new PopulaceError(
    "model-busy",
    "A model is being checked. Wait for the check, or cancel it on the Models page.",
  );

/** Holds one loaded model at a time, shared by runs and interviews, since two rarely fit in memory. */
export class ModelSlot {
  readonly #source: ModelSource;
  readonly #oneAtATime = pLimit(1);
  readonly #uses = new Set<Promise<unknown>>();
  readonly #embedders = new Map<string, Promise<LoadedEmbedder>>();
  readonly #onLoad: OnLoad | undefined;
  #held: { need: ModelNeed; model: LoadedModel } | undefined;
  /** Resolves when the check that has the slot to itself is over. */
  #check: Promise<unknown> | undefined;

  constructor(source: ModelSource, onLoad?: OnLoad) {
    this.#source = source;
    this.#onLoad = onLoad;
  }

  get current() {
    return this.#held && { reference: this.#held.need.reference, ...this.#held.model.identity };
  }

  /** What was picked for the model that is loaded. */
  get tuning(): Tuning | undefined {
    return this.#held?.model.tuning;
  }

  async use<Result>(need: ModelNeed, work: Work<Result>): Promise<Result> {
    if (isServerReference(need.reference)) return this.#useServer(need, work);
    const { whenBusy, signal } = need;
    if (whenBusy === "refuse") this.#refuseDuringCheck();
    while (this.#check !== undefined) {
      signal?.throwIfAborted();
      await Promise.race([this.#check, ...(signal ? [once(signal, "abort")] : [])]);
    }
    return this.#share(need, work);
  }

  /** For a check, which times the model and must not slow a study. It throws at once unless the slot is idle. */
  useAlone<Result>(
    need: Pick<ModelNeed, "reference" | "contextTokens">,
    work: Work<Result>,
  ): Promise<Result> {
    if (isServerReference(need.reference)) return this.#useServer(need, work);
    this.#refuseDuringCheck();
    if (this.#uses.size + this.#oneAtATime.activeCount + this.#oneAtATime.pendingCount > 0) {
      throw new PopulaceError(
        "model-busy",
        "A model is in use, and a check needs the computer to itself. Pause the running study first, or let it finish.",
      );
    }
    const working = this.#share({ ...need, whenBusy: "wait" }, work).finally(() => (this.#check = undefined));
    this.#check = Promise.allSettled([working]);
    return working;
  }

  /** A server's model takes no memory here, so it neither waits for the slot nor takes it. */
  async #useServer<Result>(
    { reference, contextTokens }: Pick<ModelNeed, "reference" | "contextTokens">,
    work: Work<Result>,
  ): Promise<Result> {
    const model = await this.#source.load(reference, contextTokens);
    try {
      this.#onLoad?.(reference, model.identity.sha256);
      return await work(model);
    } finally {
      await model.dispose();
    }
  }

  #refuseDuringCheck(): void {
    if (this.#check !== undefined) throw beingChecked();
  }

  async #share<Result>(need: ModelNeed, work: Work<Result>): Promise<Result> {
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
    this.#onLoad?.(need.reference, this.#held.model.identity.sha256);
    return this.#held.model;
  }

  /** Unloads the model, or refuses if it is in use. */
  async release(): Promise<void> {
    this.#refuseDuringCheck();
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
