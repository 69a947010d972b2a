import { z } from "zod";
import { checkStudy, invalidStudy, parseStudy } from "../study/design/check.ts";
import { declarations } from "../study/design/declarations.ts";
import { estimate } from "../study/planning/estimate.ts";
import { deviationsOf } from "../study/design/freeze.ts";
import { labelsIn, namesIn } from "../study/design/nameables.ts";
import { quickSize } from "../study/planning/quick-size.ts";
import { needsQuota, quotaFor } from "../study/planning/quota.ts";
import { modelKindFor } from "../study/design/size.ts";
import { decodeStudyFile, listTemplates } from "../study/design/study-file.ts";
import { handler, pathOrAddress } from "./handler.ts";
import { checkIn, modelHashesOf } from "./starting.ts";
import { machineFor, measureSpeeds, timedMachine } from "./timing.ts";

/** Checked by `parseStudy`, which gives better messages than a bare schema. */
const document = z.unknown();

export const designHandlers = {
  declarations: handler({}, declarations),

  templates: handler({}, () =>
    listTemplates().map((template) => ({ ...template, modelKind: modelKindFor(template.study) })),
  ),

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
    const { quota: _, ...study } = parseStudy(input.document, engine.catalogue);
    const machine = timedMachine(engine, study);
    if (machine === undefined) return null;
    const devices = new Set([...machine.speeds.values()].map(({ device }) => device));
    const { sampled, ...whole } = await estimate(study, machine);
    const quota = needsQuota(study) ? quotaFor(study, { ...whole, sampled }) : null;
    const cut = 1 - (quota?.share ?? 1);
    return {
      ...whole,
      seconds: whole.seconds - cut * sampled.seconds,
      modelCalls: Math.round(whole.modelCalls - cut * sampled.modelCalls),
      quota,
      devices: [...devices],
    };
  }),

  measureSpeed: handler({ document }, ({ engine }, input) =>
    measureSpeeds(engine, parseStudy(input.document, engine.catalogue)),
  ),

  /** The values, by path, that bring the study to about ten minutes. */
  quickSize: handler({ document }, async ({ engine }, input) => {
    const study = parseStudy(input.document, engine.catalogue);
    return quickSize(study, await machineFor(engine, study));
  }),
};
