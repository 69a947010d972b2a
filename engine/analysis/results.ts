import { mean } from "simple-statistics";
import { isDamage, messageOf } from "../errors.ts";
import type { CityDescription } from "../inputs/city/city.ts";
import type { Metric } from "../kernel/metric.ts";
import type { AnswerQuality, Sample } from "../store/history-view.ts";
import { RunFile } from "../store/run-file.ts";
import type { StoredRun, Workspace } from "../store/workspace.ts";
import { resolveArm, rulesCannotTellApart, versusOf } from "../study/design/arms.ts";
import { backingOf } from "../study/run/backing.ts";
import { metricsOf } from "../study/design/declarations.ts";
import { deviationsOf } from "../study/design/freeze.ts";
import { comparedItems } from "../study/design/held-out.ts";
import { measurables } from "../study/design/nameables.ts";
import { sumDecisions } from "../study/queue/status.ts";
import {
  effectsOf,
  intervalMeaningOf,
  mindName,
  outcomeValues,
  untouched,
  type ModelNamer,
} from "./effects.ts";
import { factorEffectsOf } from "./factors.ts";
import { meanInterval, type Interval } from "./intervals.ts";
import { mixtureOf } from "./mixture.ts";
import { robustnessOf } from "./robustness.ts";
import { varianceOf } from "./variance.ts";

/** More than a chart has pixels for. Exports have every point. */
const MOST_POINTS = 400;

type RunMetrics = Map<string, Sample[]>;

interface Reading {
  metrics: RunMetrics;
  city: CityDescription | null;
  modelHash: string | undefined;
}

export interface SeriesPoint extends Interval {
  time: number;
}

/** Each declared metric, and each of its parts that some run has measured. */
function recordedIds(metrics: Metric[], runs: RunMetrics[]): Set<string> {
  return new Set([
    ...metrics.filter(({ by }) => !by).map(({ id }) => id),
    ...runs.flatMap((run) => [...run.keys()]),
  ]);
}

function seriesOf(runs: RunMetrics[], metric: string): SeriesPoint[] {
  const byTime = Map.groupBy(
    runs.flatMap((run) => run.get(metric) ?? []),
    ({ time }) => time,
  );
  const times = [...byTime.keys()].sort((a, b) => a - b);
  const stride = Math.ceil(times.length / MOST_POINTS);
  return times
    .filter((_, index) => index % stride === 0 || index === times.length - 1)
    .map((time) => ({ time, ...meanInterval(byTime.get(time)!.map(({ value }) => value)) }));
}

/** At the moments that both have. */
function minus(samples: Sample[] = [], others: Sample[] = []): Sample[] {
  const byTime = new Map(others.map(({ time, value }) => [time, value]));
  return samples
    .filter(({ time }) => byTime.has(time))
    .map(({ time, value }) => ({ time, value: value - byTime.get(time)! }));
}

function meanQuality(runs: StoredRun[], measure: keyof AnswerQuality): number | null {
  const values = runs.flatMap(({ result }) => result?.[measure] ?? []);
  return values.length === 0 ? null : mean(values);
}

/** Gathers what the dashboard shows. */
export class Results {
  readonly #workspace: Workspace;
  readonly #nameOf: ModelNamer;
  /** The finished runs of the study last looked at, which a live dashboard asks for again and again. */
  #finished = { study: "", readings: new Map<string, Reading>() };

  constructor(workspace: Workspace, nameOf: ModelNamer) {
    this.#workspace = workspace;
    this.#nameOf = nameOf;
  }

  forget(): void {
    this.#finished.readings.clear();
  }

