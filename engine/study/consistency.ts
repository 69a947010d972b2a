import type { Issue } from "../errors.ts";
import type { Catalogue } from "../inputs/catalogue.ts";
import { hoursToSeconds } from "../kernel/calendar.ts";
import { metricOf } from "../kernel/metric.ts";
import { activeSystems, metricsOf } from "./declarations.ts";
import { inputIssues, inputOddities } from "./input-issues.ts";
import { INTERVENTIONS, type Study } from "./schema.ts";
import { endTimeOf } from "./stage.ts";

const SHORTEST_REPEAT_HOURS = 0.01;

const entriesOf = (study: Study, system: string) =>
  study.timeline.filter(({ action }) => action.startsWith(`${system}.`));

function* timelineIssues(study: Study): Iterable<Issue> {
  for (const entry of study.timeline) {
    const at = (field: string) => `timeline.${entry.id}.${field}`;
    const { system, isForEveryone } = INTERVENTIONS.find(({ action }) => action === entry.action)!;
    if (study.systems[system] === undefined)
      yield { path: at("action"), message: `needs the ${system} system` };
    if (isForEveryone && entry.share < 1)
      yield { path: at("share"), message: "must be 1, since this happens to everyone" };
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
export function* inconsistencies(study: Study, catalogue: Catalogue): Iterable<Issue> {
  if (Object.values(study.systems).every((parameters) => parameters === undefined)) {
    yield { path: "systems", message: "must switch on at least one system" };
  }
  if (study.mind.kind === "model" && study.mind.model === "") {
    yield { path: "mind.model", message: "must name a model, since a language model makes the decisions" };
  }
  yield* inputIssues(study, catalogue);
  yield* repeatedIds(study, "timeline");
  yield* timelineIssues(study);
  for (const { system, parameters } of activeSystems(study)) {
    yield* system.problems?.(parameters, entriesOf(study, system.id)) ?? [];
  }

  const metrics = metricsOf(study);
  for (const [index, { metric }] of study.outcomes.entries()) {
    if (metricOf(metrics, metric)) continue;
    const known = metrics.map(({ id, by }) => (by ? `${id}:PART` : id));
    yield { path: `outcomes.${index}.metric`, message: `must be one of ${known.join(", ")}` };
  }
}

/** What is allowed in one arm's study, but probably not meant. */
export function oddities(study: Study, catalogue: Catalogue): string[] {
  const endTime = endTimeOf(study);
  const late = study.timeline.filter(({ atHour }) => hoursToSeconds(atHour) > endTime);
  const ofSystems = activeSystems(study).flatMap(({ system, parameters }) => {
    const own = entriesOf(study, system.id).filter((entry) => !late.includes(entry));
    return system.warnings?.(parameters, endTime, own) ?? [];
  });
  const never = late.map(
    ({ id, atHour }) => `“${id}” is set for hour ${atHour}, after the run ends, so it never happens.`,
  );
  return [...never, ...ofSystems, ...inputOddities(study, catalogue)];
}
