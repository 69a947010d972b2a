import { existsSync } from "node:fs";
import { Catalogue } from "../../inputs/catalogue.ts";
import type { LanguageModel, LoadedModel } from "../../minds/language-model.ts";
import { RunFile } from "../../store/run-file.ts";
import type { StoredRun, Workspace } from "../../store/workspace.ts";
import { inputsOf } from "../design/declarations.ts";
import { Pace } from "../queue/pace.ts";
import { RunThread, type Teaching } from "../queue/run-thread.ts";
import type { Study } from "../design/schema.ts";
import { surrogatePlans, type SurrogatePlan } from "./surrogate-plan.ts";

interface Lesson extends Pick<LoadedModel, "identity" | "width"> {
  /** The model as an arm's study asks it. */
  askedBy: (study: Study) => LanguageModel;
  signal: AbortSignal;
  onProgress: () => void;
}

/** Provides the surrogates that a study's mixtures start from. */
export class Tutor {
  /** Set while one is being taught. */
  teaching: (Teaching & { secondsLeft: number | null }) | null = null;
  readonly #workspace: Workspace;
  readonly #runs: StoredRun[];
  readonly #plans: SurrogatePlan[];
  /** Packed, by arm. */
  readonly #surrogates = new Map<string, string>();

  constructor(workspace: Workspace, document: Study, runs: StoredRun[]) {
    this.#workspace = workspace;
    this.#runs = runs;
    this.#plans = surrogatePlans(document);
  }

  surrogateOf(arm: string): string | undefined {
    return this.#surrogates.get(arm);
  }

  /** Teaches what these runs need, unless the signal comes first. */
  async prepare(runs: StoredRun[], lesson: Lesson): Promise<void> {
    for (const plan of this.#plans.filter(({ arms }) => runs.some(({ arm }) => arms.includes(arm)))) {
      const surrogate = this.#inUse(plan) ?? (await this.#teach(plan, lesson));
      if (surrogate === null) return;
      for (const arm of plan.arms) this.#surrogates.set(arm, surrogate);
    }
  }

  /** Once a run has begun, the others of its plan start from the same surrogate. */
  #inUse({ arms }: SurrogatePlan): string | undefined {
    for (const { id } of this.#runs.filter(({ arm }) => arms.includes(arm))) {
      const path = this.#workspace.runPath(id);
      if (!existsSync(path)) continue;
      using file = new RunFile(path, { mustExist: true });
      const packed = file.surrogates.packed();
      if (packed !== undefined) return packed;
    }
    return undefined;
  }

  async #teach(plan: SurrogatePlan, { identity, width, askedBy, signal, onProgress }: Lesson) {
    const catalogue = new Catalogue(this.#workspace.inputs);
    const inputs = plan.rehearsals.map((study) => inputsOf(study, catalogue));
    this.teaching = { answered: 0, total: 0, secondsLeft: null };
    const pace = new Pace();
    const thread = RunThread.take();
    try {
      return await thread.distil(
        { ...plan, inputs, model: identity.sha256, width },
        {
          model: askedBy(plan.rehearsals[0]!),
          signal,
          onTeaching: ({ answered, total }) => {
            pace.note({ at: performance.now(), share: answered / total, decisions: answered });
            this.teaching = { answered, total, secondsLeft: pace.rates.secondsLeft };
            onProgress();
          },
        },
      );
    } finally {
      this.teaching = null;
      thread.rest();
    }
  }
}
