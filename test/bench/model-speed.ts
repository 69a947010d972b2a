import { join } from "node:path";
import { SHIPPED_ONLY } from "../../engine/inputs/catalogue.ts";
import { modelName } from "../../engine/minds/models/gguf-file.ts";
import { loadLlamaModel } from "../../engine/minds/llama/load.ts";
import { lexicalRelevance } from "../../engine/kernel/self/relevance.ts";
import { ModelMind } from "../../engine/minds/model-mind.ts";
import { RunFile } from "../../engine/store/run-file.ts";
import { smallStage } from "../../engine/study/rehearsal.ts";
import { readTemplate } from "../../engine/study/study-file.ts";
import { usualMethod } from "./usual-method.ts";

const TARGET_RATIO = 4;
/** The usual method keeps nothing between questions, so an even sample of them gives its cost. */
const SAMPLE_EVERY = 14;

/**
 * Times one whole run, with cold prefixes, bias correction, ledger and checkpoints, and no answer
 * cache. After each instant the usual method takes its turn on the same questions, so that both meet
 * the same load on the machine.
 */
async function timeBoth(folder: string, path: string, agents: number) {
  const stage = smallStage(readTemplate("polarization"), "opposing", agents, SHIPPED_ONLY);
  const { narrator, cohort, header, cast } = stage;
  const settings = header.study.mind;
  const model = await loadLlamaModel({
    path,
    name: modelName(path),
    sha256: "",
    contextTokens: settings.contextTokens,
    scratchFolder: folder,
  });
  await using usual = await usualMethod(path);
  using file = new RunFile(join(folder, "bench.sqlite"), { mustExist: false });
  file.begin(header, cast);
  const simulation = stage.simulate(
    new ModelMind({ model, settings, narrator, cohort, ledger: file.ledger(), relevance: lexicalRelevance }),
  );

  const ours = { decisions: 0, messages: 0, seconds: 0 };
  while (!simulation.finished) {
    const started = performance.now();
    await simulation.advance();
    file.commit(simulation.drainHistory(), simulation.checkpoint());
    ours.seconds += (performance.now() - started) / 1000;
    for (const entry of [...file.view.allDecisions()].slice(ours.decisions)) {
      if (entry.method === "text") ours.messages += 1;
      if (ours.decisions++ % SAMPLE_EVERY === 0) await usual.ask(entry);
    }
  }
  await model.dispose();
  const drift = file.view.metrics().get("opinion.baselineDrift")![0]!.value;
  const quality = { ...file.view.answerQuality(), drift, failed: simulation.decisions.failed };
  return { ours: { ...ours, ...model.meter }, usual: usual.total, identity: model.identity, quality };
}

export async function benchModel(folder: string, modelPath: string, agents: number): Promise<boolean> {
  const { ours, usual, identity, quality } = await timeBoth(folder, modelPath, agents);
  const row = (
    { decisions, seconds, readTokens, writtenTokens }: Omit<typeof usual, "secondsToAnswer">,
    reusedTokens = 0,
  ) => ({
    "decisions/s": Number((decisions / seconds).toFixed(2)),
    "reused tokens": Math.round(reusedTokens / decisions),
    "new tokens": Math.round(readTokens / decisions),
    "written tokens": Math.round(writtenTokens / decisions),
  });
  const speedUp = (usualSeconds: number) => usualSeconds / usual.decisions / (ours.seconds / ours.decisions);
  const isMet = speedUp(usual.seconds) >= TARGET_RATIO;

  console.log(`\n${identity.name} on ${identity.device}, ${identity.sequences} sequences, answer cache off`);
  console.log(
    `${agents} agents, ${ours.decisions} decisions, of which ${ours.messages} are messages. Tokens are per decision.`,
  );
  console.table({ Populace: row(ours, ours.reusedTokens), "Usual method": row(usual) });
  console.log(
    `Populace spent ${Math.round(ours.readMilliseconds / 1000)} s reading and ${Math.round(ours.writeMilliseconds / 1000)} s writing.`,
  );
  console.log(
    `Speed-up: ${speedUp(usual.seconds).toFixed(2)}, or ${speedUp(usual.secondsToAnswer).toFixed(2)} if ratings give no reason`,
  );
  console.log(`Target, ${TARGET_RATIO} times the usual method: ${isMet ? "met" : "MISSED"}`);
  console.log("The answers:", quality);
  return isMet;
}
