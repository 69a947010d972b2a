import type { Field } from "../kernel/parameters.ts";
import { fieldsIn } from "../study/design/declarations.ts";
import { isUsed } from "../study/design/fields.ts";
import { valueAt } from "../study/design/paths.ts";
import type { Study } from "../study/design/schema.ts";
import { table, type Block } from "./blocks.ts";
import { plural } from "./numbers.ts";

/** A declared value as the form shows it, with its unit. Numbers keep every digit. */
export function valueInWords(
  { options, unit, whenEmpty, noun, draws, path, type }: Field,
  study: Study,
): string {
  const value = valueAt(study, path);
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number") return [String(value).replace("-", "−"), unit].filter(Boolean).join(" ");
  if (typeof value === "string") return options?.[value] ?? (value || (whenEmpty ?? "None"));
  if (!Array.isArray(value)) return value === undefined ? "None" : JSON.stringify(value);
  if (value.length === 0) return "None";
  if (draws !== undefined) return `${plural(value.length, "shape")} on the map`;
  if (noun !== undefined) return plural(value.length, noun);
  return value
    .map((item) => (typeof item === "object" ? JSON.stringify(item) : String(item)))
    .join(type === "lines" ? "\n" : ", ");
}

/** The settings under these paths that have a meaning in the study. */
export function settingsUnder(study: Study, ...paths: string[]): Field[] {
  return fieldsIn(study).filter(
    (field) =>
      paths.some((path) => `${field.path}.`.startsWith(`${path}.`)) &&
      isUsed(field, study) &&
      !(field.isMember && field.path.endsWith(".id")),
  );
}

/** As in “Feed: Newest first; Length: 10 posts”. */
export function settingsInWords(fields: Field[], study: Study): string {
  return fields.map((field) => `${field.title}: ${valueInWords(field, study)}`).join("; ");
}

export function settingsTable(caption: string, fields: Field[], study: Study): Block[] {
  const outermost = fields[0]?.group?.title;
  const rows = fields.map((field) => [
    field.group === null || field.group.title === outermost
      ? field.title
      : `${field.group.title} › ${field.title}`,
    valueInWords(field, study),
    field.isMember ? "" : field.description,
  ]);
  return table(caption, [["Parameter"], ["Value"], ["Meaning"]], rows);
}

/** How an arm's study differs from another's, a line for each setting. */
export function differences(study: Study, from: Study): string[] {
  const told = (own: Study) =>
    new Map(
      fieldsIn(own).map((field) => [field.path, { field, raw: JSON.stringify(valueAt(own, field.path)) }]),
    );
  const [mine, theirs] = [told(study), told(from)];
  const parts = (own: Study) =>
    new Set([
      ...Object.keys(own.systems)
        .filter((id) => own.systems[id] !== undefined)
        .map((id) => `the system “${id}”`),
      ...own.timeline.map(({ id, action }) => `“${id}” (${action}) on the timeline`),
    ]);
  const changed = [...mine.values()].filter(({ field, raw }) => {
    const other = theirs.get(field.path)?.raw ?? JSON.stringify(field.default);
    // The entries of a list speak for themselves, unless some were added or removed.
    const isSameLength =
      field.members !== undefined && valueInWords(field, study) === valueInWords(field, from);
    return raw !== other && !isSameLength && isUsed(field, study);
  });
  const placeOf = ({ path, group }: Field) =>
    path.startsWith("timeline.") ? path.split(".")[1] : group?.title;
  return [
    ...Array.from(parts(study).difference(parts(from)), (part) => `With ${part}`),
    ...Array.from(parts(from).difference(parts(study)), (part) => `Without ${part}`),
    ...changed.map(({ field }) =>
      [placeOf(field), settingsInWords([field], study)].filter(Boolean).join(" › "),
    ),
  ];
}
