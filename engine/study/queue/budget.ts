import { toFailure, type Failure } from "../../errors.ts";
import { CANNOT_WEIGH, type LanguageModel } from "../../minds/language-model.ts";
import type { Spent, Workspace } from "../../store/workspace.ts";
import { count } from "../../wording.ts";
import type { Study } from "../design/schema.ts";
import { SpendingCap, usedUp } from "./spending-cap.ts";

export const SECONDS_A_MINUTE = 60;
const CHECK_EVERY_MILLISECONDS = 200;
/** A longer gap between two checks means that the computer slept, which spends nothing. */
const LONGEST_GAP_MILLISECONDS = 2000;
const NEVER_MADE = [CANNOT_WEIGH, "budget-spent"];

/** Counts what one sitting spends, on top of the earlier ones. A quota of calls takes the place of the clock. */
export class Budget {
  readonly #workspace: Workspace;
  readonly #study: string;
  readonly #limits: Study["budget"];
  readonly #spent: Spent;
  readonly #account: SpendingCap;
  #tick = () => {};

  constructor(workspace: Workspace, study: string) {
    const { document, spent } = workspace.study(study);
    this.#workspace = workspace;
    this.#study = study;
    const { budget, quota } = document;
    this.#limits = quota ? { ...budget, minutes: 0, modelCalls: quota.modelCalls } : budget;
    this.#spent = spent;
    this.#account = new SpendingCap(budget, spent);
  }

  /** How long the study has been worked on, up to this moment. */
  get seconds(): number {
    this.#tick();
    return this.#spent.seconds;
  }

  /** Time counts while `isWorking`, until the result is disposed of. */
  startClock(isWorking: () => boolean, onUsedUp: (cause: Failure) => void): Disposable {
    const { minutes } = this.#limits;
    let last = performance.now();
    const tick = () => {
      const now = performance.now();
      if (isWorking()) this.#spent.seconds += Math.min(LONGEST_GAP_MILLISECONDS, now - last) / 1000;
      last = now;
    };
    this.#tick = tick;
    const check = () => {
      tick();
      if (minutes > 0 && this.#spent.seconds >= minutes * SECONDS_A_MINUTE)
        onUsedUp(toFailure(usedUp(`${minutes} minute${minutes === 1 ? "" : "s"}`)));
    };
    check();
    const timer = setInterval(check, CHECK_EVERY_MILLISECONDS);
    return {
      [Symbol.dispose]: () => {
        clearInterval(timer);
        tick();
        this.save();
      },
    };
  }

  /** The call that would exceed the budget is never made. */
  counting(model: LanguageModel): LanguageModel {
    const spend = async <Reply>(call: () => Promise<Reply>) => {
      const { modelCalls } = this.#limits;
      if (modelCalls > 0 && this.#spent.modelCalls >= modelCalls)
        throw usedUp(`${count(modelCalls)} model call${modelCalls === 1 ? "" : "s"}`);
      this.#spent.modelCalls += 1;
      return call().catch((error: unknown) => {
        if (NEVER_MADE.includes(toFailure(error).code)) this.#spent.modelCalls -= 1;
        throw error;
      });
    };
    const account = this.#account;
    return {
      weigh: (request, options) => spend(() => model.weigh(request, { ...options, account })),
      write: (request, options) => spend(() => model.write(request, { ...options, account })),
    };
  }

  save(): void {
    this.#workspace.setSpent(this.#study, this.#spent);
  }
}
