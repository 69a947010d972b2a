import { z } from "zod";
import { agentMeasuresIn } from "../analysis/agent-measures.ts";
import { agentsBehind } from "../analysis/behind.ts";
import { comparedQuestions, compareWithPeople } from "../analysis/people/comparison.ts";
import { subgroupEffects } from "../analysis/subgroups.ts";
import { modelOf, resolveArm } from "../study/design/arms.ts";
import { robustnessCheckOf } from "../study/variants/robustness.ts";
import { queue } from "./cluster-handlers.ts";
import type { Engine } from "./engine.ts";
import { handler, identifier, ofRun, page, pathOrAddress, wholeNumber } from "./handler.ts";
import { checkIn, startStudy } from "./starting.ts";

const study = identifier;
const check = { study, secondModel: pathOrAddress.nullable().default(null) };

function planCheck(engine: Engine, of: string, secondModel: string | null) {
  const issuesOf = (document: unknown) => checkIn(engine, document).issues;
  return robustnessCheckOf(engine.workspace.study(of).document, { of, secondModel, issuesOf });
}

/** Ways of testing a result. */
export const trustHandlers = {
  /** What a check would run, and the ids of those that were started, newest first. */
  robustnessPlan: handler(check, ({ engine }, input) => {
    const { document, variations } = planCheck(engine, input.study, input.secondModel);
    const { document: checked, spent } = engine.workspace.study(input.study);
    const finished = engine.workspace.runs(input.study).filter(({ result }) => result !== null).length;
    const usesModel = checked.arms.some(({ id }) => modelOf(resolveArm(checked, id)) !== null);
    // Rules take no time beside a model, and nothing is known of a model that the study did not use.
    const slow = document.arms.filter(({ id }) => !usesModel || modelOf(resolveArm(document, id)) !== null);
    const isTimed = finished > 0 && (usesModel || input.secondModel === null);
    return {
      variations,
      runs: document.arms.length * document.replicates,
      seconds: isTimed ? (slow.length * document.replicates * spent.seconds) / finished : null,
    };
  }),

  robustnessChecks: handler({ study }, ({ engine }, input) =>
    engine.workspace
      .studies()
      .filter(({ document }) => document.robustnessOf === input.study)
      .map(({ id }) => id),
  ),

  startRobustness: handler({ ...check, queue }, ({ engine }, input) =>
    startStudy(engine, planCheck(engine, input.study, input.secondModel).document, input),
  ),

  comparedQuestions: handler({ study }, ({ engine }, input) =>
    comparedQuestions(engine.workspace.study(input.study).document),
  ),

  compareWithPeople: handler(
    { study, arm: identifier, wave: identifier, question: identifier, by: z.string().max(200).default("") },
    ({ engine }, query) => compareWithPeople(engine, query),
  ),

  /** What `subgroups` can measure and split by, from the runs themselves. */
  subgroupChoices: ofRun({}, ({ stage: { header } }) => ({
    measures: agentMeasuresIn(header.study),
    traits: header.population.columns
      .filter(({ role = "age" }) => role === "age")
      .map(({ id, title, labels }) => ({ id, title, isLabelled: labels !== undefined })),
  })),

  subgroups: handler({ study, measure: identifier, by: identifier }, ({ engine }, query) =>
    subgroupEffects(engine.workspace, engine.runs, query),
  ),

  /** Each run's part in one point of a chart. */
  point: handler(
    { study, metric: identifier, time: wholeNumber.optional(), outcome: identifier.optional() },
    ({ engine }, input) => engine.results.point(input.study, input),
  ),

  behind: ofRun({ metric: identifier, time: wholeNumber, since: z.int().min(-1), ...page }, agentsBehind),
};
