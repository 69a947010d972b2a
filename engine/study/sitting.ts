import { setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import type { Cluster } from "../cluster/cluster.ts";
import type { Dispatch } from "../cluster/dispatch.ts";
import { toFailure, type Failure } from "../errors.ts";
import { HARDWARE } from "../installation.ts";
import { Catalogue } from "../inputs/catalogue.ts";
import { totalDecisions } from "../kernel/question.ts";
import { withCache } from "../minds/answer-cache.ts";
import type { LanguageModel, LoadedModel, ModelSource } from "../minds/language-model.ts";
import type { ModelSlot } from "../minds/model-slot.ts";
import { RunFile } from "../store/run-file.ts";
import type { StoredRun, StudyState, Workspace } from "../store/workspace.ts";
import { modelOf, resolveArm } from "./arms.ts";
import { Budget } from "./budget.ts";
import { embedderOf, inputsOf } from "./declarations.ts";
import { notingSpeed } from "./estimate.ts";
import type { LiveRuns } from "./live-runs.ts";
import { Pace } from "./pace.ts";
import { defaultJobs, MOST_DEFAULT_JOBS, onThreads, RunThread, type Teaching } from "./run-thread.ts";
import type { RunProgress, RunResult } from "./run.ts";
import type { Study } from "./schema.ts";
import { fillsTheMachine } from "./size.ts";
import { reasonToStay } from "./staying.ts";
import { surrogatePlans, type SurrogatePlan } from "./surrogate-plan.ts";

export interface Facilities {
  workspace: Workspace;
  slot: ModelSlot;
  models: ModelSource;
  modelName: (reference: string) => string;
  cluster: Cluster;
}

/** A model that is loaded here, or on a cluster's workers. */
type Answering = LanguageModel & Pick<LoadedModel, "identity">;

/** One stretch of work on a study, from a start or resume until it ends or stops. */
export class Sitting {
  readonly pace = new Pace();
  phase: "queued" | "loading" | "running" = "queued";
  /** Set while a surrogate is being taught. */
  teaching: (Teaching & { secondsLeft: number | null }) | null = null;
  readonly #workspace: Workspace;
  readonly #facilities: Facilities;
  readonly #studyId: string;
  readonly #live: LiveRuns;
  readonly #runs: StoredRun[];
  readonly #arms: Map<string, Study>;
  readonly #budget: Budget;
  readonly #plans: SurrogatePlan[];
  /** Packed, by arm. */
  readonly #surrogates = new Map<string, string>();
  readonly #stop = new AbortController();
  readonly #inHand = new Set<string>();
  /** Of the runs that workers have in hand, and that have no file here yet. */
  #elsewhere = new Map<string, RunProgress>();
  #dispatch: Dispatch | undefined;
  #total = { share: 0, decisions: 0 };
  #stoppedAs: { state: StudyState; cause: Failure | null } | undefined;

  constructor(facilities: Facilities, studyId: string, live: LiveRuns) {
    const { workspace } = facilities;
    const { document } = workspace.study(studyId);
    this.#workspace = workspace;
    this.#facilities = facilities;
    this.#studyId = studyId;
    this.#live = live;
    this.#runs = workspace.runs(studyId);
    this.#arms = new Map(document.arms.map(({ id }) => [id, resolveArm(document, id)]));
    this.#plans = surrogatePlans(document);
    this.#budget = new Budget(workspace, studyId);
    setMaxListeners(0, this.#stop.signal);
    for (const { result, progress } of this.#runs)
      this.#count(null, result ? { share: 1, ...result } : progress);
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  get line(): "rules" | "model" | "cluster" {
    if (this.#facilities.cluster.addressOf(this.#studyId) !== null) return "cluster";
    return [...this.#arms.values()].some((study) => modelOf(study) !== null) ? "model" : "rules";
  }

  /** Nothing, for a study that runs on this computer. */
  get onCluster() {
    return this.#dispatch && { workers: this.#dispatch.workers, notes: this.#dispatch.notes };
  }

  /** What the study is once this sitting is over. If nobody stopped it, unfinished runs wait at the study's own pause. */
  get ending(): { state: StudyState; cause: Failure | null } {
    const isDone = this.#runs.every(({ result }) => result !== null);
    return isDone ? { state: "done", cause: null } : (this.#stoppedAs ?? { state: "paused", cause: null });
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

  /** Any error pauses the study with its cause. Nothing falls back to rules. */
  async work(jobs?: number): Promise<void> {
    const unfinished = this.#runs.filter(({ result }) => result === null);
    try {
      using _ = this.#budget.startClock(
        () => this.phase === "running",
        (cause) => this.stop("paused", cause),
      );
      this.#dispatch = await this.#facilities.cluster.dispatchFor(this.#studyId);
      for (const [reference, runs] of Map.groupBy(unfinished, ({ arm }) => modelOf(this.#arms.get(arm)!))) {
        if (this.signal.aborted) return;
        if (reference === null) await this.#runUnderRules(runs, jobs ?? defaultJobs());
        else await this.#runOnModel(reference, runs, jobs);
      }
    } catch (error) {
      this.stop("paused", toFailure(error));
    } finally {
      await this.#dispatch?.close(this.ending.state);
      if (this.ending.state === "done") this.#facilities.cluster.assign(this.#studyId, null);
    }
  }

  async #runUnderRules(runs: StoredRun[], jobs: number): Promise<void> {
    if (this.#dispatch === undefined) return this.#runAll(runs, jobs);
    const staysHere = ({ id, arm }: StoredRun) =>
      existsSync(this.#workspace.runPath(id)) || reasonToStay(this.#arms.get(arm)!) !== undefined;
    const { here = [], away = [] } = Object.groupBy(runs, (run) => (staysHere(run) ? "here" : "away"));
    this.phase = "running";
    await this.#dispatch.spread({
      workspace: this.#workspace,
      runs: away,
      arms: this.#arms,
      signal: this.signal,
      onProgress: (inHand) => {
        this.#elsewhere = new Map([...inHand].map(([{ id }, progress]) => [id, progress]));
        for (const [run, progress] of inHand) this.#advance(run, progress);
      },
      onFinished: (run, result) => this.#finish(run, result),
    });
    await this.#runAll(here, jobs);
  }

  async #runOnModel(reference: string, runs: StoredRun[], jobs?: number): Promise<void> {
    const { slot, models, modelName } = this.#facilities;
    this.phase = "loading";
    const contextTokens = Math.max(...runs.map(({ arm }) => this.#arms.get(arm)!.mind.contextTokens));
    if (this.#dispatch !== undefined) {
      const wanted = { reference, name: modelName(reference), sha256: await models.sha256Of(reference) };
      await using model = this.#dispatch.model({ ...wanted, contextTokens }, this.signal);
      await model.ready();
      // Where agents take turns, only several runs at a time keep several workers busy.
      return await this.#runAll(
        runs,
        jobs ?? Math.min(MOST_DEFAULT_JOBS, this.#dispatch.workers || 1),
        model,
      );
    }
    await slot.use({ reference, contextTokens, whenBusy: "wait", signal: this.signal }, (model) =>
      // One run already fills the model's sequences.
      notingSpeed(this.#workspace.models, reference, model, () => this.#runAll(runs, jobs ?? 1, model)),
    );
  }

  async #runAll(runs: StoredRun[], jobs: number, model?: Answering): Promise<void> {
    this.phase = "running";
    for (const plan of this.#plans.filter(({ arms }) => runs.some(({ arm }) => arms.includes(arm)))) {
      const surrogate = this.#surrogateInUse(plan) ?? (await this.#teach(plan, model!));
      if (surrogate === null) return;
      for (const arm of plan.arms) this.#surrogates.set(arm, surrogate);
    }
    const runOn = async (thread: RunThread, run: StoredRun) => {
      if (this.signal.aborted) return;
      this.#inHand.add(run.id);
      await this.#runOne(thread, run, model).catch((error: unknown) => this.stop("paused", toFailure(error)));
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

  /** Once a run has begun, the others of its plan start from the same surrogate. */
  #surrogateInUse({ arms }: SurrogatePlan): string | undefined {
    for (const { id } of this.#runs.filter(({ arm }) => arms.includes(arm))) {
      const path = this.#workspace.runPath(id);
      if (!existsSync(path)) continue;
      using file = new RunFile(path, { mustExist: true });
      const packed = file.surrogates.packed();
      if (packed !== undefined) return packed;
    }
    return undefined;
  }

  async #teach(plan: SurrogatePlan, model: Answering): Promise<string | null> {
    const catalogue = new Catalogue(this.#workspace.inputs);
    const inputs = plan.rehearsals.map((study) => inputsOf(study, catalogue));
    this.teaching = { answered: 0, total: 0, secondsLeft: null };
    const pace = new Pace();
    const thread = RunThread.take();
    try {
      return await thread.distil(
        { ...plan, inputs, model: model.identity.sha256 },
        {
          model: this.#metered(model, plan.rehearsals[0]!),
          signal: this.signal,
          onTeaching: ({ answered, total }) => {
            pace.note({ at: performance.now(), share: answered / total, decisions: answered });
            this.teaching = { answered, total, secondsLeft: pace.rates.secondsLeft };
            this.#budget.save();
          },
        },
      );
    } finally {
      this.teaching = null;
      thread.rest();
    }
  }

  #metered(model: Answering, { mind }: Study): LanguageModel {
    const counted = this.#budget.counting(model);
    return mind.useCache ? withCache(counted, model.identity.sha256, this.#workspace.models.cache) : counted;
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
      embedder: embedder?.identity ?? null,
      surrogate: this.#surrogates.get(arm),
    };
    const [started, earlier] = [performance.now(), run.progress?.seconds ?? 0];
    const seconds = () => earlier + (performance.now() - started) / 1000;
    const ended = await thread.execute(order, {
      model: model && this.#metered(model, study),
      embedder,
      live,
      signal: this.signal,
      onProgress: (reported) => {
        const progress = { ...reported, seconds: seconds() };
        workspace.setProgress(run.id, progress);
        this.#budget.save();
        this.#advance(run, progress);
        live.noteProgress();
      },
    });
    if (ended !== null) this.#finish(run, { ...ended, seconds: seconds(), hardware: HARDWARE });
  }

  #finish(run: StoredRun, result: RunResult): void {
    this.#workspace.setResult(run.id, result);
    run.result = result;
    this.#advance(run, { share: 1, decisions: result.decisions });
  }

  #advance(run: StoredRun, progress: RunProgress): void {
    this.#count(run.progress, progress);
    run.progress = progress;
    this.pace.note({ at: performance.now(), ...this.#total });
  }

  #count(before: RunProgress | null, after: RunProgress | null): void {
    const decisionsIn = (progress: RunProgress | null) => (progress ? totalDecisions(progress.decisions) : 0);
    this.#total = {
      share: this.#total.share + ((after?.share ?? 0) - (before?.share ?? 0)) / this.#runs.length,
      decisions: this.#total.decisions + decisionsIn(after) - decisionsIn(before),
    };
  }
}
