import type { PopulationDescription } from "../../inputs/population.ts";
import type { Field } from "../../kernel/parameters.ts";
import { variablesIn } from "../../minds/prompts/templates.ts";
import { fieldsIn } from "./declarations.ts";
import { isUsed } from "./fields.ts";
import { heldOutIn } from "./held-out.ts";
import { valueAt } from "./paths.ts";
import { promptTemplatesOf } from "./prompt-templates.ts";
import { INTERVENTIONS, type Study } from "./schema.ts";

/** The id of what is named, and how a model comes to read it. */
type Route = [named: string, how: string];

function routesByTemplates(templates: ReturnType<typeof promptTemplatesOf>): Route[] {
  const { persona, questions } = templates;
  return [persona, ...questions]
    .filter(({ isEdited }) => isEdited)
    .flatMap((template) => {
      const isPersona = template === persona;
      const how = isPersona ? "the persona names it" : `the prompt of “${template.title}” names it`;
      return variablesIn(template.text)
        .filter((name) => isPersona || !template.variables.includes(name))
        .map((name): Route => [name, how]);
    });
}

/** Nothing for a setting that only measures: a survey's own column is what its answers are compared with. */
function routeOf({ path, names, title, group }: Field, study: Study): string | undefined {
  const [section, id] = path.split(".");
  if (section === "systems")
    return id === "survey" ? undefined : `“${title}”, under ${group!.title}, shapes what agents are told`;
  if (section !== "timeline") return undefined;
  const entry = study.timeline.find((each) => each.id === id)!;
  if (INTERVENTIONS.find(({ action }) => action === entry.action)!.isMeasurement) return undefined;
  return `“${id}”, on the timeline, ${names === "subject" ? "is aimed by it" : "changes it"}`;
}

function routesBySettings(study: Study): Route[] {
  return fieldsIn(study).flatMap((field): Route[] => {
    const namesAColumn = field.names === "column" || field.names === "trait" || field.names === "subject";
    const how = namesAColumn && isUsed(field, study) ? routeOf(field, study) : undefined;
    return how === undefined ? [] : [[valueAt(study, field.path) as string, how]];
  });
}

/** A warning for each way in which a held-out column reaches the prompts of one arm's study. */
export function leaksIn(study: Study, population: PopulationDescription): string[] {
  const heldOut = heldOutIn(study, population.columns);
  if (heldOut.size === 0) return [];
  const { nameColumn, femaleColumn, genders } = population;
  const gender = nameColumn === undefined ? (femaleColumn ?? genders?.column) : undefined;
  const routes: Route[] = [
    ...routesByTemplates(promptTemplatesOf({ study, population })),
    ...routesBySettings(study),
    [gender ?? "", "agents' names follow from it"],
  ];
  return population.columns
    .filter(({ id }) => heldOut.has(id))
    .flatMap(({ id, title }) =>
      routes
        .filter(([named]) => named === id || named === `is.${id}`)
        .map(([, how]) => `The held-out column “${title}” leaks into prompts: ${how}.`),
    );
}
