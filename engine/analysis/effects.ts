import type { StoredRun } from "../store/workspace.ts";
import { modelOf, resolveArm, rulesCannotTellApart, usesMixture } from "../study/design/arms.ts";
import { contrastsOf } from "../study/variants/robustness.ts";
import type { Study } from "../study/design/schema.ts";
import { holm, meanInterval, pValue, type Interval } from "./intervals.ts";

const INTERVAL_MEANING =
  "Intervals are 95%, from replicates paired by seed. They cover simulation noise, and not uncertainty about people.";
const OF_A_BRANCH =
  "Intervals are 95%, from futures paired by their luck. They cover simulation noise after one shared past, and not other pasts or uncertainty about people.";
const CONDITIONAL = "They are conditional on the frozen surrogate, and leave out its error.";
export const WORDING_ONLY = "Not reported: the arms differ only in wording, which rules cannot read.";

export function intervalMeaningOf(study: Study): string {
  const meaning = study.branch ? OF_A_BRANCH : INTERVAL_MEANING;
  return usesMixture(study) ? `${meaning} ${CONDITIONAL}` : meaning;
}

export interface Effect extends Interval {
  outcome: string;
  arm: string;
  versus: string;
  /** Of the paired t test, and after Holm's correction over the arm's outcomes. */
  p: number | null;
  pHolm: number | null;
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
  if (model === null) return "rules";
  return resolved.mind.kind === "mixture" ? `${nameOf(model)} and its surrogate` : nameOf(model);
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

/** The replicates that have a value in every one of these. */
export function replicatesInAll(values: Map<number, number>[]): number[] {
  return [...(values[0]?.keys() ?? [])].filter((replicate) => values.every((own) => own.has(replicate)));
}

/** By replicate, for those that both arms have finished. */
export function pairedDifferences(runs: Finished[], arm: string, versus: string, outcome: string) {
  const baseline = outcomeValues(runs, versus, outcome);
  const pairs = [...outcomeValues(runs, arm, outcome)].filter(([replicate]) => baseline.has(replicate));
  return new Map(pairs.map(([replicate, value]) => [replicate, value - baseline.get(replicate)!]));
}

/** One contrast's estimate for each outcome, with Holm's correction over them. */
export function overOutcomes(study: Study, differencesIn: (outcome: string) => number[]) {
  const differences = study.outcomes.map(({ id }) => differencesIn(id));
  const pValues = differences.map(pValue);
  const adjusted = holm(pValues);
  return study.outcomes.map(({ id }, index) => ({
    outcome: id,
    ...meanInterval(differences[index]!),
    p: pValues[index]!,
    pHolm: adjusted[index]!,
  }));
}

/** Each arm minus the arm that it is compared with, outcome by outcome. */
export function effectsOf(study: Study, runs: Finished[], nameOf: ModelNamer): Effect[] {
  const meaning = intervalMeaningOf(study);
  const byArm = contrastsOf(study).map(({ arm, versus }) => {
    const [own, other] = [resolveArm(study, arm), resolveArm(study, versus)];
    const mind = [...new Set([own, other].map((side) => mindName(side, nameOf)))].join(" versus ");
    const isBlind = rulesCannotTellApart(own, other);
    const note = isBlind ? WORDING_ONLY : meaning;
    return overOutcomes(study, (outcome) =>
      isBlind ? [] : [...pairedDifferences(runs, arm, versus, outcome).values()],
    ).map(({ outcome, ...estimate }) => ({ outcome, arm, versus, ...estimate, mind, note }));
  });
  return study.outcomes.flatMap((_, index) => byArm.map((effects) => effects[index]!));
}
