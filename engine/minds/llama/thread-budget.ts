import { cpus } from "node:os";
import type { Llama } from "node-llama-cpp";
import { watchOtherLoad } from "./other-load.ts";

/** Long enough that a short burst of other work changes nothing. */
const WATCH_MILLISECONDS = 1000;

/** Some systems do not list their processors, and then none is taken to be busy. */
const thisMachine = () => ({ processors: cpus().length || Infinity, watchOtherLoad });
type Machine = ReturnType<typeof thisMachine>;

/**
 * Takes only the cores that other programs leave. The threads of a pass wait for each other after every
 * operation, so one that must share its core holds up the rest, and fewer threads finish sooner.
 */
export class ThreadBudget {
  /** The library divides `maxThreads` among the contexts that are busy, so one that works alone has them all. */
  readonly #backend: Pick<Llama, "maxThreads">;
  readonly #mostThreads: number;
  readonly #machine: Machine;
  #watch: { since: number; otherLoad: () => number };
  #freeCores = Infinity;

  constructor(backend: Pick<Llama, "maxThreads">, mostThreads: number, machine = thisMachine()) {
    this.#backend = backend;
    this.#mostThreads = mostThreads;
    this.#machine = machine;
    this.#watch = this.#startWatch();
    this.lift();
  }

  #startWatch() {
    return { since: performance.now(), otherLoad: this.#machine.watchOtherLoad() };
  }

  /** Readers do not wait for each other, so each that is busy keeps a thread. */
  fitTo(busyReaders: number): void {
    if (performance.now() - this.#watch.since >= WATCH_MILLISECONDS) {
      this.#freeCores = Math.round(this.#machine.processors - this.#watch.otherLoad());
      this.#watch = this.#startWatch();
    }
    this.#backend.maxThreads = Math.min(this.#mostThreads, Math.max(1, busyReaders, this.#freeCores));
  }

  /** The limit also binds the embedder, for which it would not be kept up to date. */
  lift(): void {
    this.#backend.maxThreads = this.#mostThreads;
  }
}
