import { InputError } from "../../errors.ts";
import type { StoredStudy, Workspace } from "../../store/workspace.ts";
import { embeddersOf, modelsOf, resolveArm } from "../design/arms.ts";
import { cityOf, networkOf } from "../design/declarations.ts";
import type { Study } from "../design/schema.ts";

/** The inputs and models that a study's runs start from. */
function needsOf(study: Study): (string | undefined)[] {
  const arms = study.arms.map(({ id }) => resolveArm(study, id));
  return [
    ...arms.flatMap((arm) => [arm.population.source, cityOf(arm), networkOf(arm)]),
    ...modelsOf(study),
    ...embeddersOf(study),
  ];
}

/** By an input's id or a model's reference, an unfinished study that needs it. Finished runs hold their own copies. */
export function neededIn(workspace: Workspace): Map<string | undefined, StoredStudy> {
  const unfinished = workspace.studies().filter(({ state }) => state === "active" || state === "paused");
  return new Map(unfinished.flatMap((study) => needsOf(study.document).map((need) => [need, study])));
}

export function requireUnneeded(workspace: Workspace, id: string, code: string): void {
  const waiting = neededIn(workspace).get(id);
  if (waiting === undefined) return;
  throw new InputError(
    code,
    `The unfinished study “${waiting.document.title}” needs it. Finish or cancel that first.`,
  );
}
