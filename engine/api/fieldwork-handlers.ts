import { z } from "zod";
import { sourceCsv } from "../analysis/export.ts";
import { codingJob, NO_THEME, openAnswers } from "../fieldwork/coding.ts";
import { crossTab } from "../fieldwork/cross-tabs.ts";
import { interview } from "../fieldwork/interview.ts";
import { comparisonJob, interviewJob, surveyJob, type Job } from "../fieldwork/jobs.ts";
import { roundOf, roundSource } from "../fieldwork/orders.ts";
import { comparedAnswers, meanRanks, rankAnswers } from "../fieldwork/ranking.ts";
import { wavesOf } from "../fieldwork/responses.ts";
import { resolveArm } from "../study/arms.ts";
import { MOST_QUESTIONS } from "../study/schema.ts";
import {
  asksOf,
  LONGEST_QUESTION,
  MOST_OPTIONS,
  type Questionnaire,
} from "../systems/survey/questionnaire.ts";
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

const listed = ({ items }: Questionnaire) =>
  items.flatMap(asksOf).map(({ key, item, part }) => ({
    key,
    type: item.type,
    title: [item.text, part].filter(Boolean).join(" › "),
  }));

/** Surveys, interviews and codings, all of which only read the runs. */
export const fieldworkHandlers = {
  transcript: handler({ run, agent: wholeNumber }, ({ engine }, input) =>
    engine.workspace.transcripts.ofAgent(input.run, input.agent),
  ),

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
  deleteRound: handler(
    { round },
    async (
      {
        engine: {
          fieldwork,
          workspace: { rounds },
        },
      },
      input,
    ) => {
      const codings = rounds
        .ofStudy(rounds.get(input.round).study, "coding")
        .filter(({ order }) => order.source === roundSource(input.round));
      for (const id of [input.round, ...codings.map((coding) => coding.id)]) {
        await fieldwork.stop(id);
        rounds.remove(id);
      }
    },
  ),

  /** The study's waves and rounds. */
  fieldwork: handler({ study }, ({ engine: { workspace, fieldwork } }, input) => {
    const { document } = workspace.study(input.study);
    const waves = Map.groupBy(
      document.arms.flatMap(({ id }) => wavesOf(resolveArm(document, id))),
      ({ id }) => id,
    );
    const { rounds } = workspace;
    return {
      waves: Array.from(waves, ([source, versions]) => {
        const asks = Map.groupBy(
          versions.flatMap(({ questionnaire }) => listed(questionnaire)),
          ({ key }) => key,
        );
        return {
          source,
          title: versions[0]!.questionnaire.title,
          entry: versions[0]!.entry,
          asks: Array.from(asks.values(), ([first]) => first!),
        };
      }),
      surveys: rounds.ofStudy(input.study, "survey").map((each) => ({
        ...fieldwork.describe(each),
        source: roundSource(each.id),
        asks: listed(each.order.questionnaire),
      })),
      interviews: rounds
        .ofStudy(input.study, "interview")
        .map((each) => ({ ...fieldwork.describe(each), source: roundSource(each.id) })),
      comparisons: rounds.ofStudy(input.study, "comparison").map((each) => fieldwork.describe(each)),
      codings: rounds.ofStudy(input.study, "coding").map((each) => fieldwork.describe(each)),
      ranks: meanRanks(workspace, input.study),
    };
  }),

  crossTab: handler(
    { ...question, time, by: z.string().max(200), withTouched: z.boolean().default(false) },
    ({ engine }, input) => crossTab(engine, input),
  ),

  /** A page of the written answers to one question, with their themes under a coding. */
  openAnswers: handler(
    { ...question, ...page, coding: round.optional() },
    ({ engine }, { offset, limit, coding, ...input }) => {
      const { rounds } = engine.workspace;
      const keyOf = (answer: { run: string; time: number; agent: number }) =>
        `${answer.run} ${answer.time} ${answer.agent}`;
      const all = openAnswers(engine, input.study, input);
      const labels = coding === undefined ? [] : rounds.rows(coding, "label");
      const themes = new Map(labels.map((label) => [keyOf(label), label]));
      const id = roundOf(input.source);
      const exchanges =
        id === undefined ? [] : rounds.rows(id, "exchange").filter((each) => each.question === input.key);
      const answers = all.slice(offset, offset + limit).map((answer) => {
        using open = engine.runs.open(answer.run);
        const { theme = null, probability = null } = themes.get(keyOf(answer)) ?? {};
        const memories = exchanges.find(({ agent }) => agent === answer.agent)?.memories ?? null;
        return {
          ...answer,
          name: open.stage.cast.people.name(answer.agent),
          arm: open.stage.header.arm,
          theme,
          probability,
          memories,
        };
      });
      const byTheme = Map.groupBy(labels, ({ theme }) => theme);
      return {
        total: all.length,
        answers,
        counts: Array.from(byTheme, ([theme, own]) => ({ theme, count: own.length })),
      };
    },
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
