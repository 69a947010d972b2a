import { z } from "zod";
import { InputError } from "../errors.ts";
import { detectDevice, fitOn } from "../minds/llama/device.ts";
import type { Engine } from "./engine.ts";
import { handler, pathOrAddress } from "./handler.ts";

const reference = pathOrAddress;

function requireListed(engine: Engine, wanted: string): void {
  if (engine.library.list().some((model) => model.reference === wanted)) return;
  throw new InputError("model-missing", `${wanted} is not among your models.`);
}

export const modelHandlers = {
  /** Needs no llama.cpp, so it answers at once. `device` tells what fits. */
  models: handler({}, ({ engine }) => {
    const preferred = engine.workspace.models.preferred();
    const models = engine.library.list();
    const isReady = models.some((model) => model.reference === preferred && model.status === "ready");
    return {
      models,
      preferred: isReady ? preferred! : null,
      hasChosen: preferred !== undefined,
      loaded: engine.slot.current ?? null,
    };
  }),

  device: handler({}, async ({ engine }) => {
    const device = await detectDevice();
    const fits = engine.library.list().map((model) => [model.reference, fitOn(device, model.bytes)] as const);
    return { ...device, fits: Object.fromEntries(fits) };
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
    if (engine.slot.current?.reference === input.reference) await engine.slot.release();
    await engine.library.remove(input.reference);
  }),
};

/** For hosts only, since they take a path or wait long. */
export const hostModelHandlers = {
  addModel: handler({ model: pathOrAddress }, ({ engine }, { model }) => engine.library.add(model)),
};
