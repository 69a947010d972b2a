import { setMaxListeners } from "node:events";
import { mkdtempDisposableSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { median, sum } from "simple-statistics";
import { toFailure } from "../../errors.ts";
import type { Catalogue } from "../../inputs/catalogue.ts";
import { totalDecisions } from "../../kernel/question.ts";
import { DAY } from "../../kernel/calendar.ts";
import type { Simulation } from "../../kernel/simulation.ts";
import type { LanguageModel, LoadedModel } from "../../minds/language-model.ts";
import { priced, type Prices } from "../../minds/remote/usage.ts";
import { rulesMind } from "../../minds/rules-mind.ts";
import type { ModelRecords, Speed } from "../../store/model-records.ts";
import { RunFile } from "../../store/run-file.ts";
import { modelOf, resolveArm, usesMixture } from "../design/arms.ts";
import { mixtureWork } from "./mixture-cost.ts";
import { withValue } from "../design/paths.ts";
import { rehearse, smallStage, TokenTally } from "./rehearsal.ts";
import { defaultJobs } from "../queue/run-thread.ts";
import type { Study } from "../design/schema.ts";
import { bytesNeeded, castSize, fillsTheMachine, isCompact } from "../design/size.ts";
import { SpendingCap } from "../queue/spending-cap.ts";
import { endTimeOf, runUnrecorded, type Stage } from "../run/stage.ts";
import { handsHere } from "../run/thread-crew.ts";

const PILOT_AGENTS = 8;
const PILOT_MILLISECONDS = 15_000;
const PILOT_TOKENS_ON_A_SERVER = 50_000;
const FEWEST_TOKENS_TO_JUDGE = 100;
/** Used until a model has been seen to write. */
const WRITING_TO_READING_COST = 4;
const REHEARSAL_MILLISECONDS = 300;
const LONGEST_OVERRUN_MILLISECONDS = 1500;
const MODEL_REHEARSAL_SIZES = [8, 32] as const;
const RULES_REHEARSAL_SIZES = [50, 200] as const;
/** Enough for a crowd's rounds to outweigh all else. */
const CROWD_REHEARSAL_AGENTS = 500_000;
/** An agent costs so much more with each tenfold growth beyond that, as the processor's caches hold less of them. */
const SLOWING_PER_TENFOLD = 0.2;
/** To see a decision as a surrogate does, answer it and record that. */
const SURROGATE_SECONDS = 20e-6;

/** What an estimate needs to know of this computer. */
export interface Machine {
  speeds: Map<string, Speed>;
  /** Of the models that are on servers. */
  prices?: Map<string, Prices>;
  scratchFolder: string;
  catalogue: Catalogue;
}

export interface Cost {
  seconds: number;
  decisions: number;
  modelCalls: number;
  dollars: number;
}

/** Does work on a model, and records from it how fast the model is on this computer. */
export async function notingSpeed(
  records: ModelRecords,
  reference: string,
  model: LoadedModel,
  work: () => Promise<void>,
) {
  const before = { ...model.meter };
  await work();
  const used = (counter: keyof typeof before) => model.meter[counter] - before[counter];
  if (used("readTokens") < FEWEST_TOKENS_TO_JUDGE) return;
  const reading = used("readMilliseconds") / used("readTokens");
  const hasWritten = used("writtenTokens") >= FEWEST_TOKENS_TO_JUDGE;
  records.setSpeed(reference, {
    readMillisecondsPerToken: reading,
    writeMillisecondsPerToken: hasWritten
      ? used("writeMilliseconds") / used("writtenTokens")
      : WRITING_TO_READING_COST * reading,
    keepsPrefixes: model.keepsPrefixes,
    countsWholePrompts: model.identity.server !== undefined,
    device: model.identity.device,
  });
}

/** Runs the start of an arm on the real model, with a few agents and no cache, for a few seconds. A server may charge, so it gets few tokens. */
export async function pilot(
  study: Study,
  arm: string,
  catalogue: Catalogue,
  model: LoadedModel,
): Promise<void> {
  const signal = AbortSignal.timeout(PILOT_MILLISECONDS);
  setMaxListeners(0, signal);
  const tokens = Math.min(study.budget.tokens || Infinity, PILOT_TOKENS_ON_A_SERVER);
  const account = new SpendingCap({ ...study.budget, tokens }, {});
  const timed: LanguageModel = {
    weigh: (request) => model.weigh(request, { signal, account }),
    write: (request) => model.write(request, { signal, account }),
  };
  await runUnrecorded(rehearse(smallStage(study, arm, PILOT_AGENTS, catalogue), timed)).catch(
    (error: unknown) => {
      if (error !== signal.reason && toFailure(error).code !== "budget-spent") throw error;
    },
  );
}

/** Runs for a moment. Returns the factor that scales what was done up to the whole run. */
async function runBriefly(stage: Stage, simulation: Simulation, afterInstant: () => void): Promise<number> {
  const deadline = performance.now() + REHEARSAL_MILLISECONDS;
  // Days are alike and their hours are not, so a day that has been begun is finished.
  const mayStop = () => simulation.time > 0 && simulation.time % DAY === 0 && performance.now() >= deadline;
  while (!simulation.finished && !mayStop() && performance.now() < deadline + LONGEST_OVERRUN_MILLISECONDS) {
    await simulation.advance();
    afterInstant();
    // The engine answers the window on this thread.
    await setImmediate();
  }
  return simulation.finished ? 1 : endTimeOf(stage.header.study) / Math.max(1, simulation.time);
}

async function rulesCost(stage: Stage, scratchFolder: string): Promise<Cost> {
  using folder = mkdtempDisposableSync(join(scratchFolder, "estimate-"));
  const started = performance.now();
  using file = new RunFile(join(folder.path, "run.sqlite"), { mustExist: false });
  file.begin(stage.header, stage.cast);
  const simulation = stage.simulate(rulesMind);
  const scale = await runBriefly(stage, simulation, () => undefined);
  file.commit(simulation.drainHistory(), simulation.checkpoint());
  const seconds = (performance.now() - started) / 1000 / defaultJobs();
  return {
    seconds: scale * seconds,
    decisions: scale * totalDecisions(simulation.decisions),
    modelCalls: 0,
    dollars: 0,
  };
}

async function modelCost(stage: Stage, speed: Speed, tally: TokenTally, prices?: Prices): Promise<Cost> {
  const dollars = () =>
    prices
      ? priced({ inputTokens: tally.promptTokens, outputTokens: tally.writtenTokens }, prices, "estimated")
          .dollars
      : 0;
  const before = { seconds: tally.secondsAt(speed), calls: tally.calls, dollars: dollars() };
  tally.useCache = stage.header.study.mind.useCache;
  const simulation = rehearse(stage, tally);
  const scale = await runBriefly(stage, simulation, () => simulation.drainHistory());
  return {
    seconds: scale * (tally.secondsAt(speed) - before.seconds),
    decisions: scale * totalDecisions(simulation.decisions),
    modelCalls: scale * (tally.calls - before.calls),
    dollars: scale * (dollars() - before.dollars),
  };
}

/** The rounds of one run of a crowd, for each of its agents. Its profiles' decisions come on top. */
async function secondsPerAgent(study: Study, arm: string, catalogue: Catalogue): Promise<number> {
  const stage = smallStage(study, arm, RULES_REHEARSAL_SIZES[0], catalogue).withHeadcount(
    CROWD_REHEARSAL_AGENTS,
  );
  const simulation = stage.simulate(rulesMind);
  await simulation.advance();
  const moments = [performance.now()];
  await runBriefly(stage, simulation, () => moments.push(performance.now()));
  // The first rounds wait for the compiler, and any may wait for other work.
  const perRound = median(moments.slice(1).map((moment, index) => moment - moments[index]!)) / 1000;
  return (perRound * Math.floor(stage.header.study.durationDays)) / CROWD_REHEARSAL_AGENTS;
}

/**
 * Rehearses each arm at two small sizes. Returns the cost of one replicate of all arms, extended in a
 * straight line to the given number of agents, or else to each arm's own. A mixture's model is left out.
 */
export async function replicateCost(study: Study, machine: Machine): Promise<(agents?: number) => Cost> {
  // Arms on one model share a tally, as they share the answer cache.
  const tallies = new Map<string, TokenTally>();
  const lines: ((agents?: number) => Cost)[] = [];
  for (const { id, overrides } of study.arms) {
    const resolved = resolveArm(study, id);
    const reference = resolved.mind.kind === "model" ? modelOf(resolved) : null;
    const perAgent = isCompact(resolved) ? await secondsPerAgent(study, id, machine.catalogue) : 0;
    const costAt = (agents: number) => {
      const stage = smallStage(study, id, agents, machine.catalogue);
      if (reference === null) return rulesCost(stage, machine.scratchFolder);
      const speed = machine.speeds.get(reference)!;
      const key = `${agents} ${reference}`;
      if (!tallies.has(key)) tallies.set(key, new TokenTally(speed.keepsPrefixes));
      return modelCost(stage, speed, tallies.get(key)!, machine.prices?.get(reference));
    };
    const [few, many] = reference === null ? RULES_REHEARSAL_SIZES : MODEL_REHEARSAL_SIZES;
    const [low, high] = [await costAt(few), await costAt(many)];
    lines.push((wanted) => {
      const agents =
        "population.agents" in overrides
          ? resolved.population.agents
          : (wanted ?? resolved.population.agents);
      const sized = withValue(resolved, "population.agents", agents);
      const extend = (part: keyof Cost) => {
        // Timing noise must not tilt the line flat or downward.
        const slope = Math.max((high[part] - low[part]) / (many - few), high[part] / many / 2);
        return Math.max(0, high[part] + slope * (castSize(sized) - many));
      };
      const decisions = extend("decisions");
      const ofSurrogate = resolved.mind.kind === "mixture" ? SURROGATE_SECONDS * decisions : 0;
      const slowing = 1 + SLOWING_PER_TENFOLD * Math.max(0, Math.log10(agents / CROWD_REHEARSAL_AGENTS));
      const ofCrowd = (slowing * perAgent * agents) / (fillsTheMachine(sized) ? handsHere() : defaultJobs());
      return {
        seconds: extend("seconds") + ofSurrogate + ofCrowd,
        decisions,
        modelCalls: extend("modelCalls"),
        dollars: extend("dollars"),
      };
    });
  }
  return (agents) => ({
    seconds: sum(lines.map((line) => line(agents).seconds)),
    decisions: sum(lines.map((line) => line(agents).decisions)),
    modelCalls: sum(lines.map((line) => line(agents).modelCalls)),
    dollars: sum(lines.map((line) => line(agents).dollars)),
  });
}

/** `sampled` is the part that a quota can shrink. `bytes` is the memory of a crowd's largest run. A mixture's cost is not estimated. */
export async function estimate(study: Study, machine: Machine) {
  const { seconds, decisions, modelCalls, dollars } = (await replicateCost(study, machine))();
  const { sampled, focal } = await mixtureWork(study, machine.speeds, machine.catalogue);
  return {
    seconds: seconds * study.replicates + sampled.seconds + focal.seconds,
    decisions: Math.round(decisions * study.replicates),
    modelCalls: Math.round(modelCalls * study.replicates + sampled.modelCalls + focal.modelCalls),
    dollars: usesMixture(study) ? null : dollars * study.replicates,
    sampled,
    bytes: Math.max(...study.arms.map(({ id }) => bytesNeeded(resolveArm(study, id)) ?? 0)) || null,
  };
}
