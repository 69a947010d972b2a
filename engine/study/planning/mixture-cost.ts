import { mean, sum } from "simple-statistics";
import type { Catalogue } from "../../inputs/catalogue.ts";
import { auditsExpected } from "../../minds/mixture/audit-schedule.ts";
import { FEWEST } from "../../minds/mixture/settings.ts";
import type { Speed } from "../../store/model-records.ts";
import { resolveArm } from "../design/arms.ts";
import { activeSystems, inputsOf } from "../design/declarations.ts";
import { setExercises } from "../teaching/distil.ts";
import { TokenTally } from "./rehearsal.ts";
import type { Study } from "../design/schema.ts";
import { castSize } from "../design/size.ts";
import { allowanceIn, rehearsalFor, surrogatePlans, type SurrogatePlan } from "../teaching/surrogate-plan.ts";

const TYPICAL_MESSAGE_TOKENS = 40;

export interface ModelWork {
  modelCalls: number;
  seconds: number;
}

/** What a study's mixtures ask of their models, over all replicates. */
export interface MixtureWork {
  /** It shrinks with the training and audit answers. Spare answers count in full. */
  sampled: ModelWork;
  /** For focal agents, outsiders and speech. */
  focal: ModelWork;
}

function addTo(total: ModelWork, { modelCalls, seconds }: ModelWork, times: number): void {
  total.modelCalls += modelCalls * times;
  total.seconds += seconds * times;
}

/** Sets the smallest lesson that there can be, and tallies it for each kind of question. */
async function smallLesson({ rehearsals: full, arms }: SurrogatePlan, speed: Speed, catalogue: Catalogue) {
  const allowance = { ...FEWEST, spare: 0 };
  const rehearsals = full.map((study) => rehearsalFor(study, allowance));
  const inputs = rehearsals.map((study) => inputsOf(study, catalogue));
  const tally = new TokenTally(speed.keepsPrefixes);
  tally.useCache = false;
  const { forecasts, exercises } = await setExercises({ arms, rehearsals, allowance, inputs }, tally);
  const ofOutsiders = {
    modelCalls: tally.calls / rehearsals.length,
    seconds: tally.secondsAt(speed) / rehearsals.length,
  };
  const tallyAll = async (beforeEach: () => void) => {
    const costs = new Map<string, ModelWork[]>();
    for (const { question, ask } of exercises) {
      beforeEach();
      const [calls, seconds] = [tally.calls, tally.secondsAt(speed)];
      await ask();
      const cost = { modelCalls: tally.calls - calls, seconds: tally.secondsAt(speed) - seconds };
      costs.set(question, [...(costs.get(question) ?? []), cost]);
    }
    return costs;
  };
  // Lessons come from a few people, whose prefixes are kept. An audit falls on someone whom the model has not met.
  return {
    forecasts,
    ofOutsiders,
    costs: await tallyAll(() => undefined),
    coldCosts: await tallyAll(() => tally.forget()),
  };
}

const meanOf = (costs: ModelWork[]): ModelWork =>
  costs.length === 0
    ? { modelCalls: 1, seconds: 0 }
    : {
        modelCalls: mean(costs.map(({ modelCalls }) => modelCalls)),
        seconds: mean(costs.map(({ seconds }) => seconds)),
      };

export async function mixtureWork(
  study: Study,
  speeds: Map<string, Speed>,
  catalogue: Catalogue,
): Promise<MixtureWork> {
  const work = { sampled: { modelCalls: 0, seconds: 0 }, focal: { modelCalls: 0, seconds: 0 } };
  for (const plan of surrogatePlans(study)) {
    const speed = speeds.get(plan.rehearsals[0]!.mind.model)!;
    const { forecasts, costs, coldCosts, ofOutsiders } = await smallLesson(plan, speed, catalogue);
    const questions = activeSystems(plan.rehearsals[0]!).flatMap(({ system }) => system.questions);
    addTo(work.focal, ofOutsiders, plan.rehearsals.length + plan.arms.length * study.replicates);
    const reading = meanOf([...costs.values()].flat());
    const message = {
      modelCalls: 1,
      seconds: reading.seconds + (TYPICAL_MESSAGE_TOKENS * speed.writeMillisecondsPerToken) / 1000,
    };
    for (const [id, forecast] of forecasts) {
      const isSpeech = questions.find((question) => question.id === id)!.form === "speech";
      const answer = isSpeech ? message : meanOf(costs.get(id) ?? []);
      const taught = ((costs.get(id)?.length ?? 0) * plan.allowance.training) / FEWEST.training;
      addTo(work.sampled, answer, taught);
      for (const arm of plan.arms.map((each) => resolveArm(study, each))) {
        const { training, audits, spare } = allowanceIn(arm);
        const decisions = sum(forecast) * castSize(arm);
        const focal = sum(forecast) * (arm.mind.mixture.focal.length + arm.population.characters.length);
        const sampled = Math.min(decisions, Math.max(0, training - taught) + auditsExpected(audits) + spare);
        const speaksForAll = isSpeech && arm.mind.mixture.speech === "everyone";
        addTo(work.focal, answer, study.replicates * (speaksForAll ? decisions : focal));
        if (!isSpeech) addTo(work.sampled, meanOf(coldCosts.get(id) ?? []), study.replicates * sampled);
      }
    }
  }
  return work;
}
