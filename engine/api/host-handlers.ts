import { effectsOf } from "../analysis/effects.ts";
import { exportStudy } from "../analysis/export.ts";
import { replayStudy } from "../study/replay.ts";
import { describeStudy } from "../study/status.ts";
import { handler, identifier, pathOrAddress } from "./handler.ts";
import { jobs } from "./study-handlers.ts";

/**
 * A page cannot call these. They take paths, which must come from the command line or from a dialog
 * that the user answered, or they wait for as long as a study takes.
 */
export const hostHandlers = {
  addModel: handler({ model: pathOrAddress }, ({ engine }, { model }) => engine.library.add(model)),

  exportStudy: handler({ study: identifier, folder: pathOrAddress }, ({ engine }, { study, folder }) =>
    exportStudy(engine.workspace, study, folder, engine.modelName),
  ),

  /** Waits until the study has ended or stopped. */
  awaitStudy: handler(
    { study: identifier },
    async ({ engine: { workspace, queue, modelName } }, { study }) => {
      await queue.ended(study);
      const stored = workspace.study(study);
      const { status, cause, runs } = describeStudy(workspace, stored, undefined);
      return {
        study,
        status,
        cause,
        runs,
        effects: effectsOf(stored.document, workspace.runs(study), modelName),
      };
    },
  ),

  replayStudy: handler({ study: identifier, jobs }, async ({ engine: { workspace, modelName } }, input) => {
    const runs = await replayStudy(workspace, input.study, input.jobs);
    const replayed = runs.map(({ arm, replicate, outcomes }) => ({ arm, replicate, result: { outcomes } }));
    return {
      study: input.study,
      runs,
      effects: effectsOf(workspace.study(input.study).document, replayed, modelName),
    };
  }),
};
