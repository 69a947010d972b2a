import { createContext, use } from "react";
import {
  declaredFields,
  partId,
  valueAt,
  withValue,
  type DrawnArea,
  type Issue,
  type Output,
  type Study,
} from "../../engine/api/shared.ts";
import { changeDraft } from "./draft.ts";

interface Form {
  study: Study;
  declared: Output<"declarations">;
  inputs: Output<"inputs">;
  issues: Issue[];
  models: [reference: string, name: string][];
}

export const FormContext = createContext<Form | null>(null);

const set = (path: string, value: unknown) => changeDraft((study) => withValue(study, path, value));

export function zoneNames({ study, declared }: Pick<Form, "study" | "declared">): string[] {
  const fields = declaredFields(declared, study).filter(({ draws }) => draws === "areas");
  return fields.flatMap(({ path }) => (valueAt(study, path) ?? []) as DrawnArea[]).map(({ name }) => name);
}

/** What an outcome can measure: each metric, or each of its parts where they are known beforehand. */
export function measurables({
  study,
  declared,
}: Pick<Form, "study" | "declared">): [id: string, title: string][] {
  const metrics = declared.systems
    .filter(({ id }) => id in study.systems)
    .flatMap((system) => system.metrics);
  return metrics.flatMap(({ id, title, by }): [string, string][] => {
    if (by === undefined) return [[id, title]];
    const parts = by.parts ?? (by.names === "area" ? zoneNames({ study, declared }) : []);
    return parts.map((part) => [partId(id, part), `${title}: ${part}`]);
  });
}

export function useForm() {
  const form = use(FormContext)!;
  const errorAt = (path: string) => {
    const message = form.issues.find((issue) => issue.path === path)?.message;
    return message && `${message[0]!.toUpperCase()}${message.slice(1)}.`;
  };
  return { ...form, set, errorAt };
}
