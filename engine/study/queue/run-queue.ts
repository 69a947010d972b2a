import { once } from "node:events";
import { InputError } from "../../errors.ts";
import type { Workspace } from "../../store/workspace.ts";
import { LiveRuns } from "./live-runs.ts";
import { Sitting, type Facilities } from "./sitting.ts";

/** Runs studies in the order given. Each line waits only for what it uses, so rules never wait for a model. */
export class RunQueue {
  readonly live = new LiveRuns();
  onEnqueued: ((studyId: string) => void) | undefined;
  readonly #workspace: Workspace;
  readonly #facilities: Facilities;
  readonly #lineEnds: Record<NonNullable<Sitting["line"]>, Promise<unknown>> = {
    rules: Promise.resolve(),
    model: Promise.resolve(),
    server: Promise.resolve(),
    cluster: Promise.resolve(),
  };
  readonly #queued = new Map<string, { sitting: Sitting; ended: Promise<void> }>();

  constructor(facilities: Facilities) {
    this.#workspace = facilities.workspace;
    this.#facilities = facilities;
  }

  sittingOf(studyId: string): Sitting | undefined {
    return this.#queued.get(studyId)?.sitting;
  }

  /** Starts or resumes a study, and returns at once. */
  enqueue(studyId: string, jobs?: number): void {
    if (this.#queued.has(studyId) || !this.#isUnfinished(studyId)) return;
    const lock = this.#lock(studyId);
    try {
      // Another process may have ended it while this one waited for the lock.
      if (!this.#isUnfinished(studyId)) return lock.release();
      const sitting = new Sitting(this.#facilities, studyId, this.live);
      this.#workspace.setState(studyId, "active");
      const ended = this.#sit(studyId, sitting, jobs).finally(() => {
        lock.release();
        this.#queued.delete(studyId);
      });
      ended.catch((error: unknown) => console.error(error));
      this.#queued.set(studyId, { sitting, ended });
      this.onEnqueued?.(studyId);
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  #isUnfinished(studyId: string): boolean {
    const { state } = this.#workspace.study(studyId);
    if (state === "cancelled")
      throw new InputError("study-cancelled", `${studyId} was cancelled, and cannot be resumed.`);
    return state !== "done";
  }

  async #sit(studyId: string, sitting: Sitting, jobs?: number): Promise<void> {
    const { line } = sitting;
    const ahead = line === null ? Promise.resolve() : this.#lineEnds[line];
    const worked = Promise.race([ahead, once(sitting.signal, "abort")]).then(() => sitting.work(jobs));
    if (line !== null) this.#lineEnds[line] = Promise.allSettled([ahead, worked]);
    await worked;
    this.#workspace.setState(studyId, sitting.ending.state, sitting.ending.cause);
  }

  /** Resolves when the study is no longer in the queue. */
  async ended(studyId: string): Promise<void> {
    await this.#queued.get(studyId)?.ended;
  }

  /** A cancelled study keeps its finished runs. */
  async stop(studyId: string, as: "paused" | "cancelled"): Promise<void> {
    this.sittingOf(studyId)?.stop(as);
    await this.ended(studyId);
    this.whileIdle(studyId, () => {
      const { state } = this.#workspace.study(studyId);
      if (state === "active" || (state === "paused" && as === "cancelled"))
        this.#workspace.setState(studyId, as);
    });
  }

  /** Leaves every study interrupted, and so ready to resume. */
  async stopAll(): Promise<void> {
    for (const { sitting } of this.#queued.values()) sitting.stop("active");
    await Promise.allSettled([...this.#queued.values()].map(({ ended }) => ended));
  }

  /** Does the work unless some process is running the study. */
  whileIdle<Result>(studyId: string, work: () => Result): Result {
    const lock = this.#lock(studyId);
    try {
      return work();
    } finally {
      lock.release();
    }
  }

  #lock(studyId: string) {
    const lock = this.#workspace.lockStudy(this.#workspace.study(studyId).id);
    if (lock === undefined)
      throw new InputError("study-busy", `${studyId} is being run by another Populace process.`);
    return lock;
  }
}
