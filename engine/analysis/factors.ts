import { mean } from "simple-statistics";
import { resolveArm, rulesCannotTellApart, versusOf } from "../study/design/arms.ts";
import type { Study } from "../study/design/schema.ts";
import { outcomeValues, overOutcomes, replicatesInAll, type Finished } from "./effects.ts";
import { crossedFactors } from "./variance.ts";

/** One factor's level against its level in the comparison arm. */
interface Step {
  factor: string;
  level: string;
  base: string;
}

/**
 * Where factors are crossed: each level against the comparison arm's, averaged over the other factors, and for two
 * factors of two levels, how much one effect changes with the other factor.
 */
export function termsOf(study: Study) {
  const factors = study.robustnessOf === undefined ? crossedFactors(study) : [];
  const levelOf = (arm: Study["arms"][number], factor: string) => String(arm.factors[factor]);
  const versus = study.arms.find(({ id }) => id === versusOf(study))!;
  const resolved = new Map(
    factors.length > 0 ? study.arms.map((arm) => [arm, resolveArm(study, arm.id)]) : [],
  );
  const isRead = ({ factor, level, base }: Step) => {
    const atLevel = (wanted: string) => study.arms.filter((arm) => levelOf(arm, factor) === wanted);
    const othersOf = (arm: typeof versus) =>
      JSON.stringify(factors.map((each) => each !== factor && levelOf(arm, each)));
    return atLevel(level).some((arm) => {
      const neighbour = atLevel(base).find((other) => othersOf(other) === othersOf(arm))!;
      return !rulesCannotTellApart(resolved.get(arm)!, resolved.get(neighbour)!);
    });
  };
  const stepsByFactor = factors.map((factor) =>
    [...new Set(study.arms.map((arm) => levelOf(arm, factor)))]
      .map((level) => ({ factor, level, base: levelOf(versus, factor) }))
      .filter((step) => step.level !== step.base && isRead(step)),
  );
  const twoLevelled = stepsByFactor.flatMap((steps) => (steps.length === 1 ? steps : []));
  const terms = [
    ...stepsByFactor.flat().map((step) => [step]),
    ...twoLevelled.flatMap((first, index) => twoLevelled.slice(index + 1).map((second) => [first, second])),
  ];

  return terms.map((steps) => {
    const signOf = (arm: typeof versus) =>
      steps.reduce(
        (sign, { factor, level, base }) =>
          sign * (Number(levelOf(arm, factor) === level) - Number(levelOf(arm, factor) === base)),
        1,
      );
    const arms = study.arms.filter((arm) => signOf(arm) !== 0);
    const byReplicate = (runs: Finished[], outcome: string) => {
      const values = arms.map(({ id }) => outcomeValues(runs, id, outcome));
      const complete = replicatesInAll(values);
      const contrastIn = (replicate: number) =>
        2 ** steps.length * mean(arms.map((arm, index) => signOf(arm) * values[index]!.get(replicate)!));
      return new Map(complete.map((replicate) => [replicate, contrastIn(replicate)]));
    };
    const term =
      steps.length === 1
        ? `${steps[0]!.factor}: ${steps[0]!.level} minus ${steps[0]!.base}`
        : steps.map(({ factor }) => factor).join(" × ");
    return { term, byReplicate };
  });
}

export function factorEffectsOf(study: Study, runs: Finished[]) {
  return termsOf(study).flatMap(({ term, byReplicate }) =>
    overOutcomes(study, (outcome) => [...byReplicate(runs, outcome).values()]).map(
      ({ outcome, ...estimate }) => ({ outcome, term, ...estimate }),
    ),
  );
}
