import { isDeepStrictEqual } from "node:util";
import { InputError, messageOf } from "../../errors.ts";
import { noDecisions } from "../../kernel/question.ts";
import { RunFile } from "../../store/run-file.ts";
import type { StoredRun, Workspace } from "../../store/workspace.ts";
import { resolveArm } from "../design/arms.ts";
import { summarize } from "./outcomes.ts";
import { defaultJobs, onThreads, RunThread } from "../queue/run-thread.ts";
import type { RunResult } from "./execute-run.ts";
import { fillsTheMachine } from "../design/size.ts";

type Outcomes = RunResult["outcomes"];
type Replayed = Awaited<ReturnType<RunThread["replay"]>>;

/** The id of an outcome on which the two differ. They are compared as JSON, in which they are stored. */
export function differingOutcome(a: Outcomes, b: Outcomes): string | undefined {
  return Object.keys({ ...a, ...b }).find((id) => JSON.stringify(a[id]) !== JSON.stringify(b[id]));
}

function differenceOf(replayed: Replayed, recorded: RunResult): string | null {
  if (replayed.digest !== recorded.digest) return "The replay's digest is not the recorded one.";
  const outcome = differingOutcome(replayed.outcomes, recorded.outcomes);
  if (outcome !== undefined) return `The replay does not give the recorded outcome “${outcome}”.`;
  if (!isDeepStrictEqual(replayed.decisions, recorded.decisions))
    return "The replay does not give the recorded numbers of decisions.";
  const { alteredHistory } = replayed;
  return alteredHistory ? `The replay does not give the ${alteredHistory} in the run's file.` : null;
}

/** All that can be checked of a run that came without its agents. Nothing, if it has them. */
function checkWithheld(path: string, { outcomes: recorded, byHand, decisions }: RunResult) {
  using file = new RunFile(path, { mustExist: true });
  if (!file.isWithheld) return undefined;
  const outcomes = summarize(file.header()!.study.outcomes, file.view.metrics());
  const outcome = differingOutcome(outcomes, recorded);
  const verdict =
    outcome === undefined
      ? { status: "withheld", cause: "Its microdata are left out. Its outcomes follow from its metrics." }
      : { status: "differs", cause: `Its metrics do not give the recorded outcome “${outcome}”.` };
  return { digest: null, outcomes, byHand, decisions, ...verdict };
}

async function replayOne(thread: RunThread, path: string, { id, arm, replicate, seed, result }: StoredRun) {
  const run = { id, arm, replicate, seed, recordedDigest: result!.digest };
  try {
    const withheld = checkWithheld(path, result!);
    if (withheld !== undefined) return { ...run, ...withheld };
    const replayed = await thread.replay(path);
    const cause = differenceOf(replayed, result!);
    return { ...run, ...replayed, status: cause === null ? "done" : "differs", cause };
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

/** Runs each finished run again from its own file, with no model, and compares it with the record. */
export async function replayStudy(
  workspace: Workspace,
  studyId: string,
  jobs = defaultJobs(),
  onProgress?: (done: number, total: number) => void,
) {
  const finished = workspace
    .recordedRuns(workspace.study(studyId).id)
    .filter(({ result }) => result !== null);
  if (finished.length === 0)
    throw new InputError("nothing-to-replay", `No run of ${studyId} has finished yet.`);
  const replayed: Awaited<ReturnType<typeof replayOne>>[] = [];
  let done = 0;
  const replayOn = async (thread: RunThread, [index, run]: [number, StoredRun]) => {
    replayed[index] = await replayOne(thread, workspace.runPath(run.id), run);
    onProgress?.(++done, finished.length);
  };
  const { document } = workspace.study(studyId);
  if (!document.arms.some(({ id }) => fillsTheMachine(resolveArm(document, id)))) {
    await onThreads([...finished.entries()], jobs, replayOn);
    return replayed;
  }
  for (const entry of finished.entries()) {
    // Only the end of its thread is sure to free a run's shared memory before the next needs as much.
    await using thread = RunThread.take();
    await replayOn(thread, entry);
  }
  return replayed;
}
