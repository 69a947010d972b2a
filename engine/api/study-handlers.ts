import { z } from "zod";
import { interview } from "../analysis/interview.ts";
import { modelsOf, planRuns } from "../study/arms.ts";
import { parseStudy } from "../study/check.ts";
import { describeStudy } from "../study/status.ts";
import { handler, identifier, pathOrAddress, wholeNumber } from "./handler.ts";

const MOST_JOBS = 256;
const LARGEST_PAGE = 100;
const LONGEST_QUESTION = 2000;

const study = identifier;
export const jobs = z
  .int()
  .min(1, "must be at least 1")
  .max(MOST_JOBS, `must be at most ${MOST_JOBS}`)
  .optional();
const agentMoment = { run: identifier, agent: wholeNumber, time: wholeNumber.optional() };
const page = { offset: wholeNumber, limit: z.int().min(1).max(LARGEST_PAGE) };

export const studyHandlers = {
  studies: handler({}, ({ engine: { workspace, queue, modelName } }) =>
    workspace.studies().map((stored) => {
      const { runs, ...status } = describeStudy(workspace, stored, queue.sittingOf(stored.id));
      const { population, arms, replicates } = stored.document;
      const models = modelsOf(stored.document).map(modelName);
      return {
        ...status,
        models,
        agents: population.agents,
        arms: arms.length,
        replicates,
        runs: runs.length,
      };
    }),
  ),

  startStudy: handler({ document: z.unknown(), jobs }, async ({ engine }, input) => {
    const document = parseStudy(input.document, engine.catalogue);
    for (const reference of modelsOf(document)) await engine.models.check(reference);
    const id = engine.workspace.addStudy(document, planRuns(document));
    engine.queue.enqueue(id, input.jobs);
    return id;
  }),

  status: handler({ study }, ({ engine: { workspace, queue } }, input) =>
    describeStudy(workspace, workspace.study(input.study), queue.sittingOf(input.study)),
  ),

  results: handler({ study }, ({ engine }, input) => engine.results.of(input.study)),

  pauseStudy: handler({ study }, ({ engine }, input) => engine.queue.stop(input.study, "paused")),

  resumeStudy: handler({ study, jobs }, ({ engine }, input) => engine.queue.enqueue(input.study, input.jobs)),

  cancelStudy: handler({ study }, ({ engine }, input) => engine.queue.stop(input.study, "cancelled")),

  deleteStudy: handler({ study }, async ({ engine }, input) => {
    await engine.queue.stop(input.study, "cancelled");
    engine.workspace.deleteStudy(input.study);
  }),

  agents: handler(
    {
      run: identifier,
      time: agentMoment.time,
      search: z.string().max(200),
      sortBy: z.enum(["agent", "name", "first", "current", "change"]),
      descending: z.boolean(),
      ...page,
    },
    ({ engine }, { run, ...query }) => {
      using view = engine.agents.open(run);
      return view.page(query);
    },
  ),

  agent: handler(agentMoment, ({ engine }, { run, agent, time }) => {
    using view = engine.agents.open(run);
    return view.detail(agent, time);
  }),

  decisions: handler({ ...agentMoment, ...page }, ({ engine }, { run, agent, time, offset, limit }) => {
    using view = engine.agents.open(run);
    return view.decisions(agent, time, offset, limit);
  }),

  transcript: handler({ run: identifier, agent: wholeNumber }, ({ engine }, { run, agent }) =>
    engine.workspace.transcripts.ofAgent(run, agent),
  ),

  interview: handler(
    {
      ...agentMoment,
      question: z.string().trim().min(1, "must not be empty").max(LONGEST_QUESTION),
      model: pathOrAddress,
    },
    ({ engine, stream }, input) => interview(engine, input, stream),
  ),
};
