import { DAMAGED_FILE, InputError, PopulaceError, toFailure } from "../errors.ts";
import { invalidStudy } from "../study/design/check.ts";
import type { Engine } from "./engine.ts";
import { checkIn, requireModels } from "./starting.ts";

/** Where a call has met damage in its study, finds the runs that have it. They are left out from then on. */
export async function explainDamage({ workspace }: Engine, input: unknown, error: unknown): Promise<never> {
  if (toFailure(error).code !== DAMAGED_FILE) throw error;
  const { run, study } = input as { run?: unknown; study?: unknown };
  const id = typeof run === "string" && workspace.hasRun(run) ? workspace.run(run).study : study;
  const damaged = typeof id === "string" ? await workspace.examineThoroughly(id) : [];
  if (damaged.length === 0) throw error;
  throw new PopulaceError(DAMAGED_FILE, damaged.map(({ problem }) => problem).join(" "));
}

/** Sets aside the files that cannot be used, so that their runs start again when the study resumes. Returns those runs. */
export async function resetDamaged(engine: Engine, study: string): Promise<string[]> {
  const { workspace, queue } = engine;
  const { state, document } = workspace.study(study);
  const damaged = (await workspace.examineThoroughly(study)).map(({ run }) => run);
  if (damaged.length === 0) return [];
  const newer = damaged.find((run) => workspace.damage.isNewer(run));
  if (newer !== undefined)
    throw new InputError(
      "newer-format",
      `${workspace.damage.of(newer)} It is not damaged: update to open it.`,
    );
  if (state === "cancelled")
    throw new InputError("study-cancelled", `${study} was cancelled, so its runs cannot be run again.`);
  // Their recorded results are given up only if the study can still be run here.
  const { issues } = checkIn(engine, document);
  if (issues.length > 0) throw invalidStudy(issues);
  await requireModels(engine, document);

  if (queue.sittingOf(study)) throw new InputError("study-running", "Pause the study first.");
  queue.whileIdle(study, () => workspace.resetRuns(study, damaged));
  for (const shelf of [engine.results, engine.runs, engine.movements]) shelf.forget();
  return damaged;
}
