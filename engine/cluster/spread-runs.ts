import { mkdtempDisposableSync, renameSync } from "node:fs";
import { join } from "node:path";
import { chunk } from "simple-statistics";
import { PopulaceError, type Settled } from "../errors.ts";
import { Catalogue } from "../inputs/catalogue.ts";
import { problemOfForeign } from "../store/database.ts";
import { RUN_FORMAT } from "../store/formats.ts";
import { RunFile } from "../store/run-file.ts";
import type { StoredRun, Workspace } from "../store/workspace.ts";
import type { RunProgress, RunResult } from "../study/run/execute-run.ts";
import type { Study } from "../study/design/schema.ts";
import { fillsTheMachine } from "../study/design/size.ts";
import type { Board, Delivery } from "./board.ts";
import { sendKit } from "./kits.ts";
import type { QueueLink } from "./link.ts";
import { runsQueue, type RunJob } from "./protocol.ts";
import { RELEASE } from "./release.ts";
import type { RollCall } from "./roster.ts";

const JOBS_PER_COMMAND = 1000;

export interface RunErrand {
  workspace: Workspace;
  /** All that may be collected. */
  runs: StoredRun[];
  /** Those for which it is false are not sent, and not waited for. */
  mayLeave: (run: StoredRun) => boolean;
  /** With their overrides applied. */
  arms: Map<string, Study>;
  signal: AbortSignal;
  /** Gives all the runs that workers have in hand. */
  onProgress: (progress: Map<StoredRun, RunProgress>) => void;
  /** The run's file is then in the workspace. */
  onFinished: (run: StoredRun, result: RunResult) => void;
}

function problemOf(path: string, { arm, seed }: StoredRun): string | undefined {
  const problem = problemOfForeign(path, RUN_FORMAT);
  if (problem !== undefined) return problem;
  using file = new RunFile(path, { mustExist: true });
  const header = file.header();
  return header?.arm === arm && header.seed === seed ? undefined : "is that of another run";
}

/**
 * Has workers make whole runs, and collects them. It trusts no message to arrive: it looks at what the board
 * holds, and sends again whatever may be missing. So it can begin anew at any point, and so can Redis.
 */
export class RunSpread {
  readonly #link: QueueLink;
  readonly #board: Board;
  readonly #roll: RollCall;
  readonly #errand: RunErrand;
  readonly #unfinished: Map<string, StoredRun>;
  readonly #leaving: Set<StoredRun>;
  #mustSend = true;
  #hasSent = false;

  constructor(link: QueueLink, board: Board, roll: RollCall, errand: RunErrand) {
    this.#link = link;
    this.#board = board;
    this.#roll = roll;
    this.#errand = errand;
    this.#unfinished = new Map(errand.runs.map((run) => [run.id, run]));
    this.#leaving = new Set(errand.runs.filter(errand.mayLeave));
  }

  async work(): Promise<void> {
    this.#link.redis.on("ready", () => (this.#mustSend = true));
    await this.#link.repeat(() => this.#step(), this.#errand.signal);
  }

  async #step(): Promise<boolean> {
    // Counted first: a job that has ended by now has also been delivered.
    const isIdle =
      (await this.#link.queue(runsQueue(RELEASE)).getJobCountByTypes("waiting", "active", "delayed")) === 0;
    const failures = [];
    for (const [id, delivered] of await this.#board.deliveries())
      failures.push(await this.#collect(id, delivered));
    const failure = failures.find(Boolean);
    if (failure !== undefined) throw failure;
    if (this.#leaving.size === 0) return true;
    if (this.#mustSend || isIdle) await this.#send();

    const progress = [...(await this.#board.progress())].filter(([id]) => this.#unfinished.has(id));
    await this.#roll.take(this.#link.redis);
    this.#errand.signal.throwIfAborted();
    this.#errand.onProgress(new Map(progress.map(([id, each]) => [this.#unfinished.get(id)!, each])));
    this.#roll.requireHope();
    return false;
  }

  async #send(): Promise<void> {
    const { workspace, arms, signal } = this.#errand;
    const catalogue = new Catalogue(workspace.inputs);
    const kits = new Map<string, string>();
    const jobs = [];
    for (const { id, study, arm, replicate, seed } of this.#leaving) {
      if (!kits.has(arm)) kits.set(arm, await sendKit(this.#board, arms.get(arm)!, catalogue, workspace));
      const isLarge = fillsTheMachine(arms.get(arm)!);
      const data: RunJob = { study, id, run: { arm, replicate, seed }, kit: kits.get(arm)!, isLarge };
      jobs.push({ name: "run", data, opts: { jobId: id } });
    }
    signal.throwIfAborted();
    await this.#board.open();
    for (const batch of chunk(jobs, JOBS_PER_COMMAND))
      await this.#link.queue(runsQueue(RELEASE)).addBulk(batch);
    this.#mustSend = false;
    this.#hasSent = true;
  }

  /** Returns what must pause the study, if anything. */
  async #collect(id: string, delivered: Settled<Delivery> | undefined): Promise<PopulaceError | undefined> {
    const run = this.#unfinished.get(id);
    const delivery = delivered && "value" in delivered ? delivered.value : undefined;
    const problem = run && delivery && (await this.#adopt(run, delivery));
    await this.#board.remove(id, delivery?.file);
    if (run === undefined) return undefined;
    if (problem)
      return new PopulaceError("bad-delivery", `The file that a worker sent for ${id} ${problem}.`);
    if (delivered === undefined)
      return new PopulaceError("bad-delivery", `What a worker sent for ${id} cannot be read.`);
    // A failure from before this resume may have been mended, so that run gets another try.
    const error = "error" in delivered && this.#hasSent ? delivered.error : undefined;
    return error && new PopulaceError(error.code, error.message);
  }

  /** Returns what is wrong with the file, if anything. One that Redis has lost is simply made again. */
  async #adopt(run: StoredRun, { result, file }: Delivery): Promise<string | undefined> {
    const { workspace, signal, onFinished } = this.#errand;
    using folder = mkdtempDisposableSync(join(workspace.scratchFolder(), "run-"));
    const path = join(folder.path, "run.sqlite");
    if (!(await this.#board.parcels.saveAs(this.#board.key("file", file), path))) return undefined;
    signal.throwIfAborted();
    const problem = problemOf(path, run);
    if (problem !== undefined) return problem;
    renameSync(path, workspace.runPath(run.id));
    onFinished(run, result);
    this.#unfinished.delete(run.id);
    this.#leaving.delete(run);
    return undefined;
  }
}
