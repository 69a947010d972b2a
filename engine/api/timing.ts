import { PopulaceError } from "../errors.ts";
import { isServerReference } from "../minds/remote/address.ts";
import { modelOf, modelsOf, resolveArm } from "../study/design/arms.ts";
import { estimate, notingSpeed, pilot, type Machine } from "../study/planning/estimate.ts";
import { needsQuota, quotaFor } from "../study/planning/quota.ts";
import type { Study } from "../study/design/schema.ts";
import type { Engine } from "./engine.ts";

/** Nothing, if one of the study's models has not been timed here. */
export function timedMachine(engine: Engine, study: Study): Machine | undefined {
  const speeds: Machine["speeds"] = new Map();
  for (const reference of modelsOf(study)) {
    const speed = engine.workspace.models.speedOf(reference);
    if (speed === undefined) return undefined;
    speeds.set(reference, speed);
  }
  const prices = new Map(engine.servers.list().map((server) => [server.reference, server]));
  return { speeds, prices, scratchFolder: engine.workspace.scratchFolder(), catalogue: engine.catalogue };
}

export async function measureSpeeds(engine: Engine, study: Study): Promise<void> {
  for (const reference of modelsOf(study)) {
    const arm = study.arms.find(({ id }) => modelOf(resolveArm(study, id)) === reference)!.id;
    const { contextTokens } = resolveArm(study, arm).mind;
    // A running study would halve the figure, so its model must be free.
    if (!isServerReference(reference)) await engine.slot.release();
    await engine.slot.use({ reference, contextTokens, whenBusy: "refuse" }, (model) =>
      notingSpeed(engine.workspace.models, reference, model, () =>
        pilot(study, arm, engine.catalogue, model),
      ),
    );
  }
}

export async function machineFor(engine: Engine, study: Study): Promise<Machine> {
  if (timedMachine(engine, study) === undefined) await measureSpeeds(engine, study);
  const machine = timedMachine(engine, study);
  if (machine !== undefined) return machine;
  throw new PopulaceError(
    "not-timed",
    "The model answered too little to be timed. It is too slow, or the budget too small.",
  );
}

/** A copy of a study that has run brings its quota along, which was for another day or computer. */
export async function withQuota(engine: Engine, given: Study): Promise<Study> {
  // A robustness check must teach as the study did, or its first arms would not be the study.
  if (given.robustnessOf !== undefined && given.quota !== undefined) return given;
  const { quota: _, ...study } = given;
  if (!needsQuota(study)) return study;
  return { ...study, quota: quotaFor(study, await estimate(study, await machineFor(engine, study))) };
}
