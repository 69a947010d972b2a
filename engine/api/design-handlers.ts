import { z } from "zod";
import { modelOf, modelsOf, resolveArm } from "../study/arms.ts";
import { checkStudy, invalidStudy, parseStudy } from "../study/check.ts";
import { declarations } from "../study/declarations.ts";
import { estimate, notingSpeed, pilot, type Machine } from "../study/estimate.ts";
import { deviationsOf } from "../study/freeze.ts";
import { labelsIn, namesIn } from "../study/names.ts";
import { quickSize } from "../study/quick.ts";
import type { Study } from "../study/schema.ts";
import { decodeStudyFile, readTemplate, templateIds } from "../study/study-file.ts";
import type { Engine } from "./engine.ts";
import { handler, pathOrAddress } from "./handler.ts";
import { checkIn, modelHashesOf } from "./starting.ts";

/** Checked by `parseStudy`, which gives better messages than a bare schema. */
const document = z.unknown();

/** Nothing, if one of the study's models has not been timed here. */
function timedMachine(engine: Engine, study: Study): Machine | undefined {
  const speeds: Machine["speeds"] = new Map();
  for (const reference of modelsOf(study)) {
    const speed = engine.workspace.models.speedOf(reference);
    if (speed === undefined) return undefined;
    speeds.set(reference, speed);
  }
  return { speeds, scratchFolder: engine.workspace.scratchFolder(), catalogue: engine.catalogue };
}

async function measureSpeeds(engine: Engine, study: Study): Promise<void> {
  for (const reference of modelsOf(study)) {
    const arm = study.arms.find(({ id }) => modelOf(resolveArm(study, id)) === reference)!.id;
    const { contextTokens } = resolveArm(study, arm).mind;
    // A running study would halve the figure, so its model must be free.
    await engine.slot.release();
    await engine.slot.use({ reference, contextTokens, whenBusy: "refuse" }, (model) =>
      notingSpeed(engine.workspace.models, reference, model, () =>
        pilot(study, arm, engine.catalogue, model),
      ),
    );
  }
}

export const designHandlers = {
  declarations: handler({}, declarations),

  templates: handler({}, () => templateIds().map((id) => ({ id, study: readTemplate(id) }))),

  /** With what the study's settings can name, unless the document does not fit the schema. */
  checkStudy: handler({ document }, async ({ engine }, input) => {
    const { catalogue } = engine;
    const checked = checkIn(engine, input.document);
    const { study } = checked;
    return {
      ...checked,
      deviations: study?.frozen
        ? deviationsOf(study, checked.issues.length === 0 ? await modelHashesOf(engine, study) : [])
        : [],
      names: study && { ...namesIn(study, catalogue), labels: labelsIn(study, catalogue) },
    };
  }),

  /** Opens a file that fits the schema. What else is wrong with it is for the form to show. */
  readStudyFile: handler({ name: pathOrAddress, base64: z.string() }, (_, { name, base64 }) => {
    const { study, issues } = checkStudy(decodeStudyFile(name, Buffer.from(base64, "base64")));
    if (study === null) throw invalidStudy(issues);
    return study;
  }),

  /** `null` until `measureSpeed` or a run has timed the study's models. */
  estimate: handler({ document }, async ({ engine }, input) => {
    const study = parseStudy(input.document, engine.catalogue);
    const machine = timedMachine(engine, study);
    if (machine === undefined) return null;
    const devices = new Set([...machine.speeds.values()].map(({ device }) => device));
    return { ...(await estimate(study, machine)), devices: [...devices] };
  }),

  measureSpeed: handler({ document }, ({ engine }, input) =>
    measureSpeeds(engine, parseStudy(input.document, engine.catalogue)),
  ),

  /** The values, by path, that bring the study to about ten minutes. */
  quickSize: handler({ document }, async ({ engine }, input) => {
    const study = parseStudy(input.document, engine.catalogue);
    if (timedMachine(engine, study) === undefined) await measureSpeeds(engine, study);
    return quickSize(study, timedMachine(engine, study)!);
  }),
};
