import { setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import { toFailure, type Failure } from "../errors.ts";
import { HARDWARE } from "../installation.ts";
import { Catalogue } from "../inputs/catalogue.ts";
import { totalDecisions } from "../kernel/question.ts";
import { withCache } from "../minds/answer-cache.ts";
import type { LanguageModel, LoadedModel } from "../minds/language-model.ts";
import type { ModelSlot } from "../minds/model-slot.ts";
import { isServerReference } from "../minds/remote/address.ts";
import { RunFile } from "../store/run-file.ts";
import type { StoredRun, StudyState, Workspace } from "../store/workspace.ts";
import { modelOf, resolveArm } from "./arms.ts";
import { Budget } from "./budget.ts";
import { embedderOf, inputsOf } from "./declarations.ts";
import { notingSpeed } from "./estimate.ts";
import { Pace } from "./pace.ts";
import { defaultJobs, onThreads, RunThread, type Teaching } from "./run-thread.ts";
import type { RunProgress } from "./run.ts";
import type { Study } from "./schema.ts";
import { fillsTheMachine, runsToFill } from "./size.ts";
import { surrogatePlans, type SurrogatePlan } from "./surrogate-plan.ts";

/** One stretch of work on a study, from a start or resume until it ends or stops. */
export class Sitting {
  readonly pace = new Pace();
  phase: "queued" | "loading" | "running" = "queued";
  /** Set while a surrogate is being taught. */
  teaching: (Teaching & { secondsLeft: number | null }) | null = null;
  readonly #workspace: Workspace;
  readonly #slot: ModelSlot;
  readonly #runs: StoredRun[];
  readonly #arms: Map<string, Study>;
  readonly #budget: Budget;
  readonly #plans: SurrogatePlan[];
  /** Packed, by arm. */
  readonly #surrogates = new Map<string, string>();
  readonly #stop = new AbortController();
  readonly #inHand = new Set<string>();
  readonly #underWay = new Map<string, Promise<unknown>>();
  #total = { share: 0, decisions: 0 };
  #stoppedAs: { state: StudyState; cause: Failure | null } | undefined;

  constructor(workspace: Workspace, slot: ModelSlot, studyId: string) {
    const { document } = workspace.study(studyId);
    this.#workspace = workspace;
    this.#slot = slot;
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

  /** What it waits its turn for. */
  get line(): "rules" | "model" | "server" {
    const models = [...this.#arms.values()].flatMap((study) => modelOf(study) ?? []);
    if (models.length === 0) return "rules";
    return models.every(isServerReference) ? "server" : "model";
  }

  /** What the study is once this sitting is over. If nobody stopped it, unfinished runs wait at the study's own pause. */
  get ending(): { state: StudyState; cause: Failure | null } {
    const isDone = this.#runs.every(({ result }) => result !== null);
    return isDone ? { state: "done", cause: null } : (this.#stoppedAs ?? { state: "paused", cause: null });
  }

  isRunning(runId: string): boolean {
    return this.#inHand.has(runId);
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
      for (const [reference, runs] of Map.groupBy(unfinished, ({ arm }) => modelOf(this.#arms.get(arm)!))) {
        if (this.signal.aborted) return;
        if (reference === null) await this.#runAll(runs, jobs ?? defaultJobs());
        else await this.#runOnModel(reference, runs, jobs);
      }
    } catch (error) {
      this.stop("paused", toFailure(error));
    }
  }

  async #runOnModel(reference: string, runs: StoredRun[], jobs?: number): Promise<void> {
    this.phase = "loading";
    const studies = runs.map(({ arm }) => this.#arms.get(arm)!);
    const contextTokens = Math.max(...studies.map(({ mind }) => mind.contextTokens));
    await this.#slot.use({ reference, contextTokens, whenBusy: "wait", signal: this.signal }, (model) =>
      notingSpeed(this.#workspace.models, reference, model, () =>
        this.#runAll(runs, jobs ?? runsToFill(model.width, studies), model),
      ),
    );
  }

  async #runAll(runs: StoredRun[], jobs: number, model?: LoadedModel): Promise<void> {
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

  async #teach(plan: SurrogatePlan, model: LoadedModel): Promise<string | null> {
    const catalogue = new Catalogue(this.#workspace.inputs);
    const inputs = plan.rehearsals.map((study) => inputsOf(study, catalogue));
    this.teaching = { answered: 0, total: 0, secondsLeft: null };
    const pace = new Pace();
    const thread = RunThread.take();
    try {
      return await thread.distil(
        { ...plan, inputs, model: model.identity.sha256, width: model.width },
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

  #metered(model: LoadedModel, { mind }: Study): LanguageModel {
    const counted = this.#budget.counting(model);
    const underWay = model.width === undefined ? undefined : this.#underWay;
    const { cache } = this.#workspace.models;
    return mind.useCache ? withCache(counted, model.identity.sha256, cache, underWay) : counted;
  }

  async #runOne(thread: RunThread, run: StoredRun, model?: LoadedModel): Promise<void> {
    const workspace = this.#workspace;
    const { arm, replicate, seed } = run;
    const study = this.#arms.get(arm)!;
    const reference = embedderOf(study);
    const embedder = reference === undefined ? undefined : await this.#slot.embedder(reference);
    const order = {
      path: workspace.runPath(run.id),
      study,
      run: { arm, replicate, seed },
      inputs: inputsOf(study, new Catalogue(workspace.inputs)),
      parentPath: study.branch && workspace.runPath(study.branch.run),
      model: model?.identity ?? null,
      width: model?.width,
      embedder: embedder?.identity ?? null,
      surrogate: this.#surrogates.get(arm),
    };
    const [started, earlier] = [performance.now(), run.progress?.seconds ?? 0];
    const seconds = () => earlier + (performance.now() - started) / 1000;
    const ended = await thread.execute(order, {
      model: model && this.#metered(model, study),
      embedder,
      signal: this.signal,
      onProgress: (reported) => {
        const progress = { ...reported, seconds: seconds() };
        workspace.setProgress(run.id, progress);
        this.#budget.save();
        this.#advance(run, progress);
      },
    });
    if (ended === null) return;
    const result = { ...ended, seconds: seconds(), hardware: HARDWARE };
    workspace.setResult(run.id, result);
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