  #read(run: StoredRun): Reading {
    if (this.#finished.study !== run.study) this.#finished = { study: run.study, readings: new Map() };
    const kept = this.#finished.readings.get(run.id);
    if (kept !== undefined) return kept;
    using file = new RunFile(this.#workspace.runPath(run.id), { mustExist: true });
    const header = file.header();
    const reading = {
      metrics: file.view.metrics(),
      city: header?.city ?? null,
      modelHash: header?.model?.sha256,
    };
    if (run.result !== null) this.#finished.readings.set(run.id, reading);
    return reading;
  }

  /** For each metric, each arm minus the comparison arm over time, from the replicates that both have finished. */
  contrasts(studyId: string, metrics: string[], withTouched: boolean) {
    const study = this.#workspace.study(studyId).document;
    const everyRun = this.#workspace.runs(studyId);
    const runs = (withTouched ? everyRun : untouched(everyRun)).filter(({ result }) => result !== null);
    const versus = versusOf(study);
    const baselines = new Map(runs.filter(({ arm }) => arm === versus).map((run) => [run.replicate, run]));
    const differences = (run: StoredRun): RunMetrics => {
      const [own, other] = [run, baselines.get(run.replicate)!].map((side) => this.#read(side).metrics);
      return new Map(metrics.map((metric) => [metric, minus(own!.get(metric), other!.get(metric))]));
    };
    const arms = study.arms
      .filter(
        ({ id }) => id !== versus && !rulesCannotTellApart(resolveArm(study, id), resolveArm(study, versus)),
      )
      .map(({ id }) => {
        const pairs = runs
          .filter(({ arm, replicate }) => arm === id && baselines.has(replicate))
          .map(differences);
        return { id, series: Object.fromEntries(metrics.map((metric) => [metric, seriesOf(pairs, metric)])) };
      });
    return { versus, arms };
  }

  /**
   * What each run that has begun measured last, up to a moment, and when it had measured before that. Given an outcome,
   * it is each finished run's value of that, over the whole run.
   */
  point(
    studyId: string,
    { metric, time = Infinity, outcome }: { metric: string; time?: number; outcome?: string },
  ) {
    const begun = this.#workspace.runs(studyId).filter(({ result, progress }) => result ?? progress);
    return begun.flatMap((run) => {
      const samples = this.#read(run).metrics.get(metric) ?? [];
      const at = samples.findLastIndex((sample) => sample.time <= time);
      const value = outcome === undefined ? samples[at]?.value : run.result?.outcomes[outcome];
      if (at < 0 || typeof value !== "number") return [];
      const { id, arm, replicate } = run;
      const measured = samples[at]!.time;
      const since = outcome === undefined ? (samples[at - 1]?.time ?? -1) : Math.min(0, measured - 1);
      return [{ run: id, arm, replicate, time: measured, value, since }];
    });
  }

  /** `withTouched` also counts the runs in which the user intervened by hand. */
  of(studyId: string, withTouched = false) {
    this.#workspace.examine(studyId);
    const study = this.#workspace.study(studyId).document;
    const everyRun = this.#workspace.runs(studyId);
    const allRuns = withTouched ? everyRun : untouched(everyRun);
    const problems: string[] = [];
    const readable = (run: StoredRun) => {
      try {
        return [this.#read(run)];
      } catch (error) {
        if (isDamage(error)) this.#workspace.damage.examine(run.id, "thorough");
        problems.push(`${messageOf(error)} It is left out of the charts over time.`);
        return [];
      }
    };

    const arms = study.arms.map(({ id, title }) => {
      const resolved = resolveArm(study, id);
      const runs = allRuns.filter((run) => run.arm === id);
      const finished = runs.filter(({ result }) => result !== null);
      // Until an arm has a finished run, its first one is shown as far as it has got.
      const charted =
        finished.length > 0 ? finished : runs.filter(({ progress }) => progress !== null).slice(0, 1);
      const readings = charted.flatMap(readable);
      const metrics = readings.map((reading) => reading.metrics);
      const outcomeOf = (outcome: string) => meanInterval([...outcomeValues(runs, id, outcome).values()]);
      return {
        id,
        title: title || id,
        mind: mindName(resolved, this.#nameOf),
        agents: resolved.population.agents + resolved.population.characters.length,
        systems: resolved.systems,
        city: readings[0]?.city ?? null,
        finishedRuns: finished.length,
        modelHashes: [...new Set(readings.flatMap(({ modelHash }) => modelHash ?? []))],
        decisions: sumDecisions(runs),
        backing: backingOf(runs),
        mixture: mixtureOf(resolved, runs),
        validMass: meanQuality(finished, "validMass"),
        orderGap: meanQuality(finished, "orderGap"),
        series: Object.fromEntries(
          recordedIds(metricsOf(resolved), metrics)
            .values()
            .map((metric) => [metric, seriesOf(metrics, metric)]),
        ),
        outcomes: Object.fromEntries(study.outcomes.map((outcome) => [outcome.id, outcomeOf(outcome.id)])),
      };
    });
    const effects = effectsOf(study, allRuns, this.#nameOf);
    const metrics = new Set(study.arms.flatMap(({ id }) => metricsOf(resolveArm(study, id))));
    const touchedRuns = everyRun.length - untouched(everyRun).length;
    return {
      id: studyId,
      study,
      touchedRuns,
      /** Of the metrics, and of the parts that the study names. */
      titles: Object.fromEntries(
        study.arms.toReversed().flatMap(({ id }) => measurables(resolveArm(study, id))),
      ),
      withTouched,
      backing: backingOf(allRuns),
      metrics: [...metrics],
      arms,
      effects,
      variance: varianceOf(study, allRuns),
      factorEffects: factorEffectsOf(study, allRuns),
      robustness: robustnessOf(study, allRuns),
      deviations: deviationsOf(
        study,
        arms.flatMap(({ modelHashes }) => modelHashes),
      ),
      hasComparisons: study.arms.some(({ id }) => comparedItems(resolveArm(study, id)).length > 0),
      intervalMeaning: intervalMeaningOf(study),
      problems,
    };
  }
}
