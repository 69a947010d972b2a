import { apiOf } from "../../engine/api/api.ts";
import { Engine } from "../../engine/api/engine.ts";
import { RunFile } from "../../engine/store/run-file.ts";
import { withOnlyArms } from "../../engine/study/arms.ts";
import { withValues } from "../../engine/study/paths.ts";
import { readTemplate } from "../../engine/study/study-file.ts";
import { usualMethod, type UsualCost } from "./usual-method.ts";

const TARGET_RATIO = 4;
/** The usual method keeps nothing between questions, so an even sample of them gives its cost. */
const SAMPLE_EVERY = 5;

/** One run as the app makes it: cold prefixes, bias correction, ledger and checkpoints included. */
async function timeRun(workspace: string, modelPath: string, agents: number) {
  const engine = new Engine({ workspace });
  const api = apiOf(engine);
  const reference = await api("addModel", { model: modelPath });
  const document = withValues(withOnlyArms(readTemplate("polarization"), ["opposing"]), {
    replicates: 1,
    "population.agents": agents,
    mind: { kind: "model", model: reference, useCache: false },
  });
  const need = { reference, contextTokens: 3072, whenBusy: "wait" } as const;
  const { meter, identity } = await engine.slot.use(need, async (model) => model);

  const started = performance.now();
  const { runs, cause } = await api("awaitStudy", { study: await api("startStudy", { document }) });
  const seconds = (performance.now() - started) / 1000;
  if (cause !== null) throw new Error(cause.message);

  using file = new RunFile(engine.workspace.runPath(runs[0]!.id), { mustExist: true });
  const entries = [...file.view.allDecisions()];
  await engine.close();
  return { seconds, entries, meter, identity };
}

export async function benchModel(workspace: string, modelPath: string, agents: number): Promise<boolean> {
  const { seconds, entries, meter, identity } = await timeRun(workspace, modelPath, agents);
  const decisions = entries.length;
  const sample = entries.filter((_, index) => index % SAMPLE_EVERY === 0);
  const ours = { seconds: seconds / decisions, readTokens: meter.readTokens / decisions, writtenTokens: meter.writtenTokens / decisions };
  const usual = await usualMethod(modelPath, sample, true);
  const bare = await usualMethod(modelPath, sample, false);

  const row = (cost: UsualCost, reusedTokens = 0) => ({
    "decisions/s": Number((1 / cost.seconds).toFixed(2)),
    "reused tokens": Math.round(reusedTokens),
    "new tokens": Math.round(cost.readTokens),
    "written tokens": Math.round(cost.writtenTokens),
    "Populace is faster by": Number((cost.seconds / ours.seconds).toFixed(2)),
  });
  const messages = entries.filter(({ method }) => method === "text").length;
  console.log(`\n${identity.name} on ${identity.device}, ${identity.sequences} sequences, answer cache off`);
  console.log(`${agents} agents, ${decisions} decisions, of which ${messages} are messages. Tokens are per decision.`);
  console.log(`Reading took ${Math.round(meter.readMilliseconds / 1000)} s and writing ${Math.round(meter.writeMilliseconds / 1000)} s of ${Math.round(seconds)} s.`);
  console.table({
    Populace: row(ours, meter.reusedTokens / decisions),
    "Usual method (answer and reason)": row(usual),
    "Usual method (answer alone)": row(bare),
  });
  const isMet = usual.seconds / ours.seconds >= TARGET_RATIO;
  console.log(`Target, ${TARGET_RATIO} times the usual method with answer and reason: ${isMet ? "met" : "MISSED"}`);
  return isMet;
}
