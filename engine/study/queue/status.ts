import { mean } from "simple-statistics";
import { noDecisions, type DecisionCounts, type DecisionSource } from "../../kernel/question.ts";
import type { StoredRun, StoredStudy, Workspace } from "../../store/workspace.ts";
import { backingOf } from "../run/backing.ts";
import type { Sitting } from "./sitting.ts";

export type Status = "queued" | "loading" | "running" | "paused" | "interrupted" | "cancelled" | "done";

export function sumDecisions(runs: StoredRun[]): DecisionCounts {
  const total = noDecisions();
  for (const { result, progress } of runs) {
    for (const [source, count] of Object.entries((result ?? progress)?.decisions ?? {})) {
      total[source as DecisionSource] += count;
    }
  }
  return total;
}

const shareOf = ({ result, progress }: Pick<StoredRun, "result" | "progress">) =>
  result === null ? (progress?.share ?? 0) : 1;

export function statusOf(
  workspace: Workspace,
  { id, state }: StoredStudy,
  sitting: Sitting | undefined,
): Status {
  if (sitting !== undefined) return sitting.phase;
  if (state !== "active") return state;
  return workspace.isStudyLocked(id) ? "running" : "interrupted";
}

/** Where a study stands. `sitting` is its place in this process's queue, if it has one. */
export function describeStudy(workspace: Workspace, stored: StoredStudy, sitting: Sitting | undefined) {
  const status = statusOf(workspace, stored, sitting);
  const storedRuns = workspace.runs(stored.id);
  // A run's own share stays 0 while a worker has it, since nothing of it can be opened here.
  const everywhere = storedRuns.map((run) => ({
    ...run,
    progress: run.progress ?? sitting?.progressElsewhere(run.id) ?? null,
  }));
  const isLive = ["loading", "running"].includes(status);
  const runs = storedRuns.map(({ id, arm, replicate, seed, result, progress, damage }) => {
    const unfinished = isLive ? (sitting?.isRunning(id) ? "running" : "queued") : status;
    return {
      id,
      arm,
      replicate,
      seed,
      status: damage ? ("damaged" as const) : result === null ? unfinished : "done",
      share: shareOf({ result, progress }),
      digest: result?.digest ?? null,
      byHand: result?.byHand ?? 0,
      outcomes: result?.outcomes ?? {},
      decisions: (result ?? progress)?.decisions ?? noDecisions(),
    };
  });
  return {
    id: stored.id,
    title: stored.document.title,
    createdAt: stored.createdAt,
    status,
    cause: stored.cause,
    /** The runs that are left out of everything, as far as their files have been examined. */
    damaged: storedRuns.flatMap(({ id, damage }) => (damage ? { run: id, problem: damage } : [])),
    budget: stored.document.budget,
    quota: stored.document.quota ?? null,
    spent: stored.spent,
    workers: sitting?.workers ?? null,
    notes: sitting?.notes ?? [],
    teaching: sitting?.teaching ?? null,
    share: mean(everywhere.map(shareOf)),
    decisions: sumDecisions(everywhere),
    backing: backingOf(storedRuns),
    ...(sitting?.pace.rates ?? { decisionsPerSecond: null, secondsLeft: null }),
    runs,
  };
}
