import { basename } from "node:path";
import { z } from "zod";
import { effectsOf, untouched } from "../analysis/effects.ts";
import { exportNetwork, exportStudy, exportTrips } from "../analysis/export.ts";
import { varianceOf } from "../analysis/variance.ts";
import { InputError, unwrap } from "../errors.ts";
import { replayStudy } from "../study/replay.ts";
import { describeStudy } from "../study/status.ts";
import { handler, identifier, pathOrAddress, wholeNumber } from "./handler.ts";
import { box, countProperty, title } from "./input-handlers.ts";
import { jobs } from "./study-handlers.ts";

const file = pathOrAddress.transform((path) => ({ path, name: basename(path) }));

/**
 * A page cannot call these. They take paths, which must come from the command line or from a dialog
 * that the user answered, or they wait for as long as a study takes.
 */
export const hostHandlers = {
  addModel: handler({ model: pathOrAddress }, ({ engine }, { model }) => engine.library.add(model)),

  importPopulation: handler({ title, file }, ({ engine }, input) =>
    engine.imports.addPopulation(input.file, input.title),
  ),

  importNetwork: handler(
    { title, file, nodes: file.optional(), directed: z.boolean().optional() },
    ({ engine }, order) => engine.imports.addNetwork(order),
  ),

  importQuestionnaire: handler({ title: title.optional(), file }, ({ engine }, input) => {
    const { id, counts, warnings } = engine.imports.addQuestionnaire(input.file, input.title);
    return { id, counts, warnings };
  }),

  /** Waits until the round has ended or stopped. */
  awaitRound: handler({ round: wholeNumber }, async ({ engine: { fieldwork, workspace } }, { round }) => {
    await fieldwork.ended(round);
    return fieldwork.describe(workspace.rounds.get(round));
  }),

  importCity: handler(
    { title, map: z.union([file, box]), gtfs: file.optional(), zones: file.optional(), countProperty },
    async ({ engine: { imports } }, request) => {
      imports.startCity(request);
      const state = await imports.settled();
      if (state.status === "failed") unwrap({ error: state.failure });
      return imports.keepCity();
    },
  ),

  /** With `trips`, only the trips of that run. */
  exportStudy: handler(
    { study: identifier, folder: pathOrAddress, trips: identifier.optional() },
    ({ engine }, input) =>
      input.trips === undefined
        ? exportStudy(engine.workspace, input.study, input.folder, engine.modelName)
        : exportTrips(engine.workspace, input.trips, input.folder),
  ),

  exportNetwork: handler(
    { study: identifier, run: identifier, folder: pathOrAddress },
    async ({ engine }, { study, run, folder }) => {
      if (engine.workspace.run(run).study !== study)
        throw new InputError("no-such-run", `${run} is no run of ${study}.`);
      using open = engine.runs.open(run);
      return await exportNetwork(open, folder);
    },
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
        effects: effectsOf(stored.document, untouched(workspace.runs(study)), modelName),
        variance: varianceOf(stored.document, untouched(workspace.runs(study))),
      };
    },
  ),

  replayStudy: handler({ study: identifier, jobs }, async ({ engine: { workspace, modelName } }, input) => {
    const runs = await replayStudy(workspace, input.study, input.jobs);
    const replayed = runs.map(({ arm, replicate, outcomes, byHand }) => ({
      arm,
      replicate,
      result: { outcomes, byHand },
    }));
    return {
      study: input.study,
      runs,
      effects: effectsOf(workspace.study(input.study).document, untouched(replayed), modelName),
      variance: varianceOf(workspace.study(input.study).document, untouched(replayed)),
    };
  }),
};
