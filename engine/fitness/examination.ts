import type { LanguageModel, LoadedModel, TokenMeter } from "../minds/language-model.ts";
import type { Figure } from "./figure.ts";
import { play } from "./games.ts";
import { recommend } from "./grades.ts";
import { METHOD_NAMES, METHODS } from "./methods.ts";
import { Panel, type Pass } from "./panel.ts";
import { planOf, probe, type Size } from "./probe.ts";
import { reportOf, type FitnessReport } from "./report.ts";

/** Filled in as the check goes on. */
export interface Progress {
  step: string;
  calls: number;
}

function counting(model: LanguageModel, progress: Progress, signal: AbortSignal): LanguageModel {
  async function counted<Reply>(replying: Promise<Reply>): Promise<Reply> {
    const reply = await replying;
    progress.calls += 1;
    return reply;
  }
  return {
    weigh: (request) => counted(model.weigh(request, { signal })),
    write: (request) => counted(model.write(request, { signal })),
  };
}

/** Asks the panel by every method, and then goes on with the best. No answer comes from the cache, or enters it. */
export async function examine(
  loaded: LoadedModel,
  size: Size,
  { progress, signal }: { progress: Progress; signal: AbortSignal },
): Promise<FitnessReport> {
  const started = performance.now();
  const before = { ...loaded.meter };
  const used = (counter: keyof TokenMeter) => loaded.meter[counter] - before[counter];
  const { items, pairs, longRunPairs, gamePairs } = planOf(size);
  const model = counting(loaded, progress, signal);
  const panel = new Panel(model, items);

  const passes: Pass[] = [];
  const lacksProbabilities = loaded.identity.server?.topLogprobs === 0;
  for (const method of METHODS.filter((each) => !lacksProbabilities || each !== "probabilities")) {
    progress.step = `Asking by ${METHOD_NAMES[method]}`;
    passes.push(await panel.ask(method, pairs));
  }
  const recommended = recommend(passes);

  progress.step = "Asking after a long run";
  const longRun =
    recommended && (await panel.ask(recommended.method, longRunPairs, { isAfterLongRun: true }));
  const tokens = {
    readTokens: used("readTokens"),
    readMilliseconds: used("readMilliseconds"),
    writtenTokens: used("writtenTokens"),
    writeMilliseconds: used("writeMilliseconds"),
  };

  progress.step = "Playing the games";
  const games: Figure[] = [];
  if (recommended)
    for (const game of probe.games) games.push(...(await play(game, model, recommended.method, gamePairs)));

  return reportOf(
    { passes, recommended, longRun, memories: panel.memories, games, tokens },
    { model: loaded.identity, size, calls: progress.calls, seconds: (performance.now() - started) / 1000 },
  );
}
