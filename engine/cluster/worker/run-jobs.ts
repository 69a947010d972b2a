import { mkdtempDisposableSync } from "node:fs";
import { join } from "node:path";
import { DelayedError, WaitingError, type Job } from "bullmq";
import { PopulaceError } from "../../errors.ts";
import { HARDWARE } from "../../installation.ts";
import { noDecisions, totalDecisions } from "../../kernel/question.ts";
import { RunThread } from "../../study/queue/run-thread.ts";
import type { RunOrder, RunProgress } from "../../study/run/execute-run.ts";
import { memoryProblem } from "../../study/design/size.ts";
import { Board } from "../board.ts";
import type { QueueLink } from "../link.ts";
import { runJob, type RunJob } from "../protocol.ts";
import { InputMissing, KitShelf } from "./kit-shelf.ts";
import { Tally } from "./tally.ts";

/** A run that needs more memory than there is would otherwise end one worker after another. */
const MOST_WORKERS_LOST = 5;
const WATCH_MILLISECONDS = 1000;
const INPUTS_KEPT_MILLISECONDS = 600_000;

export interface Workplace {
  link: QueueLink;
  name: string;
  folder: string;
  /** Comes when the worker leaves. */
  signal: AbortSignal;
  log: (line: string) => void;
}

/** Makes whole runs under rules, and leaves them on their studies' boards. */
export class RunJobs {
  readonly decisions = new Tally();
  done = 0;
  inHand = 0;
  readonly #place: Workplace;
  readonly #shelf: KitShelf;
  #hasLargeRun = false;
  #tidying: NodeJS.Timeout | undefined;

  constructor(place: Workplace) {
    this.#place = place;
    this.#shelf = new KitShelf(join(place.folder, "inputs"));
  }

  /** A job that ends with nothing on the board is sent again by the app. */
  async take(job: Job, token?: string): Promise<void> {
    const { link, name, signal, log } = this.#place;
    const order = runJob.parse(job.data);
    const board = new Board(link.redis, order.study);
    if (!(await board.wants(order.id))) return;
    if (order.isLarge && this.#hasLargeRun) {
      // Another worker may be free for it.
      await job.moveToDelayed(Date.now() + WATCH_MILLISECONDS, token);
      throw new DelayedError();
    }
    if (order.isLarge) this.#hasLargeRun = true;
    this.inHand += 1;
    clearTimeout(this.#tidying);
    try {
      if (job.stalledCounter >= MOST_WORKERS_LOST)
        throw new PopulaceError(
          "workers-lost",
          `${job.stalledCounter} workers were lost with this run. It may need more memory than they have.`,
        );
      if (job.stalledCounter > 0) log(`Taking over ${order.id}`);
      await this.#run(board, order);
    } catch (error) {
      const failure = error instanceof InputMissing || signal.aborted ? undefined : link.failureOf(error);
      if (failure === undefined) return;
      const message = `The run ${order.id} failed on the worker ${name}. ${failure.message}`;
      log(message);
      await board.fail(order.id, { code: failure.code, message, badInput: false });
    } finally {
      if (order.isLarge) this.#hasLargeRun = false;
      if (--this.inHand === 0)
        this.#tidying = setTimeout(() => this.#shelf.clear(), INPUTS_KEPT_MILLISECONDS).unref();
    }
    if (!signal.aborted) return;
    await job.moveToWait(token);
    throw new WaitingError();
  }

  async #run(board: Board, { id, run, kit, isLarge }: RunJob): Promise<void> {
    const unpacked = await this.#shelf.unpack(board, kit);
    const problem = memoryProblem(unpacked.study);
    if (problem !== undefined) throw new PopulaceError("too-large", `The number of agents ${problem}.`);

    using folder = mkdtempDisposableSync(join(this.#place.folder, "run-"));
    const order = { ...unpacked, run, path: join(folder.path, "run.sqlite"), model: null, embedder: null };
    const thread = RunThread.take();
    // Only the end of its thread is sure to free a large run's shared memory.
    const result = await this.#execute(thread, board, id, order).finally(() =>
      isLarge ? thread[Symbol.asyncDispose]() : thread.rest(),
    );
    if (result === null || !(await board.wants(id)) || !(await board.deliver(id, result, order.path))) return;
    this.done += 1;
    this.#place.log(`Finished ${id} in ${result.seconds.toFixed(1)} s`);
  }

  async #execute(thread: RunThread, board: Board, id: string, order: RunOrder) {
    const unwanted = new AbortController();
    const started = performance.now();
    let latest: RunProgress = { share: 0, decisions: noDecisions() };
    const watch = async () => {
      if (this.#place.link.isDown) return;
      const [isWanted] = await Promise.all([board.wants(id), board.report(id, latest)]);
      if (!isWanted) unwanted.abort();
    };
    const watchSafely = () => void watch().catch(() => undefined);
    const watching = setInterval(watchSafely, WATCH_MILLISECONDS);
    watchSafely();
    try {
      const ended = await thread.execute(order, {
        model: undefined,
        signal: AbortSignal.any([this.#place.signal, unwanted.signal]),
        onProgress: (progress) => {
          this.decisions.add(totalDecisions(progress.decisions) - totalDecisions(latest.decisions));
          latest = progress;
        },
      });
      return ended && { ...ended, seconds: (performance.now() - started) / 1000, hardware: HARDWARE };
    } finally {
      clearInterval(watching);
      board.report(id, null).catch(() => undefined);
    }
  }
}
