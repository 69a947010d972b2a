import { syncBuiltinESMExports } from "node:module";
import { pathToFileURL } from "node:url";
import threads, { MessageChannel, Worker, type WorkerOptions } from "node:worker_threads";
import { RUN_WORKER_FILE } from "../../../engine/installation.ts";

/**
 * Has the run's worker answer on this thread, over a port as ever. No second thread then races with a trap, so a seed
 * gives the same point again, and the engine is loaded once and not twice. It serves for one job at a time.
 */
export async function keepRunsOnThisThread(): Promise<void> {
  const { port1: here, port2: there } = new MessageChannel();
  const RealWorker = Worker;
  Object.assign(threads, {
    parentPort: there,
    Worker: function (file: string, options?: WorkerOptions) {
      return file === RUN_WORKER_FILE ? here : new RealWorker(file, options);
    },
  });
  syncBuiltinESMExports();
  await import(pathToFileURL(RUN_WORKER_FILE).href);
}
