import { rm } from "node:fs/promises";
import { basename } from "node:path";
import { z } from "zod";
import { effectsOf, untouched, type ModelNamer } from "../analysis/effects.ts";
import { varianceOf } from "../analysis/variance.ts";
import { WITHHELD } from "../bundle/format.ts";
import { openBundle, withOpenBundle } from "../bundle/open.ts";
import { findRecording, readRecordings, recordingPath } from "../bundle/recordings.ts";
import { isWithheld } from "../store/run-file.ts";
import type { Workspace } from "../store/workspace.ts";
import { replayStudy } from "../study/run/replay.ts";
import { handler, identifier, pathOrAddress } from "./handler.ts";
import { jobs } from "./study-handlers.ts";

const uploaded = z.strictObject({ upload: identifier, name: z.string().max(300) });
const fileAt = (path: string) => ({ path, name: basename(path) });

/** Effects are worked out from the replay's outcomes, and not from the recorded ones. */
function withEffects(
  workspace: Workspace,
  study: string,
  runs: Awaited<ReturnType<typeof replayStudy>>,
  nameOf: ModelNamer,
) {
  const { document } = workspace.study(study);
  const counted = untouched(
    runs.map(({ arm, replicate, outcomes, byHand }) => ({ arm, replicate, result: { outcomes, byHand } })),
  );
  return {
    study,
    runs,
    effects: effectsOf(document, counted, nameOf),
    variance: varianceOf(document, counted),
  };
}

export const bundleHandlers = {
  openBundle: handler({ file: uploaded }, async ({ engine }, input) => {
    const file = engine.imports.uploaded(input.file);
    try {
      return await openBundle(engine.workspace, file);
    } finally {
      await rm(file.path, { force: true });
    }
  }),

  recordings: handler({}, () =>
    readRecordings().map(({ id, title, description, model }) => ({ id, title, description, model })),
  ),

  openRecording: handler({ recording: identifier }, ({ engine }, { recording }) =>
    openBundle(engine.workspace, fileAt(recordingPath(findRecording(recording)))),
  ),

  /** What a study lacks for having come in a bundle without microdata, or `null`. */
  withheld: handler({ study: identifier }, ({ engine: { workspace } }, { study }) => {
    const finished = workspace.runs(study).find(({ result }) => result !== null);
    return finished && isWithheld(workspace.runPath(finished.id)) ? WITHHELD : null;
  }),

  /** Waits for every run, and streams how far it has got. */
  replayStudy: handler(
    { study: identifier, jobs },
    async ({ engine: { workspace, modelName }, stream }, input) => {
      const runs = await replayStudy(workspace, input.study, input.jobs, (done, total) =>
        stream(`${done} of ${total}`),
      );
      // Damage would be the cause, and can be repaired once it is known.
      if (runs.some(({ status }) => status === "differs")) await workspace.examineThoroughly(input.study);
      return withEffects(workspace, input.study, runs, modelName);
    },
  ),
};

/** For hosts only, since they read from a path. */
export const hostBundleHandlers = {
  openBundleFile: handler({ file: pathOrAddress }, ({ engine }, { file }) =>
    openBundle(engine.workspace, fileAt(file)),
  ),

  replayBundle: handler({ file: pathOrAddress, jobs }, ({ engine }, input) =>
    withOpenBundle(engine.workspace, fileAt(input.file), async (holder, study) =>
      withEffects(holder, study, await replayStudy(holder, study, input.jobs), engine.modelName),
    ),
  ),
};
