import { mean, sum } from "simple-statistics";
import type { Study } from "../study/design/schema.ts";
import { outcomeValues, replicatesInAll, type Finished } from "./effects.ts";
import { FEWEST_REPLICATES } from "./intervals.ts";

const OTHER_SOURCES = ["interaction", "replicate", "residual"];

interface Observation {
  levels: string[];
  replicate: number;
  value: number;
}

/** The names of the factors, if there are several and each combination of their levels has exactly one arm. */
export function crossedFactors({ arms }: Study): string[] {
  const levelsOf = (factor: string) => new Set(arms.map(({ factors }) => factors[factor]));
  const factors = Object.keys(arms[0]!.factors).filter((factor) => levelsOf(factor).size > 1);
  const cells = new Set(arms.map((arm) => JSON.stringify(factors.map((factor) => arm.factors[factor]))));
  const combinations = factors.reduce((product, factor) => product * levelsOf(factor).size, 1);
  return factors.length > 1 && cells.size === arms.length && combinations === arms.length ? factors : [];
}

/** The sums of squares of a balanced factorial design in blocks: each factor, their interactions, the blocks, and the rest. */
function sumsOfSquares(observations: Observation[], factors: number): number[] {
  const grand = mean(observations.map(({ value }) => value));
  const between = (keyOf: (observation: Observation, index: number) => unknown) =>
    sum(
      Array.from(
        Map.groupBy(observations, keyOf).values(),
        (group) => group.length * (mean(group.map(({ value }) => value)) - grand) ** 2,
      ),
    );
  const main = Array.from({ length: factors }, (_, factor) => between(({ levels }) => levels[factor]));
  const [arms, blocks, total] = [
    between(({ levels }) => JSON.stringify(levels)),
    between(({ replicate }) => replicate),
    between((_, index) => index),
  ];
  return [...main, arms - sum(main), blocks, total - arms - blocks].map((squares) => Math.max(0, squares));
}

/** For each outcome that varies, each source's share of its variance (η²), over the replicates that every arm has finished. */
export function varianceOf(study: Study, runs: Finished[]) {
  const factors = crossedFactors(study);
  if (factors.length === 0) return [];
  return study.outcomes.flatMap(({ id: outcome }) => {
    const values = study.arms.map(({ id }) => outcomeValues(runs, id, outcome));
    const complete = replicatesInAll(values);
    const observations = study.arms.flatMap((arm, index) =>
      complete.map((replicate) => ({
        levels: factors.map((factor) => String(arm.factors[factor])),
        replicate,
        value: values[index]!.get(replicate)!,
      })),
    );
    if (complete.length < FEWEST_REPLICATES || new Set(observations.map(({ value }) => value)).size < 2)
      return [];
    const squares = sumsOfSquares(observations, factors.length);
    return [...factors, ...OTHER_SOURCES].map((source, index) => ({
      outcome,
      source,
      isFactor: index < factors.length,
      share: squares[index]! / sum(squares),
      replicates: complete.length,
    }));
  });
}
