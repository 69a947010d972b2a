import { setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import type { Cluster } from "../../cluster/cluster.ts";
import type { Dispatch } from "../../cluster/dispatch.ts";
import type { RunErrand } from "../../cluster/spread-runs.ts";
import { DISK_FULL, isDamage, PopulaceError, toFailure, type Failure } from "../../errors.ts";
import { HARDWARE } from "../../installation.ts";
import { Catalogue } from "../../inputs/catalogue.ts";
import { totalDecisions } from "../../kernel/question.ts";
import { withCache } from "../../minds/answer-cache.ts";
import type { LanguageModel, LoadedModel, ModelSource } from "../../minds/language-model.ts";
import type { ModelSlot } from "../../minds/model-slot.ts";
import { isServerReference } from "../../minds/remote/address.ts";
import type { StoredRun, StudyState, Workspace } from "../../store/workspace.ts";
import { modelOf, resolveArm } from "../design/arms.ts";
import { Budget } from "./budget.ts";
import { embedderOf, inputsOf } from "../design/declarations.ts";
import { notingSpeed } from "../planning/estimate.ts";
import type { LiveRuns } from "./live-runs.ts";
import { Pace } from "./pace.ts";
import { defaultJobs, onThreads, RunThread } from "./run-thread.ts";
import type { RunProgress, RunResult } from "../run/execute-run.ts";
import type { Study } from "../design/schema.ts";
import { fillsTheMachine, runsToFill } from "../design/size.ts";
import { reasonToStay } from "./reason-to-stay.ts";
import { Tutor } from "../teaching/tutor.ts";

export interface Facilities {
  workspace: Workspace;
  slot: ModelSlot;
  models: ModelSource;
  modelName: (reference: string) => string;
  cluster: Cluster;
  bridge: { isOn: boolean };
}

/** A model here, on a server, or on a cluster's workers. */
type Answering = LanguageModel &
  Pick<LoadedModel, "identity" | "width" | "troubles"> & { devices?: Set<string> };

const isUnfinished = ({ result }: StoredRun) => result === null;

/** One stretch of work on a study, from a start or resume until it ends or stops. */
export class Sitting {
  readonly pace = new Pace();
  phase: "queued" | "loading" | "running" = "queued";
  readonly #workspace: Workspace;
  readonly #facilities: Facilities;
  readonly #studyId: string;
  readonly #live: LiveRuns;
  readonly #runs: StoredRun[];
  /** Of the runs that are left out, since their files cannot be used. */
  readonly #damage: string[];
  readonly #arms: Map<string, Study>;
  readonly #budget: Budget;
  readonly #tutor: Tutor;
  readonly #stop = new AbortController();
  readonly #inHand = new Set<string>();
  readonly #underWay = new Map<string, Promise<unknown>>();
  /** Of the runs that workers have in hand, and that have no file here yet. */
  #elsewhere = new Map<string, RunProgress>();
  #dispatch: Dispatch | undefined;
  #model: Answering | undefined;
  #total = { share: 0, decisions: 0 };
  #stoppedAs: { state: StudyState; cause: Failure | null } | undefined;

  constructor(facilities: Facilities, studyId: string, live: LiveRuns) {
    const { workspace } = facilities;
    const { document } = workspace.study(studyId);
    this.#workspace = workspace;
    this.#facilities = facilities;
    this.#studyId = studyId;
    this.#live = live;
    this.#damage = workspace.examine(studyId).map(({ problem }) => problem);
    this.#runs = workspace.runs(studyId).filter(({ damage }) => damage === undefined);
    this.#arms = new Map(document.arms.map(({ id }) => [id, resolveArm(document, id)]));
    this.#tutor = new Tutor(workspace, document, this.#runs);
    this.#budget = new Budget(workspace, studyId);
    setMaxListeners(0, this.#stop.signal);
    for (const { result, progress } of this.#runs)
      this.#count(null, result ? { share: 1, ...result } : progress);
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  get share(): number {
    return this.#total.share;
  }

  get teaching() {
    return this.#tutor.teaching;
  }

  /** What it waits its turn for. Runs under rules wait in a cluster's own queue, where they outlast the app. */
  get line(): "rules" | "model" | "server" | "cluster" | null {
    const models = [...this.#arms.values()].flatMap((study) => modelOf(study) ?? []);
    if (this.#facilities.cluster.addressOf(this.#studyId) !== null)
      return models.length === 0 ? null : "cluster";
    if (models.length === 0) return "rules";
    return models.every(isServerReference) ? "server" : "model";
  }

  /** Nothing, for a study that runs on this computer. */
  get workers(): number | undefined {
    return this.#dispatch?.workers;
  }

  /** What holds it up, in sentences. */
  get notes(): string[] {
    return [...(this.#dispatch?.notes ?? []), ...(this.#model?.troubles?.() ?? [])];
  }

  /** What the study is once this sitting is over. If nobody stopped it, unfinished runs wait at the study's own pause. */
  get ending(): { state: StudyState; cause: Failure | null } {
    const isDone = this.#runs.every(({ result }) => result !== null);
    if (!isDone) return this.#stoppedAs ?? { state: "paused", cause: null };
    if (this.#damage.length === 0) return { state: "done", cause: null };
    const message = `${this.#damage.join(" ")} All other runs have finished.`;
    return { state: "paused", cause: { code: "damaged-run", message, badInput: false } };
  }

  isRunning(runId: string): boolean {
    return this.#inHand.has(runId) || this.#elsewhere.has(runId);
  }

  progressElsewhere(runId: string): RunProgress | undefined {
    return this.#elsewhere.get(runId);
  }

  /** The first reason stands. */
  stop(state: StudyState, cause: Failure | null = null): void {
    this.#stoppedAs ??= { state, cause };
    this.#stop.abort();
  }

  #fail(error: unknown): void {
    this.stop("paused", toFailure(error));
  }

  /** Any error pauses the study with its cause. Nothing falls back to rules. */
  async work(jobs?: number): Promise<void> {
    const { cluster } = this.#facilities;
    try {
      using _ = this.#budget.startClock(
        () => this.phase === "running" && !this.#dispatch?.isWaiting,
        (cause) => this.stop("paused", cause),
      );
      this.#clearTheWay();
      await cluster.collectLeftovers(this.#studyId, this.#errandFor(this.#runs.filter(isUnfinished)));
      this.#dispatch = await cluster.dispatchFor(this.#studyId);
      const unfinished = this.#runs.filter(isUnfinished);
      for (const [reference, runs] of Map.groupBy(unfinished, ({ arm }) => modelOf(this.#arms.get(arm)!))) {
        if (this.signal.aborted) return;
        if (reference === null) await this.#runUnderRules(runs, jobs ?? defaultJobs());
        else await this.#runOnModel(reference, runs, jobs);
      }
    } catch (error) {
      this.#fail(error);
    } finally {
      // Only now, or the runs that were still stopping would have used the room.
      if (this.ending.cause?.code === DISK_FULL) this.#workspace.reserve.giveUp();
      await this.#dispatch?.close(this.ending.state);
      if (this.ending.state === "done") cluster.assign(this.#studyId, null);
    }
  }

  #clearTheWay(): void {
    const { damage, runFolder, reserve } = this.#workspace;
    for (const { id, progress, result } of this.#runs)
      if (progress === null && result === null && damage.isFalseStart(id)) runFolder.remove(id);
    reserve.hold();
  }

  /** Names the run where it has met damage in its own file, so that the next sitting goes on without it. */
  #explained(error: unknown, { id }: StoredRun): unknown {
    const problem = isDamage(error) ? this.#workspace.damage.examine(id, "thorough") : undefined;
    return problem === undefined ? error : new PopulaceError("damaged-run", problem);
  }

  async #runUnderRules(runs: StoredRun[], jobs: number): Promise<void> {
    const { bridge } = this.#facilities;
    this.phase = "running";
    await this.#dispatch?.spread({
      ...this.#errandFor(runs),
      mayLeave: ({ arm }) => reasonToStay(this.#arms.get(arm)!, bridge) === undefined,
    });
    await this.#runAll(runs.filter(isUnfinished), jobs);
  }

  /** A run that has begun here ends here. */
  #errandFor(runs: StoredRun[]): Omit<RunErrand, "mayLeave"> {
    return {
      workspace: this.#workspace,
      runs: runs.filter(({ id }) => !existsSync(this.#workspace.runPath(id))),
      arms: this.#arms,
      signal: this.signal,
      onProgress: (inHand) => {
        this.#elsewhere = new Map([...inHand].map(([{ id }, progress]) => [id, progress]));
        for (const [run, progress] of inHand) this.#advance(run, progress);
      },
      onFinished: (run, result) => this.#finish(run, result),
    };
  }

  async #runOnModel(reference: string, runs: StoredRun[], jobs?: number): Promise<void> {
    const { slot, models, modelName } = this.#facilities;
    this.phase = "loading";
    const studies = [...new Set(runs.map(({ arm }) => this.#arms.get(arm)!))];
    const contextTokens = Math.max(...studies.map(({ mind }) => mind.contextTokens));
    const runOn = (model: Answering) => this.#runAll(runs, jobs ?? runsToFill(model.width, studies), model);
    // A server is asked from here, so that its key stays here.
    if (this.#dispatch !== undefined && !isServerReference(reference)) {
      const wanted = { reference, name: modelName(reference), sha256: await models.sha256Of(reference) };
      await using model = this.#dispatch.model({ ...wanted, contextTokens }, this.signal);
      await model.ready();
      return await runOn(model);
    }
    await slot.use({ reference, contextTokens, whenBusy: "wait", signal: this.signal }, (model) =>
      notingSpeed(this.#workspace.models, reference, model, () => runOn(model)),
    );
  }

  async #runAll(runs: StoredRun[], jobs: number, model?: Answering): Promise<void> {
    this.phase = "running";
    this.#model = model;
    if (model !== undefined) {
      await this.#tutor.prepare(runs, {
        identity: model.identity,
        width: model.width,
        askedBy: (study) => this.#metered(model, study),
        signal: this.signal,
        onProgress: () => this.#save(),
      });
    }
    if (this.signal.aborted) return;
    const runOn = async (thread: RunThread, run: StoredRun) => {
      if (this.signal.aborted) return;
      this.#inHand.add(run.id);
      await this.#runOne(thread, run, model).catch((error: unknown) =>
        this.#fail(this.#explained(error, run)),
      );
      this.#inHand.delete(run.id);
    };
    if (!runs.some(({ arm }) => fillsTheMachine(this.#arms.get(arm)!))) return onThreads(runs, jobs, runOn);
    for (const run of runs) {
      if (this.signal.aborted) return;
      // Only the end of its thread is sure to free a run's shared memory before the next needs as much.
      await using thread = RunThread.take();
      await runOn(thread, run);
    }
  }

  #metered(model: Answering, { mind }: Study): LanguageModel {
    const counted = this.#budget.counting(model);
    const underWay = model.width === undefined ? undefined : this.#underWay;
    const { cache } = this.#workspace.models;
    return mind.useCache ? withCache(counted, model.identity.sha256, cache, underWay) : counted;
  }

  async #runOne(thread: RunThread, run: StoredRun, model?: Answering): Promise<void> {
    const workspace = this.#workspace;
    using live = this.#live.open(run.id);
    const { arm, replicate, seed } = run;
    const study = this.#arms.get(arm)!;
    const reference = embedderOf(study);
    const embedder = reference === undefined ? undefined : await this.#facilities.slot.embedder(reference);
    const order = {
      path: workspace.runPath(run.id),
      study,
      run: { arm, replicate, seed },
      inputs: inputsOf(study, new Catalogue(workspace.inputs)),
      parentPath: study.branch && workspace.runPath(study.branch.run),
      model: model?.identity ?? null,
      width: model?.width,
      embedder: embedder?.identity ?? null,
      surrogate: this.#tutor.surrogateOf(arm),
    };
    const [started, earlier] = [this.#budget.seconds, run.progress?.seconds ?? 0];
    const seconds = () => earlier + this.#budget.seconds - started;
    const ended = await thread.execute(order, {
      model: model && this.#metered(model, study),
      embedder,
      live,
      signal: this.signal,
      onProgress: (reported) => {
        const progress = { ...reported, seconds: seconds() };
        this.#save(() => workspace.setProgress(run.id, progress));
        this.#advance(run, progress);
        live.noteProgress();
      },
    });
    const devices = model?.devices && { devices: [...model.devices] };
    if (ended !== null) this.#finish(run, { ...ended, seconds: seconds(), hardware: HARDWARE, ...devices });
  }

  /** Saves what has been spent, and more. A thread that reports its progress hears of no error, so one pauses the study here. */
  #save(more?: () => void): void {
    try {
      more?.();
      this.#budget.save();
    } catch (error) {
      this.#fail(error);
    }
  }

  #finish(run: StoredRun, result: RunResult): void {
    this.#workspace.setResult(run.id, result);
    run.result = result;
    this.#advance(run, { share: 1, decisions: result.decisions });
  }

  #advance(run: StoredRun, progress: RunProgress): void {
    this.#count(run.progress, progress);
    run.progress = progress;
    this.pace.note({ at: 1000 * this.#budget.seconds, ...this.#total });
  }

  #count(before: RunProgress | null, after: RunProgress | null): void {
    const decisionsIn = (progress: RunProgress | null) => (progress ? totalDecisions(progress.decisions) : 0);
    this.#total = {
      share: this.#total.share + ((after?.share ?? 0) - (before?.share ?? 0)) / this.#runs.length,
      decisions: this.#total.decisions + decisionsIn(after) - decisionsIn(before),
    };
  }
}
