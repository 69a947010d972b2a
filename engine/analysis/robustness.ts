import { mean, sum } from "simple-statistics";
import { ORIGINAL, PLACEBO, VARIATIONS } from "../study/robustness.ts";
import type { Study } from "../study/schema.ts";
import {
  effectsOf,
  pairedDifferences,
  WORDING_ONLY,
  type Effect,
  type Finished,
  type ModelNamer,
} from "./effects.ts";
import { excludesZero } from "./intervals.ts";

const FEWEST_REPLICATES = 2;

type Row = Effect & { check: string; title: string; isSame: boolean };

const isBlind = ({ note }: Row) => note === WORDING_ONLY;

/** By the intervals alone. `original` is missing in a study of one arm, whose rows are changes in its outcome. */
function verdictOn(row: Row, original: Row | undefined): string {
  if (isBlind(row)) return "Rules cannot read this";
  if (row.low === null) return "No interval";
  if (row.isSame) return "Changed no run";
  const isClear = excludesZero(row);
  if (row.check === PLACEBO) return isClear ? "False alarm" : "No effect, as it should be";
  if (original === undefined) return isClear ? "Moves the outcome" : "No clear change";
  if (row === original || !excludesZero(original)) return isClear ? "An effect" : "No clear effect";
  if (!isClear) return "No longer clear";
  return Math.sign(row.estimate!) === Math.sign(original.estimate!) ? "Holds" : "Reverses";
}

/**
 * Splits the squared distances of all paired differences from the effect as designed: each variation's shift, what one
 * seed shares over the variations, and the rest. The first list is the design's own.
 */
export function squaresBySource(differences: number[][]) {
  const means = differences.map((own) => mean(own));
  const centred = differences.map((own, index) => own.map((value) => value - means[index]!));
  const bySeed = centred[0]!.map((_, seed) => mean(centred.map((own) => own[seed]!)));
  return {
    shifts: means.map((own) => bySeed.length * (own - means[0]!) ** 2),
    replicate: differences.length * sum(bySeed.map((value) => value ** 2)),
    rest: sum(centred.flatMap((own) => own.map((value, seed) => (value - bySeed[seed]!) ** 2))),
  };
}

function varianceOver(rows: Row[], runs: Finished[], hasOriginal: boolean) {
  const measured = rows.filter(({ check, replicates }) => check !== PLACEBO && replicates > 0);
  const paired = measured.map(({ arm, versus, outcome }) => pairedDifferences(runs, arm, versus, outcome));
  const complete = [...(paired[0]?.keys() ?? [])].filter((seed) => paired.every((own) => own.has(seed)));
  const differences = paired.map((own) => complete.map((seed) => own.get(seed)!));
  if (!hasOriginal) differences.unshift(complete.map(() => 0));
  const isAnchored = !hasOriginal || measured[0]?.check === ORIGINAL;
  if (!isAnchored || differences.length < 2 || complete.length < FEWEST_REPLICATES) return [];

  const { shifts, replicate, rest } = squaresBySource(differences);
  const sources = [
    ...measured
      .slice(Number(hasOriginal))
      .map(({ title }, index) => ({ source: title, squares: shifts[index + 1]! })),
    { source: "Replicate", squares: replicate },
    { source: "Chance", squares: rest },
  ];
  const total = sum(sources.map(({ squares }) => squares));
  return total === 0 ? [] : sources.map(({ source, squares }) => ({ source, share: squares / total }));
}

/** A variation that changed no run may not have reached the agents at all, so it counts for nothing. */
function summaryOf(all: (Row & { verdict: string })[], original: Row | undefined): string {
  const rows = all.filter((row) => !isBlind(row));
  if (original && isBlind(original)) return WORDING_ONLY;
  if (rows.some(({ replicates }) => replicates < FEWEST_REPLICATES))
    return "Not every row has the two finished replicates that an interval takes.";
  const varied = rows.filter(({ check }) => check !== ORIGINAL && check !== PLACEBO);
  const others = varied.filter(({ isSame }) => !isSame);
  if (varied.length === 0) return "Only the placebo applies to this study.";
  if (others.length === 0) return "No variation changed any run's result, so this is no test of it.";
  const among = (part: Row[]) =>
    `${part.length} of the ${others.length === 1 ? "1 variation" : `${others.length} variations`} that changed a run`;
  if (original === undefined) return `The outcome clearly moves under ${among(others.filter(excludesZero))}.`;
  if (!excludesZero(original))
    return `As designed there is no clear effect. It is clear under ${among(others.filter(excludesZero))}.`;
  return `The effect holds under ${among(others.filter(({ verdict }) => verdict === "Holds"))}.`;
}

/** A forest plot's rows for each outcome and each arm of the study that was checked. */
export function robustnessOf(study: Study, runs: Finished[], nameOf: ModelNamer) {
  if (study.robustnessOf === undefined) return [];
  const factorsOf = (id: string) => study.arms.find((arm) => arm.id === id)!.factors;
  const isAsDesigned = (arm: string, outcome: string) => {
    const twin = study.arms.find(
      ({ factors }) => factors.check === ORIGINAL && factors.arm === factorsOf(arm).arm,
    );
    const differences = twin ? [...pairedDifferences(runs, arm, twin.id, outcome).values()] : [];
    return differences.length > 0 && differences.every((difference) => difference === 0);
  };
  const rows = effectsOf(study, runs, nameOf).map((effect): Row => {
    const check = String(factorsOf(effect.arm).check);
    const isSame =
      check !== ORIGINAL && [effect.arm, effect.versus].every((arm) => isAsDesigned(arm, effect.outcome));
    return {
      ...effect,
      check,
      isSame,
      title: Object.hasOwn(VARIATIONS, check) ? VARIATIONS[check]!.title : check,
    };
  });
  const originals = study.arms.filter(({ factors }) => factors.check === ORIGINAL);
  const treated = originals.length === 1 ? originals : originals.filter(({ id }) => id !== study.versus);
  const nameIn = (id: string | undefined) =>
    study.arms.find((arm) => arm.id === id)?.title.replace(`${VARIATIONS[ORIGINAL]!.title}: `, "");

  return study.outcomes.flatMap(({ id: outcome }) =>
    treated.map(({ id, factors }) => {
      const own = rows.filter(
        (row) => row.outcome === outcome && (row.check === PLACEBO || factorsOf(row.arm).arm === factors.arm),
      );
      const original = own.find(({ check }) => check === ORIGINAL);
      const judged = own.map((row) => ({ ...row, verdict: verdictOn(row, original) }));
      return {
        outcome,
        arm: String(factors.arm),
        contrast: original ? `“${nameIn(id)}” minus “${nameIn(study.versus)}”` : "Change from the design",
        rows: judged,
        summary: summaryOf(judged, original),
        variance: varianceOver(own, runs, original !== undefined),
      };
    }),
  );
}
