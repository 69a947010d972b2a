import { createFilterOptions } from "@mui/material";
import { declaredFields, type Field } from "../../engine/api/shared.ts";
import type { Form } from "./form-context.ts";

/** A whole system or timeline entry, which an arm switches off with `null`. */
export const isSwitch = ({ path }: Field) => /^(systems|timeline)\.[^.]+$/.test(path);

export function groupOf({ path, group }: Field): string {
  const [section, entry] = path.split(".");
  return section === "timeline" ? `Timeline: ${entry}` : (group?.title ?? "Study");
}

export const BY_GROUP_OR_TITLE = createFilterOptions<Field>({
  stringify: (field) => `${groupOf(field)} ${field.title}`,
});

/** Every setting in which arms can differ, with those of a group together. */
export function variableFields({ declared, study }: Form): Field[] {
  const toggle = (path: string, title: string, group: string): Field => ({
    path,
    title,
    description: "",
    type: "boolean",
    default: true,
    group: { title: group, description: "" },
  });
  const switches = [
    ...declared.systems
      .filter(({ id }) => id in study.systems)
      .map(({ id, title }) => toggle(`systems.${id}`, `${title} is on`, title)),
    ...study.timeline.map(({ id }) => toggle(`timeline.${id}`, `${id} happens`, id)),
  ];
  const settings = declaredFields(declared, study).filter(
    (field) =>
      !declared.sharedByArms.includes(field.path.split(".")[0]!) &&
      !field.members &&
      !field.path.endsWith(".id"),
  );
  const groups = Map.groupBy([...settings, ...switches], groupOf);
  return [...groups.values()].flatMap((fields) =>
    fields.sort((a, b) => Number(isSwitch(b)) - Number(isSwitch(a))),
  );
}

/** What is switched off goes last, so that the arm's other changes still find what they name. */
export function inWorkingOrder(overrides: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(overrides).sort(([, a], [, b]) => Number(a === null) - Number(b === null)),
  );
}
