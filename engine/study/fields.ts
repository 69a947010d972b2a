import type { Field } from "../kernel/parameters.ts";
import type { Study } from "./schema.ts";

interface Forms {
  general: Field[];
  systems: { id: string; fields: Field[] }[];
  interventions: { action: string; fields: Field[] }[];
}

/** Every declared value in a study, by its full path. */
export function declaredFields({ general, systems, interventions }: Forms, study: Study): Field[] {
  const ofSystems = systems
    .filter(({ id }) => study.systems[id] !== undefined)
    .flatMap(({ fields }) => fields);
  const ofTimeline = study.timeline.flatMap((entry) => {
    const { fields } = interventions.find(({ action }) => action === entry.action)!;
    return fields.map((field) => ({ ...field, path: `timeline.${entry.id}.${field.path}` }));
  });
  return [...general, ...ofSystems, ...ofTimeline];
}
