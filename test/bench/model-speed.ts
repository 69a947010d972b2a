import { join } from "node:path";
import { sum } from "simple-statistics";
import { SHIPPED_ONLY } from "../../engine/inputs/catalogue.ts";
import { OUTSIDER } from "../../engine/kernel/people.ts";
import type { Mind } from "../../engine/kernel/question.ts";
import { lexicalRelevance } from "../../engine/kernel/self/relevance.ts";
import type { LoadedModel } from "../../engine/minds/language-model.ts";
import { loadLlamaModel } from "../../engine/minds/llama/load.ts";
import { watchOtherLoad } from "../../engine/minds/llama/other-load.ts";
import { tuningInWords } from "../../engine/minds/llama/tuning.ts";
import { ModelMind } from "../../engine/minds/model-mind.ts";
import { modelName } from "../../engine/minds/models/gguf-file.ts";
import { RunFile } from "../../engine/store/run-file.ts";
import { smallStage } from "../../engine/study/planning/rehearsal.ts";
import { readTemplate } from "../../engine/study/design/study-file.ts";
import { PromptSpeed } from "./prompt-speed.ts";
import { usualMethod } from "./usual-method.ts";

const TARGET_RATIO = 8;
const TARGET_SHARE_OF_LLAMA_BENCH = 0.85;
/** The usual method's threads wait for each other, so a busy core slows it most, which flatters the ratio. */
const MOST_OTHER_LOAD_CORES = 0.15;
/** The usual method keeps nothing between questions, so an even sample of each kind gives its cost. */
const SAMPLE_EVERY = 13;
/** A campaigner has no persona or memories, so a sample that mixed their messages with the agents' would be erratic. */
const KINDS = ["ratings", "messages", "campaigns"] as const;

type Kind = (typeof KINDS)[number];

const noWork = () => ({ decisions: 0, seconds: 0, reusedTokens: 0, readTokens: 0, writtenTokens: 0 });
type Work = ReturnType<typeof noWork>;
type WorkByKind = Record<Kind, Work>;

const byKind = <Value>(make: () => Value) => ({ ratings: make(), messages: make(), campaigns: make() });

function kindOf(isSpeech: boolean, agent: number | undefined): Kind {
  if (!isSpeech) return "ratings";
  return agent === OUTSIDER ? "campaigns" : "messages";
}

function add(total: Work, more: Partial<Work>, times = 1): void {
  for (const key of Object.keys(total) as (keyof Work)[]) total[key] += times * (more[key] ?? 0);
}

/** Books each batch's time and tokens to its kind of question. */
function metered(mind: Mind, model: LoadedModel, work: WorkByKind): Mind {
  const reading = () => ({ ...model.meter, seconds: performance.now() / 1000 });
  return {
    async answer(batch, counts) {
      const total = work[kindOf(batch.question.form === "speech", batch.cases[0]?.agent)];
      add(total, reading(), -1);
      const answers = await mind.answer(batch, counts);
      add(total, { ...reading(), decisions: answers.length });
      return answers;
    },
  };
}

/**
 * Times one whole run, with cold prefixes, bias correction, ledger and checkpoints, and no answer
 * cache. After each instant the usual method takes its turn on the same questions, so that both meet
 * the same load on the machine.
 */
async function timeBoth(folder: string, path: string, agents: number) {
  const stage = smallStage(readTemplate("polarization"), "opposing", agents, SHIPPED_ONLY);
  const { narrator, cohort, header, cast } = stage;
  const settings = header.study.mind;
  const { contextTokens } = settings;
  const order = { path, name: modelName(path), sha256: "", contextTokens, scratchFolder: folder };
  const model = await loadLlamaModel(order);
  await using usual = await usualMethod(path);
  using file = new RunFile(join(folder, "bench.sqlite"), { mustExist: false });
  file.begin(header, cast);

  const ours = byKind(noWork);
  const sample = byKind(noWork);
  const seen = byKind(() => 0);
  const ledger = file.ledger();
  const mind = new ModelMind({ model, settings, narrator, cohort, ledger, relevance: lexicalRelevance });
  const simulation = stage.simulate(metered(mind, model, ours));
  const prompts = new PromptSpeed(model, path);
  await prompts.takeTurns();
  const readBefore = { ...model.meter };

  const otherLoad = watchOtherLoad();
  let seconds = 0;
  let secondsOnReasons = 0;
  while (!simulation.finished) {
    const started = performance.now();
    await simulation.advance();
    file.commit(simulation.drainHistory(), simulation.checkpoint());
    seconds += (performance.now() - started) / 1000;
    for (const entry of [...file.view.allDecisions()].slice(sum(Object.values(seen)))) {
      const kind = kindOf(entry.method === "text", entry.agent);
      if (seen[kind]++ % SAMPLE_EVERY !== Math.floor(SAMPLE_EVERY / 2)) continue;
      const cost = await usual.ask(entry);
      add(sample[kind], { ...cost, decisions: 1 });
      secondsOnReasons += cost.secondsOnReason;
    }
  }
  const busyCores = otherLoad();
  // The ratings also carry the time that is not the model's.
  ours.ratings.seconds = seconds - ours.messages.seconds - ours.campaigns.seconds;
  const secondsReading = (model.meter.readMilliseconds - readBefore.readMilliseconds) / 1000;
  const inRun = (model.meter.readTokens - readBefore.readTokens) / secondsReading;
  await prompts.takeTurns();
  await model.dispose();

  const drift = file.view.metrics().get("opinion.baselineDrift")![0]!.value;
  const quality = { ...file.view.answerQuality(), drift, failed: simulation.decisions.failed };
  return { model, ours, sample, secondsOnReasons, rates: { ...prompts.rates, inRun }, quality, busyCores };
}

