import { codeOf, passes } from "../kernel/audience.ts";
import type { Attribute } from "../kernel/people.ts";
import type { Input } from "./input.ts";
import { raked } from "./people/raking.ts";
import { respondentsOf, type Respondents } from "./people/respondents.ts";
import type { Sampling } from "./people/sampling.ts";
import { marginsOf, SamplingError, type NamedMargin } from "./people/targets.ts";
import type { PopulationDescription } from "./population.ts";

const MOST_REMEMBERED = 32;

/** The respondents who stand for a study's population: those who pass its filter, with their final weights. */
export interface Frame {
  ids: string[];
  /** After raking. All are above 0, and all are 1 where there are no weights. Their mean is 1. */
  weights: Float64Array;
  valuesOf(column: string): Attribute[];
}

export interface SamplingFrame extends Frame {
  /** Where each is among the population's rows. */
  rows: number[];
  isWeighted: boolean;
  beforeRaking: Float64Array;
  margins: NamedMargin[];
  leftOut: { byFilter: number; withoutWeight: number };
}

export function withMeanOne(weights: Float64Array): Float64Array {
  const mean = weights.reduce((sum, weight) => sum + weight, 0) / weights.length;
  return weights.map((weight) => weight / mean);
}

function newFrame(
  respondents: Respondents,
  { columns, weight }: PopulationDescription,
  { filter, targets }: Sampling,
) {
  let passing = Array.from({ length: respondents.size }, (_, row) => row);
  for (const [index, { column, is, value }] of filter.entries()) {
    const [valueOf, wanted] = [
      respondents.reader(column),
      codeOf(
        columns.find(({ id }) => id === column),
        value,
      ),
    ];
    passing = passing.filter((row) => passes(valueOf(row), is, wanted));
    if (passing.length === 0) throw new SamplingError(`filter.${index}.value`, "leaves no respondent");
  }
  const weightOf = weight ? respondents.reader(weight.column) : () => 1;
  const rows = passing.filter((row) => Number(weightOf(row)) > 0);
  if (rows.length === 0) throw new SamplingError("filter", "leaves no respondent who has a weight");

  const valuesOf = (column: string) => rows.map(respondents.reader(column));
  const beforeRaking = withMeanOne(Float64Array.from(rows, (row) => Number(weightOf(row))));
  const margins = marginsOf(targets, columns, valuesOf);
  const weights = margins.length === 0 ? beforeRaking : raked(beforeRaking, margins);
  if (weights === undefined) {
    const titles = margins.map(({ column }) => column.title).join(", ");
    throw new SamplingError(
      "targets",
      `cannot all be met: raking does not converge, since the respondents lack some combinations of ${titles}. Merge or drop some targets`,
    );
  }
  const { ids } = respondents;
  return {
    ids: rows.map((row) => ids[row]!),
    weights,
    valuesOf,
    rows,
    isWeighted: weight !== undefined || margins.length > 0,
    beforeRaking,
    margins,
    leftOut: { byFilter: respondents.size - passing.length, withoutWeight: passing.length - rows.length },
  };
}

/** The form asks for the same few at every keystroke. */
const remembered = new WeakMap<Respondents, Map<string, SamplingFrame>>();

/** Callers share the frame, and must not change it. Settings that cannot be met throw a `SamplingError`. */
export function frameOf(population: Input<PopulationDescription>, settings: Sampling): SamplingFrame {
  const respondents = respondentsOf(population);
  const frames = remembered.get(respondents) ?? new Map<string, SamplingFrame>();
  remembered.set(respondents, frames);
  const key = JSON.stringify([settings.filter, settings.targets]);
  if (!frames.has(key)) frames.set(key, newFrame(respondents, population.description, settings));
  if (frames.size > MOST_REMEMBERED) frames.delete(frames.keys().next().value!);
  return frames.get(key)!;
}
