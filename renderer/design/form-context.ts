import { createContext, use } from "react";
import { withValue, type Issue, type Output, type Study } from "../../engine/api/shared.ts";
import { changeDraft } from "./draft.ts";

interface Form {
  study: Study;
  declared: Output<"declarations">;
  issues: Issue[];
  models: [reference: string, name: string][];
}

export const FormContext = createContext<Form | null>(null);

const set = (path: string, value: unknown) => changeDraft((study) => withValue(study, path, value));

export function useForm() {
  const form = use(FormContext)!;
  const errorAt = (path: string) => {
    const message = form.issues.find((issue) => issue.path === path)?.message;
    return message && `${message[0]!.toUpperCase()}${message.slice(1)}.`;
  };
  return { ...form, set, errorAt };
}
