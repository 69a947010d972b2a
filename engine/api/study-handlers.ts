import { z } from "zod";
import { InputError } from "../errors.ts";
import { RunFile } from "../store/run-file.ts";
import { modelsOf } from "../study/design/arms.ts";
import { requireNoWaitingBranch } from "../study/variants/branch.ts";
import { interveneByHand } from "../study/queue/by-hand.ts";
import { callsWithin } from "../study/planning/quota.ts";
import { studySchema } from "../study/design/schema.ts";
import { describeStudy } from "../study/queue/status.ts";
import { queue as queueUrl, reachQueue } from "./cluster-handlers.ts";
import { resetDamaged } from "./damage.ts";
import type { Engine } from "./engine.ts";
import { handler, identifier } from "./handler.ts";
import { startStudy } from "./starting.ts";

const MOST_JOBS = 256;
const MOST_RUNS = 200_000;

const study = identifier;
export const jobs = z
  .int()
  .min(1, "must be at least 1")
  .max(MOST_JOBS, `must be at most ${MOST_JOBS}`)
  .optional();

const MOST_CONTRASTS = 100;

async function cancel({ queue, cluster }: Engine, id: string): Promise<void> {
  await queue.stop(id, "cancelled");
  await cluster.withdraw(id);
}

export const studyHandlers = {
  studies: handler({}, ({ engine: { workspace, queue, modelName } }) =>
    workspace.studies().map((stored) => {
      const { runs, ...status } = describeStudy(workspace, stored, queue.sittingOf(stored.id));
      const { population, arms, replicates } = stored.document;
      const models = modelsOf(stored.document).map(modelName);
      return {
        ...status,
        models,
        agents: population.agents + population.characters.length,
        arms: arms.length,
        replicates,
        runs: runs.length,
      };
    }),
  ),

  startStudy: handler({ document: z.unknown(), jobs, queue: queueUrl }, ({ engine }, input) =>
    startStudy(engine, input.document, input),
  ),

  designOf: handler({ study }, ({ engine }, input) => engine.workspace.study(input.study).document),

  renameStudy: handler({ study, title: studySchema.shape.title.unwrap() }, ({ engine }, input) =>
    engine.workspace.amend(input.study, { title: input.title }),
  ),

  /** Takes effect when the study resumes. What it has spent still counts. */
  setBudget: handler({ study, budget: studySchema.shape.budget }, ({ engine }, { study: id, budget }) => {
    const { quota } = engine.workspace.study(id).document;
    engine.workspace.amend(id, {
      budget,
      quota: quota && { ...quota, modelCalls: callsWithin(budget, quota.callsPerMinute) },
    });
  }),

  status: handler({ study }, ({ engine: { workspace, queue, cluster } }, input) => {
    workspace.examine(input.study);
    return {
      ...describeStudy(workspace, workspace.study(input.study), queue.sittingOf(input.study)),
      queue: cluster.addressOf(input.study),
    };
  }),

  results: handler({ study, withTouched: z.boolean().default(false) }, ({ engine }, input) =>
    engine.results.of(input.study, input.withTouched),
  ),

  contrasts: handler(
    { study, metrics: z.array(identifier).max(MOST_CONTRASTS), withTouched: z.boolean().default(false) },
    ({ engine }, input) => engine.results.contrasts(input.study, input.metrics, input.withTouched),
  ),

  pauseStudy: handler({ study }, ({ engine }, input) => engine.queue.stop(input.study, "paused")),

  /** Without `queue`, it goes on where it ran before. */
  resumeStudy: handler({ study, jobs, queue: queueUrl }, async ({ engine }, input) => {
    const { cluster, queue } = engine;
    if (input.queue !== undefined && !queue.sittingOf(input.study)) {
      const address = await reachQueue(engine, input.queue);
      queue.whileIdle(input.study, () => cluster.move(input.study, address));
    }
    queue.enqueue(input.study, input.jobs);
  }),

  cancelStudy: handler({ study }, ({ engine }, input) => cancel(engine, input.study)),

  resetDamaged: handler({ study }, ({ engine }, input) => resetDamaged(engine, input.study)),

  deleteStudy: handler({ study }, async ({ engine }, input) => {
    const { workspace, queue, fieldwork } = engine;
    requireNoWaitingBranch(workspace, input.study);
    queue.sittingOf(input.study)?.stop("cancelled");
    await Promise.allSettled([queue.ended(input.study), fieldwork.stopAll(input.study)]);
    // The files go first, since on a full disk the rest needs their room.
    queue.whileIdle(input.study, () => workspace.deleteRunFiles(input.study));
    await cancel(engine, input.study);
    workspace.deleteStudy(input.study);
    await workspace.diskUse.giveBack();
  }),

  /** Takes effect when the study resumes. `entry` is as on a timeline, without its id and times. */
  intervene: handler(
    { study, runs: z.array(identifier).min(1).max(MOST_RUNS), entry: z.looseObject({}) },
    ({ engine }, input) => {
      const { workspace, queue, catalogue } = engine;
      if (queue.sittingOf(input.study)) throw new InputError("study-running", "Pause the study first.");
      if (workspace.study(input.study).state === "cancelled")
        throw new InputError("study-cancelled", `${input.study} was cancelled.`);
      const stray = input.runs.find((run) => workspace.run(run).study !== input.study);
      if (stray) throw new InputError("no-such-run", `${stray} is not a run of ${input.study}.`);
      return queue.whileIdle(input.study, () =>
        interveneByHand(workspace, catalogue, input.runs, input.entry),
      );
    },
  ),

  /** What has been done by hand in each run that has begun, and the moment at which more would happen. */
  interventions: handler({ study }, ({ engine: { workspace } }, input) =>
    workspace
      .runs(input.study)
      .filter(({ progress, result }) => progress !== null || result?.byHand)
      .map(({ id }) => {
        using file = new RunFile(workspace.runPath(id), { mustExist: true });
        return { run: id, nextTime: file.firstOpenTime(), entries: file.byHand() };
      }),
  ),
};
