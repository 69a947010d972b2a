import { mean, sum } from "simple-statistics";
import { ORIGINAL, PLACEBO, variationIn, VARIATIONS } from "../study/variants/robustness.ts";
import type { Arm, Study } from "../study/design/schema.ts";
import { effectsOf, pairedDifferences, replicatesInAll, WORDING_ONLY, type Finished } from "./effects.ts";
import { termsOf } from "./factors.ts";
import { excludesZero, FEWEST_REPLICATES, meanInterval, type Interval } from "./intervals.ts";

/** One contrast under one variation. */
interface Row extends Interval {
  check: string;
  title: string;
  byReplicate: Map<number, number>;
  /** Its arms differ only in wording, under rules. */
  isBlind: boolean;
  /** Each of its runs has the outcome that it has as designed. */
  isSame: boolean;
}

/** By the intervals alone. `original` is missing in a study of one arm, whose rows are changes in its outcome. */
function verdictOn(row: Row, original: Row | undefined): string {
  if (row.isBlind) return "Rules cannot read this";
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

function varianceOver(rows: Row[], hasOriginal: boolean) {
  const measured = rows.filter(({ check, replicates }) => check !== PLACEBO && replicates > 0);
  const paired = measured.map(({ byReplicate }) => byReplicate);
  const complete = replicatesInAll(paired);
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
  const rows = all.filter((row) => !row.isBlind);
  if (original && original.isBlind) return WORDING_ONLY;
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

function plotOf(outcome: string, contrast: string, rows: Row[]) {
  const original = rows.find(({ check }) => check === ORIGINAL);
  const judged = rows.map((row) => ({ ...row, verdict: verdictOn(row, original) }));
  return {
    outcome,
    contrast,
    rows: judged.map(({ check, title, estimate, low, high, replicates, verdict }) => ({
      check,
      title,
      estimate,
      low,
      high,
      replicates,
      verdict,
    })),
    summary: summaryOf(judged, original),
    variance: varianceOver(rows, original !== undefined),
  };
}

/** A forest plot for each outcome, and each factor, interaction and arm of the study that was checked. */
export function robustnessOf(study: Study, runs: Finished[]) {
  if (study.robustnessOf === undefined) return [];
  const factorsOf = (id: string) => study.arms.find((arm) => arm.id === id)!.factors;
  const originals = study.arms.filter(({ factors }) => factors.check === ORIGINAL);
  const treated = originals.length === 1 ? originals : originals.filter(({ id }) => id !== study.versus);
  const nameIn = (id: string | undefined) =>
    study.arms.find((arm) => arm.id === id)?.title.replace(`${VARIATIONS[ORIGINAL]!.title}: `, "");
  const effects = effectsOf(study, runs, String);
  const checks = [...new Set(study.arms.map(({ factors }) => String(factors.check)))];
  const terms = checks.flatMap((check) => {
    const variation = variationIn(study, check);
    return termsOf(variation).map((term) => ({ ...term, check, arms: variation.arms.map(({ id }) => id) }));
  });

  return study.outcomes.flatMap(({ id: outcome }) => {
    const isAsDesigned = (arm: string) => {
      const twin = originals.find(({ factors }) => factors.arm === factorsOf(arm).arm);
      const differences = twin ? [...pairedDifferences(runs, arm, twin.id, outcome).values()] : [];
      return differences.length > 0 && differences.every((difference) => difference === 0);
    };
    const rowOf = (check: string, arms: string[], byReplicate: Row["byReplicate"], isBlind = false): Row => ({
      ...meanInterval(isBlind ? [] : [...byReplicate.values()]),
      check,
      title: Object.hasOwn(VARIATIONS, check) ? VARIATIONS[check]!.title : check,
      byReplicate,
      isBlind,
      isSame: check !== ORIGINAL && arms.every(isAsDesigned),
    });
    const rowsWhere = (isWanted: (factors: Arm["factors"]) => boolean) =>
      effects
        .filter((effect) => effect.outcome === outcome && isWanted(factorsOf(effect.arm)))
        .map(({ arm, versus, note }) =>
          rowOf(
            String(factorsOf(arm).check),
            [arm, versus],
            pairedDifferences(runs, arm, versus, outcome),
            note === WORDING_ONLY,
          ),
        );
    const placebo = rowsWhere(({ check }) => check === PLACEBO);
    const ofTerms = Array.from(
      Map.groupBy(terms, ({ term }) => term),
      ([term, all]) =>
        plotOf(outcome, term, [
          ...all.map(({ check, arms, byReplicate }) => rowOf(check, arms, byReplicate(runs, outcome))),
          ...placebo,
        ]),
    );
    const ofArms = treated.map(({ id, factors }) =>
      plotOf(
        outcome,
        originals.length > 1 ? `“${nameIn(id)}” minus “${nameIn(study.versus)}”` : "Change from the design",
        [...rowsWhere(({ check, arm }) => check !== PLACEBO && arm === factors.arm), ...placebo],
      ),
    );
    return [...ofTerms, ...ofArms];
  });
}
