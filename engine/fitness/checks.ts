import { setMaxListeners } from "node:events";
import { PopulaceError, toFailure, type Failure, type Settled } from "../errors.ts";
import { beingChecked, type ModelSlot } from "../minds/model-slot.ts";
import { mindSettings } from "../minds/settings.ts";
import type { ModelRecords } from "../store/model-records.ts";
import { notingSpeed } from "../study/planning/estimate.ts";
import { examine, type Progress } from "./examination.ts";
import { keepReport } from "./kept.ts";
import { mostCalls, type Size } from "./probe.ts";
import type { FitnessReport } from "./report.ts";

interface Going {
  reference: string;
  size: Size;
  progress: Progress;
  stop: AbortController;
}

/** Checks one model at a time, in the background. A check that is stopped or fails leaves the earlier result. */
export class ModelChecks {
  readonly #records: ModelRecords;
  readonly #slot: ModelSlot;
  readonly #failures = new Map<string, Failure>();
  #going: Going | undefined;
  #ended: Promise<unknown> | undefined;
  #isClosed = false;

  constructor(records: ModelRecords, slot: ModelSlot) {
    this.#records = records;
    this.#slot = slot;
  }

  /** Throws at once if another check is going, or if it needs this computer's model and that is in use. What it returns never rejects. */
  start(reference: string, size: Size): Promise<Settled<FitnessReport>> {
    if (this.#isClosed) throw new PopulaceError("stopped", "Populace is closing.");
    if (this.#going !== undefined) throw beingChecked();
    const progress = { step: "Loading the model", calls: 0 };
    const going = { reference, size, progress, stop: new AbortController() };
    const { signal } = going.stop;
    setMaxListeners(0, signal);

    const { contextTokens } = mindSettings.parse({});
    const checking = this.#slot.useAlone({ reference, contextTokens }, async (model) => {
      let report!: FitnessReport;
      await notingSpeed(this.#records, reference, model, async () => {
        report = await examine(model, size, { progress, signal });
      });
      keepReport(this.#records, report);
      return report;
    });
    this.#going = going;
    this.#failures.delete(reference);
    const ended = checking
      .then(
        (value) => ({ value }),
        (error: unknown) => ({ error: this.#fail(going, error) }),
      )
      .finally(() => (this.#going = undefined));
    this.#ended = ended;
    return ended;
  }

  #fail({ reference, progress, stop }: Going, error: unknown): Failure {
    if (stop.signal.aborted) return { code: "stopped", message: "The check was stopped.", badInput: false };
    const cause = toFailure(error);
    const message = `The check failed while ${progress.step.toLowerCase()}. ${cause.message}`;
    this.#failures.set(reference, { ...cause, message });
    return { ...cause, message };
  }

  get progress() {
    if (this.#going === undefined) return null;
    const { reference, size, progress } = this.#going;
    return { reference, size, ...progress, mostCalls: mostCalls(size) };
  }

  /** Why the model's last check failed, if it did. */
  failureOf(reference: string): Failure | null {
    return this.#failures.get(reference) ?? null;
  }

  async stop(): Promise<void> {
    this.#going?.stop.abort();
    await this.#ended;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.stop();
  }
}
