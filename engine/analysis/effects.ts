import type { StoredRun } from "../store/workspace.ts";
import { modelOf, resolveArm, rulesCannotTellApart, versusOf } from "../study/arms.ts";
import type { Study } from "../study/schema.ts";
import { meanInterval, type Interval } from "./intervals.ts";

export const INTERVAL_MEANING =
  "Intervals are 95%, from replicates paired by seed. They cover simulation noise, and not uncertainty about people.";
const WORDING_ONLY = "Not reported: the arms differ only in wording, which rules cannot read.";

export interface Effect extends Interval {
  outcome: string;
  arm: string;
  versus: string;
  /** What made the decisions in the two arms. */
  mind: string;
  note: string;
}

export type Finished = Pick<StoredRun, "arm" | "replicate"> & {
  result: { outcomes: Record<string, number | null>; byHand?: number } | null;
};
export type ModelNamer = (reference: string) => string;

export function mindName(resolved: Study, nameOf: ModelNamer): string {
  const model = modelOf(resolved);
  return model === null ? "rules" : nameOf(model);
}

/** What the user did to a run by hand is no part of the design, so by default such runs count for no effect. */
export function untouched<Run extends Finished>(runs: Run[]): Run[] {
  return runs.filter(({ result }) => !result?.byHand);
}

/** By replicate, for the finished runs of one arm. */
export function outcomeValues(runs: Finished[], arm: string, outcome: string): Map<number, number> {
  const values = new Map<number, number>();
  for (const run of runs) {
    const value = run.result?.outcomes[outcome];
    if (run.arm === arm && typeof value === "number") values.set(run.replicate, value);
  }
  return values;
}

/** Each arm minus the comparison arm, over the replicates that both have finished. */
export function effectsOf(study: Study, runs: Finished[], nameOf: ModelNamer): Effect[] {
  const versus = versusOf(study);
  const comparison = resolveArm(study, versus);
  const arms = study.arms
    .filter(({ id }) => id !== versus)
    .map(({ id }) => {
      const resolved = resolveArm(study, id);
      const minds = new Set([resolved, comparison].map((side) => mindName(side, nameOf)));
      return {
        arm: id,
        mind: [...minds].join(" versus "),
        isBlind: rulesCannotTellApart(resolved, comparison),
      };
    });

  return study.outcomes.flatMap(({ id: outcome }) => {
    const baseline = outcomeValues(runs, versus, outcome);
    return arms.map(({ arm, mind, isBlind }) => {
      const pairs = [...outcomeValues(runs, arm, outcome)].filter(([replicate]) => baseline.has(replicate));
      const differences = pairs.map(([replicate, value]) => value - baseline.get(replicate)!);
      const interval = meanInterval(isBlind ? [] : differences);
      return { outcome, arm, versus, ...interval, mind, note: isBlind ? WORDING_ONLY : INTERVAL_MEANING };
    });
  });
}
