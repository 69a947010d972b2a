import type { Issue } from "../errors.ts";
import { listPopulations } from "../inputs/population.ts";
import { hoursToSeconds } from "../kernel/calendar.ts";
import { activeSystems, fieldsIn, metricsOf } from "./declarations.ts";
import { valueAt } from "./paths.ts";
import { INTERVENTIONS, type Study } from "./schema.ts";
import { endTimeOf } from "./stage.ts";

const SHORTEST_REPEAT_HOURS = 0.01;

function* populationIssues(study: Study): Iterable<Issue> {
  const populations = listPopulations();
  const population = populations.find(({ id }) => id === study.population.source);
  if (population === undefined) {
    yield {
      path: "population.source",
      message: `must be one of ${populations.map(({ id }) => id).join(", ")}`,
    };
    return;
  }
  const ordered = population.columns.filter((column) => column.middle !== undefined).map(({ id }) => id);
  for (const { path, names } of fieldsIn(study)) {
    if (names === "column" && !ordered.includes(valueAt(study, path) as string)) {
      yield { path, message: `must be an ordered column of the population: ${ordered.join(", ")}` };
    }
  }
}

function* timelineIssues(study: Study): Iterable<Issue> {
  for (const entry of study.timeline) {
    const at = (field: string) => `timeline.${entry.id}.${field}`;
    const { system } = INTERVENTIONS.find(({ action }) => action === entry.action)!;
    if (study.systems[system] === undefined)
      yield { path: at("action"), message: `needs the ${system} system` };
    if (entry.everyHours > 0 && entry.everyHours < SHORTEST_REPEAT_HOURS) {
      yield { path: at("everyHours"), message: `must be 0, or at least ${SHORTEST_REPEAT_HOURS}` };
    }
    if (entry.untilHour > 0 && entry.untilHour < entry.atHour) {
      yield {
        path: at("untilHour"),
        message: `must be 0, or not before the first time (hour ${entry.atHour})`,
      };
    }
  }
}

export function* repeatedIds(study: Study, list: "arms" | "timeline" | "outcomes"): Iterable<Issue> {
  const ids = study[list].map(({ id }) => id);
  for (const [index, id] of ids.entries()) {
    if (ids.indexOf(id) < index) yield { path: `${list}.${index}.id`, message: `repeats the id “${id}”` };
  }
}

/** What the schema cannot see in one arm's study: fields that must agree with each other. */
export function* inconsistencies(study: Study): Iterable<Issue> {
  if (Object.values(study.systems).every((parameters) => parameters === undefined)) {
    yield { path: "systems", message: "must switch on at least one system" };
  }
  if (study.mind.kind === "model" && study.mind.model === "") {
    yield { path: "mind.model", message: "must name a model, since a language model makes the decisions" };
  }
  yield* populationIssues(study);
  yield* repeatedIds(study, "timeline");
  yield* timelineIssues(study);

  const metrics = metricsOf(study).map(({ id }) => id);
  for (const [index, { metric }] of study.outcomes.entries()) {
    if (metrics.includes(metric)) continue;
    yield { path: `outcomes.${index}.metric`, message: `must be one of ${metrics.join(", ")}` };
  }
}

/** What is allowed in one arm's study, but probably not meant. */
export function oddities(study: Study): string[] {
  const endTime = endTimeOf(study);
  const late = study.timeline.filter(({ atHour }) => hoursToSeconds(atHour) > endTime);
  const ofSystems = activeSystems(study).flatMap(({ system, parameters }) => {
    const own = study.timeline.filter(
      (entry) => entry.action.startsWith(`${system.id}.`) && !late.includes(entry),
    );
    return system.warnings?.(parameters, endTime, own) ?? [];
  });
  const never = late.map(
    ({ id, atHour }) => `“${id}” is set for hour ${atHour}, after the run ends, so it never happens.`,
  );
  return [...never, ...ofSystems];
}
