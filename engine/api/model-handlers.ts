import { z } from "zod";
import { InputError, unwrap } from "../errors.ts";
import { keptReport } from "../fitness/kept.ts";
import { mostCalls, SIZES } from "../fitness/probe.ts";
import { detectDevice, fitOn } from "../minds/llama/device.ts";
import { tuningFor, tuningInWords } from "../minds/llama/tuning.ts";
import { isHubReference } from "../minds/models/downloads.ts";
import { requireUnneeded } from "../study/queue/needed-by-unfinished.ts";
import type { Engine } from "./engine.ts";
import { handler, pathOrAddress } from "./handler.ts";

const reference = pathOrAddress;
const checkOrder = { reference, size: z.enum(SIZES).default("full") };

function requireListed(engine: Engine, wanted: string): void {
  if (engine.library.list().some((model) => model.reference === wanted)) return;
  throw new InputError("model-missing", `${wanted} is not among your models.`);
}

function fitnessOf({ workspace }: Engine, model: string) {
  const report = keptReport(workspace.models, model);
  return report && { verdict: report.verdict, reading: report.reading, size: report.size };
}

export const modelHandlers = {
  /** Needs no llama.cpp, so it answers at once. `device` tells what fits. */
  models: handler({}, ({ engine }) => {
    const preferred = engine.workspace.models.preferred();
    const models = engine.library
      .list()
      .map((model) => ({ ...model, fitness: fitnessOf(engine, model.reference) }));
    const isReady = models.some((model) => model.reference === preferred && model.status === "ready");
    return {
      models,
      preferred: isReady ? preferred! : null,
      hasChosen: preferred !== undefined,
      loaded: engine.slot.current ?? null,
      pickedForLoaded: engine.slot.tuning ? tuningInWords(engine.slot.tuning) : null,
    };
  }),

  device: handler({}, async ({ engine }) => {
    const device = await detectDevice();
    const fits = engine.library.list().map((model) => [model.reference, fitOn(device, model.bytes)] as const);
    const tuning = tuningFor(device, device.gpu === null ? "none" : "all");
    return { ...device, tuning, picked: tuningInWords(tuning), fits: Object.fromEntries(fits) };
  }),

  /** `null` chooses rules. */
  preferModel: handler({ reference: reference.nullable() }, async ({ engine }, input) => {
    if (input.reference !== null) await engine.models.check(input.reference);
    engine.workspace.models.prefer(input.reference);
  }),

  /** Starts or resumes, and returns at once. `models` reports progress and failure. */
  startDownload: handler({ reference: z.string().startsWith("hf:") }, ({ engine }, input) => {
    requireListed(engine, input.reference);
    engine.library.downloads.fetch(input.reference).then(
      () => {
        const listed = engine.library.list().find((model) => model.reference === input.reference);
        const isReady = listed?.status === "ready" && listed.kind === "chat";
        if (isReady && !engine.workspace.models.preferred()) engine.workspace.models.prefer(input.reference);
      },
      () => undefined,
    );
  }),

  stopDownload: handler({ reference }, ({ engine }, input) => engine.library.downloads.stop(input.reference)),

  removeModel: handler({ reference }, async ({ engine }, input) => {
    requireListed(engine, input.reference);
    if (isHubReference(input.reference)) requireUnneeded(engine.workspace, input.reference, "model-in-use");
    const inSlot = [engine.slot.current?.reference, engine.checks.progress?.reference];
    if (inSlot.includes(input.reference)) await engine.slot.release();
    await engine.library.remove(input.reference);
    // The same address may give another file next time.
    if (isHubReference(input.reference)) engine.workspace.models.setLastLoaded(input.reference, null);
  }),

  /** Returns at once. `modelCheck` reports progress, failure and the result. */
  startModelCheck: handler(checkOrder, async ({ engine }, input) => {
    await engine.models.check(input.reference);
    void engine.checks.start(input.reference, input.size);
  }),

  stopModelCheck: handler({}, ({ engine }) => engine.checks.stop()),

  /** `going` is the check in progress, whichever model it is of. */
  modelCheck: handler({ reference }, ({ engine: { checks, workspace } }, input) => ({
    going: checks.progress,
    failure: checks.failureOf(input.reference),
    report: keptReport(workspace.models, input.reference),
    mostCalls: { quick: mostCalls("quick"), full: mostCalls("full") },
  })),
};

/** For hosts only, since they take a path or wait long. */
export const hostModelHandlers = {
  addModel: handler({ model: pathOrAddress }, ({ engine }, { model }) => engine.library.add(model)),

  checkModel: handler(checkOrder, async ({ engine }, input) => {
    await engine.models.check(input.reference);
    return unwrap(await engine.checks.start(input.reference, input.size));
  }),
};
