import { z } from "zod";
import { sourceCsv } from "../analysis/export/export.ts";
import { codingJob, NO_THEME } from "../fieldwork/coding.ts";
import { crossTab } from "../fieldwork/cross-tabs.ts";
import { interview } from "../fieldwork/interview.ts";
import { comparisonJob, interviewJob } from "../fieldwork/interview-jobs.ts";
import type { Job } from "../fieldwork/job.ts";
import { answerPage } from "../fieldwork/open-answers.ts";
import { overviewOf } from "../fieldwork/overview.ts";
import { surveyJob } from "../fieldwork/survey-job.ts";
import { roundSource } from "../fieldwork/orders.ts";
import { comparedAnswers, rankAnswers } from "../fieldwork/ranking.ts";
import { MOST_QUESTIONS } from "../study/design/schema.ts";
import { LONGEST_QUESTION, MOST_OPTIONS } from "../systems/survey/questionnaire.ts";
import type { Engine } from "./engine.ts";
import { handler, identifier, page, pathOrAddress, wholeNumber } from "./handler.ts";

const [study, run, round, model] = [identifier, identifier, wholeNumber, pathOrAddress];
const time = wholeNumber.optional();
const wording = z.string().trim().min(1, "must not be empty").max(LONGEST_QUESTION);
const distinct = (least: number, most: number) =>
  z
    .array(wording)
    .min(least, `must have at least ${least}`)
    .max(most, `must have at most ${most}`)
    .refine((list) => new Set(list).size === list.length, "must all differ");
const questions = distinct(1, MOST_QUESTIONS);
const audience = { run, time, who: z.unknown().optional(), share: z.unknown().optional() };
const question = { study, source: identifier, key: wording };

async function start(engine: Engine, job: Job): Promise<number> {
  const { model: reference } = job.order;
  if (reference !== null) await engine.models.check(reference);
  return engine.fieldwork.start(job, reference === null ? "rules" : engine.modelName(reference));
}

/** Surveys, interviews and codings, all of which only read the runs. */
export const fieldworkHandlers = {
  transcript: handler({ run, agent: wholeNumber }, ({ engine }, input) =>
    engine.workspace.transcripts.ofAgent(input.run, input.agent),
  ),

  /** What single agents were last asked in their panels, oldest first. */
  latestExchanges: handler({ study, limit: page.limit }, ({ engine: { workspace, runs } }, input) => {
    const latest = workspace.transcripts.latestOfStudy(input.study, input.limit).toReversed();
    return Array.from(Map.groupBy(latest, (exchange) => exchange.run)).flatMap(([id, exchanges]) => {
      if (workspace.run(id).damage !== undefined) return [];
      using open = runs.open(id);
      return exchanges.map(({ agent, question, answer, modelName }) => ({
        run: id,
        agent,
        name: open.nameOf(agent),
        question,
        answer,
        modelName,
      }));
    });
  }),

  interview: handler(
    { run, agent: wholeNumber, time, question: wording, model },
    ({ engine, stream }, input) => interview(engine, input, stream),
  ),

  /** With no model, rules answer. */
  startSurvey: handler(
    { ...audience, questionnaire: z.looseObject({}), model: model.nullable() },
    ({ engine }, input) => start(engine, surveyJob(engine, input)),
  ),

  startInterviews: handler({ ...audience, questions, model }, ({ engine }, input) =>
    start(engine, interviewJob(engine, input)),
  ),

  startComparison: handler(
    { study, replicate: wholeNumber, agent: wholeNumber, time, questions, model },
    ({ engine }, input) => start(engine, comparisonJob(engine, input)),
  ),

  startCoding: handler(
    {
      ...question,
      model,
      themes: distinct(1, MOST_OPTIONS - 1).refine(
        (list) => !list.includes(NO_THEME),
        `get “${NO_THEME}” anyway`,
      ),
    },
    ({ engine }, { study: id, ...request }) => start(engine, codingJob(engine, id, request)),
  ),

  stopRound: handler({ round }, ({ engine }, input) => engine.fieldwork.stop(input.round)),

  /** Its codings go with it. */
  deleteRound: handler({ round }, async ({ engine: { fieldwork, workspace } }, input) => {
    const { rounds } = workspace;
    const codings = rounds
      .ofStudy(rounds.get(input.round).study, "coding")
      .filter(({ order }) => order.source === roundSource(input.round));
    for (const id of [input.round, ...codings.map((coding) => coding.id)]) {
      await fieldwork.stop(id);
      rounds.remove(id);
    }
  }),

  fieldwork: handler({ study }, ({ engine }, input) =>
    overviewOf(engine.workspace, engine.fieldwork, input.study),
  ),

  crossTab: handler(
    { ...question, time, by: z.string().max(200), withTouched: z.boolean().default(false) },
    ({ engine }, input) => crossTab(engine, input),
  ),

  openAnswers: handler({ ...question, ...page, coding: round.optional() }, ({ engine }, input) =>
    answerPage(engine, input),
  ),

  comparison: handler({ round }, ({ engine }, input) => comparedAnswers(engine.workspace, input.round)),

  rank: handler({ round, question: wording, places: z.array(wholeNumber).max(1000) }, ({ engine }, input) =>
    rankAnswers(engine.workspace, input.round, input.question, input.places),
  ),

  /** One wave or round as CSV, also of runs that have not finished. */
  fieldworkCsv: handler({ study, source: identifier }, ({ engine }, input) =>
    sourceCsv(engine.workspace, input.study, input.source),
  ),
};
