import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { createBirpc } from "birpc";
import { CREW_WORKER_FILE } from "../../installation.ts";
import type { Crew, Hired, Trade } from "../../kernel/crew.ts";

/** Past this, waiting for memory outweighs another thread. */
const MOST_HANDS = 32;

export const handsHere = () => Math.min(MOST_HANDS, availableParallelism());

/** Hires a thread for each core, until it is disposed of. */
export class ThreadCrew implements Crew {
  readonly #hands: number;
  readonly #workers: Worker[] = [];

  constructor(hands = handsHere()) {
    this.#hands = hands;
  }

  hire<Brief, Hand>({ id }: Trade<Brief, Hand>, brief: Brief): Hired<Hand>[] {
    return Array.from({ length: this.#hands }, () => {
      const worker = new Worker(CREW_WORKER_FILE, { workerData: { trade: id, brief } });
      this.#workers.push(worker);
      const calls = createBirpc<{ work(task: string, order: unknown[]): unknown }>(
        {},
        {
          post: (message) => worker.postMessage(message),
          on: (receive) => void worker.on("message", receive),
          timeout: -1,
        },
      );
      worker.on("error", (error: Error) => calls.$close(error));
      const perform =
        (_: object, task: string) =>
        (...order: unknown[]) =>
          calls.work(task, order);
      return new Proxy({}, { get: perform }) as Hired<Hand>;
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.terminate()));
  }
}
