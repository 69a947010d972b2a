import { fitnessWarnings } from "../fitness/kept.ts";
import { embeddersOf, modelsOf, planRuns } from "../study/design/arms.ts";
import { branchIssues } from "../study/variants/branch.ts";
import { checkStudy, invalidStudy, type Checked } from "../study/design/check.ts";
import type { Study } from "../study/design/schema.ts";
import { memoryIssues } from "../study/design/size.ts";
import { serverWarnings } from "../study/queue/spending-cap.ts";
import { reachQueue } from "./cluster-handlers.ts";
import type { Engine } from "./engine.ts";
import { withQuota } from "./timing.ts";

/** Checks a study against all that this workspace has: its inputs, its checks of models, and a branch's parent. */
export function checkIn({ catalogue, workspace, servers }: Engine, document: unknown): Checked {
  const checked = checkStudy(document, catalogue);
  if (checked.study === null || checked.issues.length > 0) return checked;
  const warnings = [
    ...checked.warnings,
    ...fitnessWarnings(workspace, checked.study),
    ...serverWarnings(servers, checked.study),
  ];
  return {
    ...checked,
    warnings,
    issues: [...memoryIssues(checked.study), ...branchIssues(checked.study, workspace)],
  };
}

export async function requireModels({ models }: Engine, study: Study): Promise<void> {
  for (const reference of modelsOf(study)) await models.check(reference);
  for (const reference of embeddersOf(study)) await models.check(reference, "embedder");
}

/** Returns the study's id once it is in the queue. */
export async function startStudy(
  engine: Engine,
  document: unknown,
  { jobs, queue }: { jobs?: number; queue?: string | null } = {},
): Promise<string> {
  const { study, issues } = checkIn(engine, document);
  if (study === null || issues.length > 0) throw invalidStudy(issues);
  await requireModels(engine, study);
  const address = await reachQueue(engine, queue);
  const shared = study.branch && { seed: engine.workspace.run(study.branch.run).seed };
  const id = engine.workspace.addStudy(
    await withQuota(engine, study),
    planRuns(study).map((run) => ({ ...run, ...shared })),
  );
  engine.cluster.assign(id, address);
  engine.queue.enqueue(id, jobs);
  return id;
}

/** Of the study's models that are here. A file is hashed once, which takes a few seconds. */
export async function modelHashesOf({ models }: Engine, study: Study): Promise<string[]> {
  const hashes = await Promise.allSettled(modelsOf(study).map((reference) => models.sha256Of(reference)));
  return hashes.flatMap((hash) => (hash.status === "fulfilled" ? hash.value : []));
}
