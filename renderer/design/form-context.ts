import { createContext, use, useState } from "react";
import { declaredFields, renamed, withValue, type Output, type Study } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { capitalized } from "../app/format.ts";
import { useSettled } from "../app/use-settled.ts";

type Checked = Output<"checkStudy">;

export interface Form {
  study: Study;
  change: (edit: (study: Study) => Study) => void;
  declared: Output<"declarations">;
  inputs: Output<"inputs">;
  /** The engine's verdict, a moment behind the typing. */
  checked: Checked | undefined;
  /** What settings can name, as of the last time that the study fitted the schema. */
  names: Checked["names"];
}

export const FormContext = createContext<Form | null>(null);

/** All that the fields of a study need, for `FormContext`. There is no form until the declarations have arrived. */
export function useStudyForm(study: Study, change: Form["change"]) {
  const declarations = useEngine("declarations", {}, { isLasting: true });
  const inputs = useEngine("inputs", {});
  const checked = useEngine("checkStudy", { document: useSettled(study) }).data;
  const [names, setNames] = useState<Form["names"]>(null);
  if (checked?.names && checked.names !== names) setNames(checked.names);
  const form: Form | undefined = declarations.data &&
    inputs.data && { study, change, declared: declarations.data, inputs: inputs.data, checked, names };
  return { form, error: declarations.error ?? inputs.error };
}

/** An error in one value of a list belongs to the list's field. */
const ofList = (path: string) => path.replace(/\.\d+$/, "");

export function useForm() {
  const form = use(FormContext)!;
  const issues = form.checked?.issues ?? [];
  const indexed = (path: string) => renamed(form.study, path, "index");
  const errorAt = (path: string) => {
    const message = issues.find((issue) =>
      [issue.path, ofList(issue.path)].map(indexed).includes(indexed(path)),
    )?.message;
    return message && `${capitalized(message)}.`;
  };
  const hasErrorIn = (path: string) =>
    issues.some((issue) => `${indexed(issue.path)}.`.startsWith(`${indexed(path)}.`));
  const set = (path: string, value: unknown) => form.change((study) => withValue(study, path, value));
  return { ...form, issues, set, errorAt, hasErrorIn };
}

const SECTION_NAMES: Record<string, string> = {
  systems: "You",
  branch: "The branch",
  frozen: "The frozen design",
};

/** What the form calls the setting at a path. */
export function titleAt({ declared, study }: Form, path: string): string | undefined {
  const field = declaredFields(declared, study).find((each) => each.path === ofList(path));
  return field?.isMember ? `${field.group!.title}: ${field.title}` : (field?.title ?? SECTION_NAMES[path]);
}

export function firstProblem(form: Form | undefined): string | undefined {
  const issue = form?.checked?.issues[0];
  return issue && `${titleAt(form!, issue.path) ?? issue.path} ${issue.message}.`;
}
