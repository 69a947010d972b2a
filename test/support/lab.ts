import { apiOf } from "../../engine/api/api.ts";
import { Engine } from "../../engine/api/engine.ts";
import { SHIPPED_ONLY } from "../../engine/inputs/catalogue.ts";
import type { MapServers } from "../../engine/inputs/city/download.ts";
import type { HistoryRows } from "../../engine/kernel/history.ts";
import type { Simulation } from "../../engine/kernel/simulation.ts";
import type { LoadedModel } from "../../engine/minds/language-model.ts";
import { planRuns, resolveArm } from "../../engine/study/design/arms.ts";
import { parseStudy } from "../../engine/study/design/check.ts";
import { inputsOf } from "../../engine/study/design/declarations.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import type { Study } from "../../engine/study/design/schema.ts";
import { Stage } from "../../engine/study/run/stage.ts";
import { readTemplate } from "../../engine/study/design/study-file.ts";
import { newFolder } from "./files.ts";
import { sourceOf } from "./scripted-model.ts";

/** An engine on a workspace of its own. Without a model it uses GGUF files, as for a user. */
export function openLab(model?: LoadedModel, workspace = newFolder(), mapServers?: MapServers) {
  const engine = new Engine({ workspace, models: model && sourceOf(model), mapServers });
  const api = apiOf(engine);
  const run = async (document: unknown, jobs?: number) =>
    api("awaitStudy", { study: await api("startStudy", { document, jobs }) });
  return { engine, api, run, workspace, [Symbol.asyncDispose]: () => engine.close() };
}

export function smokeOf(template: string, values: Record<string, unknown> = {}): Study {
  const study = readTemplate(template);
  return parseStudy(withValues(study, { ...study.smoke, ...values }));
}

/** The stage of the first replicate of an arm, or of the last arm. */
export function stageOf(study: Study, arm = study.arms.at(-1)!.id, catalogue = SHIPPED_ONLY): Stage {
  const resolved = resolveArm(study, arm);
  return Stage.draw(
    resolved,
    planRuns(study).find((run) => run.arm === arm)!,
    inputsOf(resolved, catalogue),
  );
}

export const digestsOf = ({ runs }: { runs: { digest: string | null }[] }) =>
  runs.map(({ digest }) => digest);

/** Runs to the end, and returns all that was recorded. */
export async function historyOf(simulation: Simulation): Promise<HistoryRows> {
  while (!simulation.finished) await simulation.advance();
  const instants = simulation.drainHistory();
  return {
    events: instants.flatMap(({ events }) => events),
    states: instants.flatMap(({ states }) => states),
    metrics: instants.flatMap(({ metrics }) => metrics),
    pages: instants.flatMap(({ pages }) => pages),
  };
}
