import { InputError } from "../../errors.ts";
import { FEWEST } from "../../minds/mixture/settings.ts";
import { count } from "../../wording.ts";
import { resolveArm, usesMixture } from "../design/arms.ts";
import { SECONDS_A_MINUTE } from "../queue/budget.ts";
import type { ModelWork } from "./mixture-cost.ts";
import type { Study } from "../design/schema.ts";

/** The rest is kept for what the plan does not foresee, such as questions that only the model's own choices lead to. */
const PLANNED_SHARE = 0.85;

export type Quota = NonNullable<Study["quota"]>;

const mixturesIn = (study: Study) =>
  study.arms.map(({ id }) => resolveArm(study, id).mind).filter(({ kind }) => kind === "mixture");

/** A clock would make a mixture's answers depend on how busy the computer is, so its budget is counted in calls. */
export const needsQuota = (study: Study) =>
  study.budget.minutes + study.budget.modelCalls > 0 && usesMixture(study);

/** The tighter of the two limits. 0 is none. */
export function callsWithin({ minutes, modelCalls }: Study["budget"], callsPerMinute: number): number {
  const ofMinutes = minutes > 0 ? Math.max(1, Math.floor(minutes * callsPerMinute)) : Infinity;
  const calls = Math.min(ofMinutes, modelCalls || Infinity);
  return calls === Infinity ? 0 : calls;
}

/** `planned` is the estimate of the study with all its training and audit answers. Throws if even the fewest do not fit. */
export function quotaFor(study: Study, planned: ModelWork & { sampled: ModelWork }): Quota {
  const { budget } = study;
  const { sampled } = planned;
  const fixed = {
    modelCalls: planned.modelCalls - sampled.modelCalls,
    seconds: planned.seconds - sampled.seconds,
  };
  const callsPerSecond = sampled.seconds > 0 ? sampled.modelCalls / sampled.seconds : 1;
  const inTime = fixed.modelCalls + (budget.minutes * SECONDS_A_MINUTE - fixed.seconds) * callsPerSecond;
  const callsPerMinute =
    budget.minutes > 0 ? Math.max(0, inTime) / budget.minutes : callsPerSecond * SECONDS_A_MINUTE;
  const modelCalls = callsWithin(budget, callsPerMinute);
  const share = Math.min(1, (PLANNED_SHARE * modelCalls - fixed.modelCalls) / (sampled.modelCalls || 1));

  const least = Math.max(...mixturesIn(study).map(({ mixture }) => FEWEST.training / mixture.training));
  if (share >= least) return { modelCalls, callsPerMinute, share };
  const calls = Math.ceil((fixed.modelCalls + least * sampled.modelCalls) / PLANNED_SHARE);
  const minutes = Math.ceil((fixed.seconds + (calls - fixed.modelCalls) / callsPerSecond) / SECONDS_A_MINUTE);
  throw new InputError(
    "budget-too-small",
    `The budget is too small to teach and audit a surrogate. This study needs at least ${count(calls)} model calls, ` +
      `or ${count(minutes)} minute${minutes === 1 ? "" : "s"}. Fewer replicates, arms or focal agents need less.`,
  );
}
