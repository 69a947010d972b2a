import { z } from "zod";
import { isShipped, type Catalogue } from "../../inputs/catalogue.ts";
import type { RunInputs } from "../../inputs/input.ts";
import type { Metric } from "../../kernel/metric.ts";
import { fieldsOf, type Field, type Nameable } from "../../kernel/parameters.ts";
import type { ActiveSystem } from "../../kernel/system.ts";
import { timingSettings } from "../../kernel/timeline.ts";
import { SYSTEMS } from "../../systems/registry.ts";
import { declaredFields } from "./fields.ts";
import { valueAt } from "./paths.ts";
import { INTERVENTIONS, outcomeSettings, studySchema, type Study } from "./schema.ts";

/** Replicates are paired across arms, and all arms share their outcomes, so an arm cannot change these. */
export const SHARED_BY_ARMS = [
  "version",
  "title",
  "description",
  "guide",
  "replicates",
  "seed",
  "pauseAtHour",
  "interview",
  "arms",
  "versus",
  "outcomes",
  "references",
  "smoke",
  "budget",
  "quota",
  "branch",
  "robustnessOf",
  "frozen",
];

/** A compact system has a network and rounds of its own, and its profiles are a plain sample with no homes or jobs. */
const OF_SINGLE_PEOPLE =
  /^(network|schedule|calendar)\.|^population\.(draw|householdSize|studentShare|workerShare|characters)$/;
const COMPACT_SYSTEMS = SYSTEMS.filter(({ compact }) => compact !== undefined).map(({ id }) => id);

/** The forms take longer to derive than a small run takes, and a run's thread needs few of them. */
function onFirstUse<Value>(derive: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= derive());
}

const generalFields = onFirstUse(() =>
  fieldsOf(studySchema.omit({ systems: true, timeline: true })).map((field) =>
    OF_SINGLE_PEOPLE.test(field.path) ? { ...field, ignoredBy: COMPACT_SYSTEMS } : field,
  ),
);

const systemForms = onFirstUse(() =>
  SYSTEMS.filter(({ isAlwaysOn }) => !isAlwaysOn).map(({ id, parameters, metrics, compact }) => ({
    id,
    isCompact: compact !== undefined,
    title: parameters.meta()!.title!,
    description: parameters.meta()!.description!,
    fields: fieldsOf(parameters, "systems", id),
    metrics,
  })),
);

const interventionForms = onFirstUse(() => {
  const timingFields = fieldsOf(z.object(timingSettings));
  return INTERVENTIONS.map(
    ({ action, system, title, description, settings, isForEveryone, isMeasurement = false }) => ({
      action,
      /** The system that must be on, if any. */
      system: systemForms().some(({ id }) => id === system) ? system : null,
      isMeasurement,
      title,
      description,
      fields: [
        ...fieldsOf(settings, "settings"),
        ...timingFields.filter(({ path }) => !(isForEveryone && /^(share|who)\b/.test(path))),
      ],
    }),
  );
});

const forms = () => ({
  general: generalFields(),
  systems: systemForms(),
  interventions: interventionForms(),
});

/** All that the study form is generated from. */
export function declarations() {
  return { ...forms(), outcome: fieldsOf(outcomeSettings), sharedByArms: SHARED_BY_ARMS };
}

export function activeSystems(study: Study): ActiveSystem[] {
  const systems = SYSTEMS.filter(({ id, isAlwaysOn }) => isAlwaysOn || study.systems[id] !== undefined);
  return systems.map((system) => ({ system, parameters: study.systems[system.id] }));
}

export function metricsOf(study: Study): Metric[] {
  return activeSystems(study).flatMap(({ system }) => system.metrics);
}

export function fewestAgents(study: Study): number {
  return Math.max(
    ...activeSystems(study).map(({ system, parameters }) => system.fewestAgents?.(parameters) ?? 0),
  );
}

export function fieldsIn(study: Study): Field[] {
  return declaredFields(forms(), study);
}

function namedBySystem(study: Study, wanted: Nameable): string | undefined {
  const field = systemForms()
    .flatMap(({ fields }) => fields)
    .find(({ names }) => names === wanted);
  return (valueAt(study, field!.path) as string | undefined) || undefined;
}

/** The id of the city in which the study takes place, if it has one. */
export const cityOf = (study: Study) => namedBySystem(study, "city");

/** The id of the imported network on which the study runs, if it has one. */
export const networkOf = ({ network }: Study) => (network.shape === "imported" ? network.source : undefined);

/** The embedding model by which memories are retrieved, if the study names one. */
export const embedderOf = (study: Study) => namedBySystem(study, "embedder");

/** `study` has its arm's overrides applied. */
export function inputsOf(study: Study, catalogue: Catalogue): RunInputs {
  const [city, network] = [cityOf(study), networkOf(study)];
  return {
    population: catalogue.get("population", study.population.source),
    city: city === undefined ? null : catalogue.get("city", city),
    network: network === undefined ? null : catalogue.get("network", network),
    // That a file's ids are also those of the built-in respondents is a coincidence.
    mayMatchIds: study.network.matchIds && !isShipped("population", study.population.source),
  };
}
