import type { Catalogue } from "../../inputs/catalogue.ts";
import { effectiveSize } from "../../inputs/people/raking.ts";
import { respondentsOf } from "../../inputs/people/respondents.ts";
import type { NamedMargin } from "../../inputs/people/targets.ts";
import { drawSample, MOST_PEOPLE } from "../../inputs/population.ts";
import { labelOf, type Attribute, type Column } from "../../kernel/people.ts";
import { replicateSeed } from "./arms.ts";
import { nodesIn, populationSeed } from "../run/cast.ts";
import { inputsOf } from "./declarations.ts";
import type { Study } from "./schema.ts";
import { castSettings, isCompact } from "./size.ts";

const MOST_ANSWERS = 12;

/** Each answer of a column, or the two sides of its middle where it has many. */
function groupsOf(column: Column, values: Attribute[]): Pick<NamedMargin, "labels" | "groups"> | undefined {
  const answers = [...new Set(values)].filter((value) => value !== null);
  if (answers.length <= MOST_ANSWERS) {
    answers.sort((a, b) => Number(a) - Number(b) || String(a).localeCompare(String(b), "en"));
    const groups = Int32Array.from(values, (value) => answers.indexOf(value!));
    return { labels: answers.map((value) => labelOf(column, value)!), groups };
  }
  const { middle } = column;
  if (middle === undefined) return undefined;
  const top = labelOf(column, column.labels ? Math.floor(middle) : middle);
  const groups = Int32Array.from(values, (value) => (value === null ? -1 : Number(Number(value) > middle)));
  return { labels: [`Up to ${top}`, `Over ${top}`], groups };
}

/** Of those with an answer. */
function sharesOf(size: number, groups: ArrayLike<number>, weights?: ArrayLike<number>): number[] {
  const totals = Array.from({ length: size }, () => 0);
  for (let row = 0; row < groups.length; row++)
    if (groups[row]! >= 0) totals[groups[row]!]! += weights?.[row] ?? 1;
  const whole = totals.reduce((sum, total) => sum + total, 0);
  return totals.map((total) => total / (whole || 1));
}

/** The first replicate's agents beside what they stand for, on the columns with targets and on one more. */
export function sampleSummary(study: Study, catalogue: Catalogue, shown = "") {
  const population = catalogue.get("population", study.population.source);
  const { columns, weight } = population.description;
  const seed = populationSeed(study, { arm: study.arms[0]!.id, replicate: 0, seed: replicateSeed(study, 0) });
  const { isNode } = study.network.shape === "imported" ? nodesIn(inputsOf(study, catalogue)) : {};
  const { frame, drawn, weights } = drawSample(population, castSettings(study), seed, isNode);

  const other = columns.find(
    ({ id }) => id === shown && !frame.margins.some(({ column }) => column.id === id),
  );
  const ofOther = other && groupsOf(other, frame.valuesOf(other.id));
  const tables = [...frame.margins, ...(ofOther ? [{ ...ofOther, column: other }] : [])];
  const comparisons = tables.map(({ column, labels, groups }) => {
    const [respondents, weighted, target] = [undefined, frame.beforeRaking, frame.weights].map((each) =>
      sharesOf(labels.length, groups, each),
    );
    const agents = sharesOf(
      labels.length,
      drawn.map(({ place }) => groups[place]!),
      weights,
    );
    const rows = labels.map((label, group) => ({
      label,
      respondents: respondents![group]!,
      weighted: weighted![group]!,
      target: target![group]!,
      agents: agents[group]!,
    }));
    return { column: column.id, title: column.title, rows };
  });

  const byRespondent = new Map<number, number>();
  for (const [agent, { place }] of drawn.entries())
    byRespondent.set(place, (byRespondent.get(place) ?? 0) + (weights?.[agent] ?? 1));
  return {
    rows: respondentsOf(population).size,
    leftOut: frame.leftOut,
    respondents: frame.ids.length,
    /** The number of agents that gives each respondent one, or comes nearest to it. */
    agentsForAll: Math.min(MOST_PEOPLE, frame.ids.length),
    weight: weight?.title ?? null,
    isRaked: frame.margins.length > 0,
    effectiveRespondents: effectiveSize(frame.weights),
    largestWeight: frame.weights.reduce((most, each) => Math.max(most, each)),
    agents: drawn.length,
    areProfiles: isCompact(study),
    agentsCarryWeights: weights !== undefined,
    distinctAgents: byRespondent.size,
    effectiveAgents: effectiveSize([...byRespondent.values()]),
    comparisons,
  };
}