/** The work of these kinds, each scaled up to the number of such decisions in the run. */
function overRun(work: WorkByKind, run: WorkByKind, kinds: readonly Kind[]): Work {
  const total = noWork();
  for (const kind of kinds) add(total, work[kind], run[kind].decisions / work[kind].decisions);
  return total;
}

function row({ decisions, seconds, reusedTokens, readTokens, writtenTokens }: Work) {
  return {
    "decisions/s": Number((decisions / seconds).toPrecision(3)),
    "reused tokens": Math.round(reusedTokens / decisions),
    "new tokens": Math.round(readTokens / decisions),
    "written tokens": Math.round(writtenTokens / decisions),
  };
}

type Timings = Awaited<ReturnType<typeof timeBoth>>;

const verdict = (isMet: boolean) => (isMet ? "met" : "MISSED");

function judgeDecisions({ ours, sample, secondsOnReasons }: Timings): boolean {
  const compare = (kinds: readonly Kind[]) => {
    const [populace, usual] = [overRun(ours, ours, kinds), overRun(sample, ours, kinds)];
    return { populace, usual, speedUp: usual.seconds / populace.seconds };
  };
  const parts = {
    all: compare(KINDS),
    ratings: compare(["ratings"]),
    messages: compare(["messages", "campaigns"]),
  };
  const rows = Object.entries(parts).flatMap(([name, { populace, usual, speedUp }]) => [
    [`Populace, ${name}`, { ...row(populace), "speed-up": Number(speedUp.toFixed(2)) }],
    [`Usual method, ${name}`, row(usual)],
  ]);
  const sampled = sum(KINDS.map((kind) => sample[kind].decisions));
  console.log(
    `${ours.ratings.decisions} ratings and ${ours.messages.decisions + ours.campaigns.decisions} messages, of which the usual method took ${sampled}. Tokens are per decision.`,
  );
  console.table(Object.fromEntries(rows));
  const withoutReasons = parts.ratings.speedUp * (1 - secondsOnReasons / sample.ratings.seconds);
  console.log(
    `If the usual method gives no reasons, the speed-up of ratings is ${withoutReasons.toFixed(2)}.`,
  );
  const tokensOf = ({ readTokens, writtenTokens }: Work) => readTokens + writtenTokens;
  const saving = tokensOf(parts.all.usual) / tokensOf(parts.all.populace);
  console.log(`The usual method puts ${saving.toFixed(2)} times as many tokens through the model.`);
  const isMet = parts.all.speedUp >= TARGET_RATIO;
  console.log(`Target, ${TARGET_RATIO} times the usual method over all decisions: ${verdict(isMet)}`);
  return isMet;
}

function judgePrompts({ rates: { ours, theirs, inRun } }: Timings): boolean {
  console.log(
    `Prompt tokens a second: ${ours.toFixed(0)} on new prompts, and ${inRun.toFixed(0)} in the run.`,
  );
  if (theirs === null) {
    console.log("NOT COMPARED with llama-bench. Put it on PATH, or name it in POPULACE_LLAMA_BENCH.");
    return false;
  }
  const percent = (share: number) => `${Math.round(100 * share)}%`;
  const isMet = ours / theirs >= TARGET_SHARE_OF_LLAMA_BENCH;
  console.log(
    `llama-bench reads ${theirs.toFixed(0)} on new prompts, of which those are ${percent(ours / theirs)} and ${percent(inRun / theirs)}.`,
  );
  console.log(
    `Target, ${percent(TARGET_SHARE_OF_LLAMA_BENCH)} of llama-bench on new prompts: ${verdict(isMet)}`,
  );
  return isMet;
}

export async function benchModel(folder: string, modelPath: string, agents: number): Promise<boolean> {
  const timings = await timeBoth(folder, modelPath, agents);
  const { identity, tuning } = timings.model;
  console.log(`\n${identity.name} on ${identity.device}, ${agents} agents, answer cache off`);
  console.log(`Picked: ${tuningInWords(tuning!)}`);
  const results = [judgeDecisions(timings), judgePrompts(timings)];
  const isQuiet = timings.busyCores <= MOST_OTHER_LOAD_CORES;
  console.log(
    `Other programs kept ${timings.busyCores.toFixed(2)} cores busy.${isQuiet ? "" : " That may FLATTER these figures."}`,
  );
  console.log("The answers:", timings.quality);
  return !results.includes(false);
}
