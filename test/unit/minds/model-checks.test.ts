import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { fitnessWarnings } from "../../../engine/fitness/kept.ts";
import type { LoadedModel } from "../../../engine/minds/language-model.ts";
import { populace } from "../../support/cli.ts";
import { newFolder } from "../../support/files.ts";
import { openLab, smokeOf } from "../../support/lab.ts";
import { evenly, following, rolePlayer } from "../../support/role-player.ts";
import { SCRIPTED_MIND } from "../../support/scripted-model.ts";

const reference = "scripted";
const quick = { reference, size: "quick" } as const;
const faithful = following(0.9);
const need = (whenBusy: "wait" | "refuse") => ({ reference, contextTokens: 512, whenBusy });

/** Its calls never end, unless they are stopped. */
function stuckModel() {
  const asked = Promise.withResolvers<void>();
  const dispose = vi.fn(async () => undefined);
  const model: LoadedModel = {
    ...rolePlayer(faithful),
    weigh: (_, { signal } = {}) =>
      new Promise((_resolve, reject) => {
        signal!.throwIfAborted();
        signal!.addEventListener("abort", () => reject(signal!.reason));
        asked.resolve();
      }),
    dispose,
  };
  return { model, dispose, asked: asked.promise };
}

test("a result is kept by hash over a restart, and a quick one never replaces a full one", async () => {
  const workspace = newFolder();
  const model = rolePlayer(faithful, { sha256: "a" });
  {
    await using lab = openLab(model, workspace);
    const [first, second] = [await lab.api("checkModel", quick), await lab.api("checkModel", quick)];
    expect(model.requests.length, "nothing comes from the cache").toBe(first.calls + second.calls);
    await lab.api("checkModel", { reference });
    await lab.api("checkModel", quick);
  }
  await using lab = openLab(model, workspace);
  const reportOf = async (name: string) => (await lab.api("modelCheck", { reference: name })).report;
  expect(await reportOf(reference)).toMatchObject({ size: "full", verdict: "fit", model: { sha256: "a" } });

  const copy = join(newFolder(), "copy.gguf");
  writeFileSync(copy, "weights");
  await lab.engine.slot.use({ ...need("wait"), reference: copy }, async () => undefined);
  expect(await reportOf(copy)).toEqual(await reportOf(reference));
  appendFileSync(copy, " of another model");
  expect(await reportOf(copy)).toBeNull();

  lab.engine.workspace.models.setFitness("a", { version: 99 });
  expect(await reportOf(reference)).toBeNull();
});

test("a study is warned of an unfit model, and of another reading than the recommended, in any arm", async () => {
  await using lab = openLab(rolePlayer(evenly));
  const warnings = (values: Record<string, unknown>) =>
    fitnessWarnings(lab.engine.workspace, smokeOf("dictator", values));
  expect(warnings(SCRIPTED_MIND)).toEqual([]);
  await lab.api("checkModel", quick);
  const unfit = expect.stringMatching(/^A quick check found Scripted unfit.* does not reliably recall/);
  expect(warnings(SCRIPTED_MIND)).toEqual([unfit]);
  expect(warnings({ "mind.model": reference })).toEqual([]);
  const arms = [
    { id: "one-shot" },
    { id: "other", overrides: { ...SCRIPTED_MIND, "mind.reading": "stated" } },
  ];
  expect(warnings({ arms })).toEqual([
    unfit,
    "The study reads choices by stated distribution, but the check of Scripted recommends label probabilities.",
  ]);
});

test("a check is refused while a model is loading or in use, and leaves it loaded", async () => {
  const { model, dispose } = stuckModel();
  await using lab = openLab(model);
  const study = Promise.withResolvers<string>();
  const running = lab.engine.slot.use(need("wait"), () => study.promise);
  expect(() => lab.engine.checks.start(reference, "quick")).toThrow("Pause the running study first");
  for (const name of [reference, "another"])
    await expect(lab.api("startModelCheck", { reference: name })).rejects.toMatchObject({
      code: "model-busy",
    });
  expect(dispose).not.toHaveBeenCalled();
  study.resolve("undisturbed");
  expect(await running).toBe("undisturbed");
});

test("during a check studies wait and others are told, until it is cancelled", async () => {
  const { model, asked } = stuckModel();
  await using lab = openLab(model);
  const { slot } = lab.engine;
  await lab.api("startModelCheck", quick);
  await asked;
  expect((await lab.api("modelCheck", { reference })).going).toMatchObject({
    ...quick,
    calls: 0,
    mostCalls: 66,
  });

  const work = vi.fn(async () => "ran");
  const pause = new AbortController();
  const [waiting, paused] = [
    slot.use(need("wait"), work),
    slot.use({ ...need("wait"), signal: pause.signal }, work),
  ];
  pause.abort();
  await expect(paused).rejects.toThrow("aborted");
  await expect(slot.use(need("refuse"), work)).rejects.toThrow("A model is being checked");
  await expect(lab.api("startModelCheck", quick)).rejects.toThrow("A model is being checked");
  expect(work).not.toHaveBeenCalled();

  await lab.api("stopModelCheck", {});
  expect(await waiting).toBe("ran");
  expect(await lab.api("modelCheck", { reference })).toMatchObject({
    going: null,
    failure: null,
    report: null,
  });
});

test("the engine closes during a check", async () => {
  const { model, dispose, asked } = stuckModel();
  const { api, engine } = openLab(model);
  const checking = api("checkModel", quick).catch((error: unknown) => error);
  await asked;
  await engine.close();
  expect(await checking).toMatchObject({ code: "stopped" });
  expect(dispose).toHaveBeenCalledOnce();
});

test("a model's failure gives its cause, and leaves the earlier result", async () => {
  const model = rolePlayer(faithful);
  await using lab = openLab(model);
  const earlier = await lab.api("checkModel", quick);
  model.write = () => Promise.reject(new Error("The device was lost."));
  const message = "The check failed while asking by constrained sampling. The device was lost.";
  await expect(lab.api("checkModel", quick)).rejects.toThrow(message);
  expect(await lab.api("modelCheck", { reference })).toMatchObject({ failure: { message }, report: earlier });
});

test("the command refuses a file that is no model", () => {
  const path = join(newFolder(), "notes.gguf");
  writeFileSync(path, "These are not weights.");
  const { status, json } = populace(newFolder(), "check-model", path, "--quick");
  expect([status, json.error.message]).toEqual([2, expect.stringContaining("notes")]);
});
