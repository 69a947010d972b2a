import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { mean, sampleStandardDeviation } from "simple-statistics";
import { firstWhere } from "../kernel/search.ts";
import type { StoredRun, StoredStudy } from "../store/workspace.ts";
import { effectsOf, pairedDifferences, untouched } from "./effects.ts";
import { termsOf } from "./factors.ts";
import { FEWEST_REPLICATES, haveSpread, UPPER_TAIL } from "./intervals.ts";

const POWER = 0.8;
const MOST_REPLICATES = 1_000_000;
/** The normal deviate below which a fifth of the distribution lies. */
const LOWEST_FIFTH = -0.8416;

/** The pairs with which a 95% interval excludes zero four times in five, by the shifted t approximation. */
export function replicatesNeeded(effect: number, spread: number): number {
  const isEnough = (pairs: number) =>
    (Math.abs(effect) * Math.sqrt(pairs)) / spread >=
    tQuantile(UPPER_TAIL, pairs - 1) + tQuantile(POWER, pairs - 1);
  return FEWEST_REPLICATES + firstWhere(MOST_REPLICATES, (more) => isEnough(FEWEST_REPLICATES + more));
}

/** A few pairs often understate the spread. This is its upper 80% limit, by Wilson and Hilferty's approximation of χ². */
export function cautiousSpread(spread: number, pairs: number): number {
  const variance = 2 / (9 * (pairs - 1));
  return spread / (1 - variance + LOWEST_FIFTH * Math.sqrt(variance)) ** 1.5;
}

/** From a pilot's finished runs: for each contrast whose pairs differ, the replicates and time that it takes to detect an effect. */
export function planFrom(
  { document, spent }: StoredStudy,
  all: StoredRun[],
  outcome: string,
  effect: number,
) {
  const runs = untouched(all);
  const finished = all.filter(({ result }) => result !== null).length;
  const secondsPerReplicate = (spent.seconds / finished) * document.arms.length;
  const size = (replicates: number) => ({ replicates, seconds: replicates * secondsPerReplicate });
  const ofArms = effectsOf(document, runs, String)
    .filter((each) => each.outcome === outcome && each.replicates > 0)
    .map(({ arm, versus }) => ({
      contrast: document.arms.find(({ id }) => id === arm)!.title || arm,
      values: pairedDifferences(runs, arm, versus, outcome),
    }));
  const ofTerms = termsOf(document).map(({ term, byReplicate }) => ({
    contrast: term,
    values: byReplicate(runs, outcome),
  }));
  return [...ofArms, ...ofTerms].flatMap(({ contrast, values }) => {
    const differences = [...values.values()];
    if (!haveSpread(differences)) return [];
    const spread = sampleStandardDeviation(differences);
    return {
      contrast,
      estimate: mean(differences),
      spread,
      likely: size(replicatesNeeded(effect, spread)),
      cautious: size(replicatesNeeded(effect, cautiousSpread(spread, differences.length))),
    };
  });
}
