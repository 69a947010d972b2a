import { PopulaceError, toFailure, type Failure } from "../errors.ts";
import type { LanguageModel } from "../minds/language-model.ts";
import type { Spent, Workspace } from "../store/workspace.ts";
import { count } from "../wording.ts";
import type { Study } from "./schema.ts";

export const SECONDS_A_MINUTE = 60;
const CHECK_EVERY_MILLISECONDS = 200;

const usedUp = (amount: string) =>
  new PopulaceError("budget-spent", `The budget of ${amount} is used up. Raise it to go on.`);

/** Counts what one sitting spends, on top of the earlier ones. A quota of calls takes the place of the clock. */
export class Budget {
  readonly #workspace: Workspace;
  readonly #study: string;
  readonly #limits: Study["budget"];
  readonly #spent: Spent;

  constructor(workspace: Workspace, study: string) {
    const { document, spent } = workspace.study(study);
    this.#workspace = workspace;
    this.#study = study;
    this.#limits = document.quota ? { minutes: 0, modelCalls: document.quota.modelCalls } : document.budget;
    this.#spent = spent;
  }

  /** Time counts while `isWorking`, until the result is disposed of. */
  startClock(isWorking: () => boolean, onUsedUp: (cause: Failure) => void): Disposable {
    const { minutes } = this.#limits;
    let last = performance.now();
    const tick = () => {
      const now = performance.now();
      if (isWorking()) this.#spent.seconds += (now - last) / 1000;
      last = now;
    };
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
      return call();
    };
    return {
      weigh: (request, options) => spend(() => model.weigh(request, options)),
      write: (request, options) => spend(() => model.write(request, options)),
    };
  }

  save(): void {
    this.#workspace.setSpent(this.#study, this.#spent);
  }
}
