import type { Issue } from "../../errors.ts";
import type { Catalogue } from "../../inputs/catalogue.ts";
import { hoursToSeconds } from "../../kernel/calendar.ts";
import { metricOf } from "../../kernel/metric.ts";
import { variablesOf, type Outline } from "../../kernel/system.ts";
import type { TimelineEntry } from "../../kernel/timeline.ts";
import { untranslated } from "../../minds/prompts/untranslated.ts";
import type { Parameters as SurveyParameters } from "../../systems/survey/system.ts";
import { activeSystems, fewestAgents, metricsOf } from "./declarations.ts";
import { inputIssues, inputOddities } from "./input-issues.ts";
import { leaksIn } from "./leaks.ts";
import { namesIn } from "./nameables.ts";
import { promptIssues } from "./prompt-issues.ts";
import { populationOf } from "./prompt-templates.ts";
import { INTERVENTIONS, type Study } from "./schema.ts";
import { ignoredSettings, sizeIssues } from "./size.ts";
import { endTimeOf } from "../run/stage.ts";

const SHORTEST_REPEAT_HOURS = 0.01;

function outlineOf(study: Study, system: string, timeline = study.timeline): Outline {
  const { agents, characters } = study.population;
  return {
    endTime: endTimeOf(study),
    timeline: timeline.filter(({ action }) => action.startsWith(`${system}.`)),
    systems: Object.keys(study.systems),
    isAloneUnderRules:
      study.mind.kind === "rules" &&
      Object.entries(study.systems).every(([id, parameters]) => id === system || parameters === undefined) &&
      timeline.every(({ action, who }) => action.startsWith(`${system}.`) && who.where.length === 0),
    variables: variablesOf(activeSystems(study)).map(({ variable }) => variable),
    persons: agents + characters.filter(({ kind }) => kind !== "organisation").length,
  };
}

function* audienceIssues(
  { population: { agents, characters } }: Study,
  { id, who }: TimelineEntry,
): Iterable<Issue> {
  const last = agents + characters.length - 1;
  const isKnown = (name: string) =>
    /^\d+$/.test(name) ? Number(name) <= last : characters.some((each) => each.id === name);
  const unknown = who.agents.find((name) => !isKnown(name));
  if (unknown === undefined) return;
  yield {
    path: `timeline.${id}.who.agents`,
    message: `has “${unknown}”, which is neither a number from 0 to ${last} nor a character's id`,
  };
}

function* focalIssues({ mind, population: { agents, characters } }: Study): Iterable<Issue> {
  const last = agents + characters.length - 1;
  const unknown = mind.mixture.focal.find((name) => !/^\d+$/.test(name) || Number(name) > last);
  if (mind.kind === "mixture" && unknown !== undefined)
    yield {
      path: "mind.mixture.focal",
      message: `has “${unknown}”, which is not a number from 0 to ${last}`,
    };
}

function* stateIssues(study: Study, { id, settings }: TimelineEntry): Iterable<Issue> {
  const named = variablesOf(activeSystems(study)).find(({ variable }) => variable.id === settings.variable);
  if (named?.variable.isDerived)
    yield {
      path: `timeline.${id}.settings.variable`,
      message: "follows from other things, and cannot be set",
    };
  const [low, high] = named?.variable.range ?? [-Infinity, Infinity];
  if (Number(settings.value) < low || Number(settings.value) > high)
    yield { path: `timeline.${id}.settings.value`, message: `must be from ${low} to ${high}` };
}

function* timelineIssues(study: Study): Iterable<Issue> {
  for (const entry of study.timeline) {
    const at = (field: string) => `timeline.${entry.id}.${field}`;
    const { system, isForEveryone } = INTERVENTIONS.find(({ action }) => action === entry.action)!;
    yield* audienceIssues(study, entry);
    yield* stateIssues(study, entry);
    if (!activeSystems(study).some((active) => active.system.id === system))
      yield { path: at("action"), message: `needs the ${system} system` };
    if (isForEveryone && entry.share < 1)
      yield { path: at("share"), message: "must be 1, since this happens to everyone" };
    if (isForEveryone && entry.who.agents.length + entry.who.where.length > 0)
      yield { path: at("who"), message: "must be empty, since this happens to everyone" };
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
  if (study.mind.kind !== "rules" && study.mind.model === "") {
    yield { path: "mind.model", message: "must name a model, since a language model makes the decisions" };
  }
  yield* focalIssues(study);
  yield* sizeIssues(study);
  yield* inputIssues(study, catalogue);
  yield* promptIssues(study, catalogue);
  yield* repeatedIds(study, "timeline");
  yield* timelineIssues(study);
  for (const { system, parameters } of activeSystems(study)) {
    yield* system.problems?.(parameters, outlineOf(study, system.id)) ?? [];
  }
  if (study.population.agents < fewestAgents(study))
    yield {
      path: "population.agents",
      message: `must be at least ${fewestAgents(study)}, to fill one group`,
    };

  const metrics = metricsOf(study);
  for (const [index, { metric }] of study.outcomes.entries()) {
    if (metricOf(metrics, metric)) continue;
    const known = metrics.map(({ id, by }) => (by ? `${id}:PART` : id));
    yield { path: `outcomes.${index}.metric`, message: `must be one of ${known.join(", ")}` };
  }
}

/** Whether the parts of this metric follow from the study, and not from its map. */
function isDecidedByStudy(study: Study, recordedId: string): boolean {
  const { id } = metricOf(metricsOf(study), recordedId)!;
  return activeSystems(study).some(
    ({ system, parameters }) => system.parts?.(parameters, study.timeline)[id],
  );
}

function unwritten({ mind, systems }: Study): string[] {
  const { questionnaires = [] } = (systems.survey ?? {}) as Partial<SurveyParameters>;
  const hasOpenItems = questionnaires.some(({ items }) => items.some(({ type }) => type === "text"));
  if (!hasOpenItems || mind.kind !== "mixture" || mind.mixture.speech === "everyone") return [];
  return [
    "A surrogate cannot write, so only focal agents will answer open questions. Let the model write for everyone, or put those questions to a sample afterwards, under Surveys.",
  ];
}

/** What is allowed in one arm's study, but probably not meant. */
export function oddities(study: Study, catalogue: Catalogue): string[] {
  const endTime = endTimeOf(study);
  const late = study.timeline.filter(({ atHour }) => hoursToSeconds(atHour) > endTime);
  const inTime = study.timeline.filter((entry) => !late.includes(entry));
  const ofSystems = activeSystems(study).flatMap(({ system, parameters }) => [
    ...(system.warnings?.(parameters, outlineOf(study, system.id, inTime)) ?? []),
  ]);
  const never = late.map(({ id }) => `“${id}” is set for after the run ends, so it never happens.`);
  const measurable = namesIn(study, catalogue).metric.map(([id]) => id);
  const unmeasured = study.outcomes
    .filter(({ metric }) => !measurable.includes(metric) && isDecidedByStudy(study, metric))
    .map(
      ({ id, title, metric }) =>
        `The outcome “${title || id}” will be empty, since nothing in the study measures ${metric}.`,
    );
  return [
    ...leaksIn(study, populationOf(study, catalogue)!),
    ...never,
    ...unwritten(study),
    ...untranslated(activeSystems(study), study.mind),
    ...unmeasured,
    ...ofSystems,
    ...ignoredSettings(study),
    ...inputOddities(study, catalogue),
  ];
}
