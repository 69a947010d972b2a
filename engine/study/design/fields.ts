import type { Field } from "../../kernel/parameters.ts";
import { valueAt } from "./paths.ts";
import type { Study } from "./schema.ts";

interface Forms {
  general: Field[];
  systems: { id: string; fields: Field[] }[];
  interventions: { action: string; fields: Field[] }[];
}

/** The fields of one entry of a list. `name` is the entry's id or index. */
export function membersOf(list: Field, name: string | number): Field[] {
  const noun = list.noun![0]!.toUpperCase() + list.noun!.slice(1);
  const group = { title: `${noun} ${typeof name === "number" ? name + 1 : name}`, description: "" };
  return list.members!.map((member) => ({
    ...member,
    group,
    isMember: true,
    path: `${list.path}.${name}.${member.path}`,
  }));
}

export const siblingPath = (path: string, name: string) => path.replace(/[^.]+$/, name);

export const isIgnored = ({ ignoredBy = [] }: Field, { systems }: Study) =>
  ignoredBy.some((id) => systems[id] !== undefined);

/** False where a system or a neighbouring setting makes the field meaningless. */
export function isUsed(field: Field, study: Study, overrides: Record<string, unknown> = {}): boolean {
  const { path, onlyWhen } = field;
  if (isIgnored(field, study)) return false;
  if (onlyWhen === undefined) return true;
  const [setting, ...values] = onlyWhen;
  const deciding = siblingPath(path, setting);
  return values.includes((overrides[deciding] ?? valueAt(study, deciding)) as string);
}

function withMembers(field: Field, study: Study): Field[] {
  if (field.members === undefined) return [field];
  const entries = (valueAt(study, field.path) ?? []) as { id?: string }[];
  return [
    field,
    ...entries.flatMap(({ id }, index) =>
      membersOf(field, id || index).flatMap((member) => withMembers(member, study)),
    ),
  ];
}

/** Every declared value in a study, by its full path. A list is followed by the fields of its entries. */
export function declaredFields({ general, systems, interventions }: Forms, study: Study): Field[] {
  const ofSystems = systems
    .filter(({ id }) => study.systems[id] !== undefined)
    .flatMap(({ fields }) => fields);
  const ofTimeline = study.timeline.flatMap((entry) => {
    const { fields } = interventions.find(({ action }) => action === entry.action)!;
    return fields.map((field) => ({ ...field, path: `timeline.${entry.id}.${field.path}` }));
  });
  return [...general, ...ofSystems, ...ofTimeline].flatMap((field) => withMembers(field, study));
}
