import { InputError, messageOf } from "../errors.ts";
import { noDecisions } from "../kernel/question.ts";
import type { StoredRun, Workspace } from "../store/workspace.ts";
import { defaultJobs, onThreads, type RunThread } from "./run-thread.ts";

async function replayOne(thread: RunThread, path: string, { id, arm, replicate, seed, result }: StoredRun) {
  const run = { id, arm, replicate, seed, recordedDigest: result!.digest };
  try {
    const replayed = await thread.replay(path);
    const isSame = replayed.digest === result!.digest;
    const cause = isSame ? null : "The replay's digest is not the recorded one.";
    return { ...run, ...replayed, status: isSame ? "done" : "differs", cause };
  } catch (error) {
    return {
      ...run,
      digest: null,
      outcomes: {},
      byHand: 0,
      decisions: noDecisions(),
      status: "differs",
      cause: messageOf(error),
    };
  }
}

/** Runs each finished run again from its own file, with no model, and compares the digests. */
export async function replayStudy(workspace: Workspace, studyId: string, jobs = defaultJobs()) {
  const finished = workspace.runs(workspace.study(studyId).id).filter(({ result }) => result !== null);
  if (finished.length === 0)
    throw new InputError("nothing-to-replay", `No run of ${studyId} has finished yet.`);
  const replayed: Awaited<ReturnType<typeof replayOne>>[] = [];
  await onThreads([...finished.entries()], jobs, async (thread, [index, run]) => {
    replayed[index] = await replayOne(thread, workspace.runPath(run.id), run);
  });
  return replayed;
}
