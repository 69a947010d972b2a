import { effectsOf, untouched } from "../analysis/effects.ts";
import { mixtureOf } from "../analysis/mixture.ts";
import { varianceOf } from "../analysis/variance.ts";
import { resolveArm } from "../study/design/arms.ts";
import { describeStudy } from "../study/queue/status.ts";
import { hostBundleHandlers } from "./bundle-handlers.ts";
import { exportHandlers } from "./export-handlers.ts";
import { handler, identifier, wholeNumber } from "./handler.ts";
import { importHandlers } from "./import-handlers.ts";
import { hostModelHandlers } from "./model-handlers.ts";

/**
 * A page cannot call these. They take paths, which must come from the command line or from a dialog
 * that the user answered, or they wait for as long as a study takes.
 */
export const hostHandlers = {
  ...importHandlers,
  ...exportHandlers,
  ...hostBundleHandlers,
  ...hostModelHandlers,

  /** Waits until the round has ended or stopped. */
  awaitRound: handler({ round: wholeNumber }, async ({ engine: { fieldwork, workspace } }, { round }) => {
    await fieldwork.ended(round);
    return fieldwork.describe(workspace.rounds.get(round));
  }),

  /** Waits until the study has ended or stopped. */
  awaitStudy: handler(
    { study: identifier },
    async ({ engine: { workspace, queue, modelName, results } }, { study }) => {
      await queue.ended(study);
      const stored = workspace.study(study);
      const damaged = workspace.examine(study);
      const { status, cause, runs, backing, quota } = describeStudy(workspace, stored, undefined);
      return {
        study,
        status,
        cause,
        damaged,
        runs,
        backing,
        quota,
        usage: stored.spent.onServers ?? null,
        mixtures: stored.document.arms.flatMap(({ id: arm }) => {
          const mixture = mixtureOf(
            resolveArm(stored.document, arm),
            workspace.runs(study).filter((run) => run.arm === arm),
          );
          return mixture ? [{ arm, ...mixture }] : [];
        }),
        effects: effectsOf(stored.document, untouched(workspace.runs(study)), modelName),
        deviations: stored.document.frozen ? results.of(study).deviations : [],
        variance: varianceOf(stored.document, untouched(workspace.runs(study))),
      };
    },
  ),
};
