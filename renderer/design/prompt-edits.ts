import { valueAt, withValue, type Study } from "../../engine/api/shared.ts";
import { unusedId } from "./draft.ts";

/** One editable text: `instructions`, `persona` or a kind of question, for one arm or with `null` for all. */
export interface Target {
  part: string;
  arm: string | null;
}

export const isSetting = (part: string) => part === "instructions" || part === "persona";

/** A question has no path until the study lists a prompt for it. */
function pathOf({ mind }: Study, part: string): string | undefined {
  if (isSetting(part)) return `mind.${part}`;
  const entry = mind.prompts.find(({ question }) => question === part);
  return entry && `mind.prompts.${entry.id}.text`;
}

/** Empty for the built-in text. Nothing, where an arm has no text of its own. */
export function editOf(study: Study, { part, arm }: Target): string | undefined {
  const path = pathOf(study, part);
  if (arm === null) return path === undefined ? "" : (valueAt(study, path) as string);
  return study.arms.find(({ id }) => id === arm)!.overrides[path ?? ""] as string | undefined;
}

function withEntryFor(study: Study, question: string): Study {
  if (pathOf(study, question) !== undefined) return study;
  const { prompts } = study.mind;
  const entry = { id: unusedId(question.replace(".", "-"), prompts), question, text: "" };
  return withValue(study, "mind.prompts", [...prompts, entry]);
}

function withoutIdleEntry(study: Study, question: string): Study {
  const isChanged = (id: string) =>
    study.arms.some(({ overrides }) => Object.keys(overrides).some((path) => path.startsWith(id)));
  const kept = study.mind.prompts.filter(
    (entry) => entry.question !== question || entry.text !== "" || isChanged(`mind.prompts.${entry.id}.`),
  );
  return withValue(study, "mind.prompts", kept);
}

/** With `null`, all arms go back to the built-in text, or one arm to that of all. */
export function withEdit(study: Study, { part, arm }: Target, text: string | null): Study {
  const listed = withEntryFor(study, part);
  const path = pathOf(listed, part)!;
  if (arm === null) return withoutIdleEntry(withValue(listed, path, text ?? ""), part);
  const index = listed.arms.findIndex(({ id }) => id === arm);
  const { [path]: _replaced, ...others } = listed.arms[index]!.overrides;
  const overrides = text === null ? others : { ...others, [path]: text };
  return withoutIdleEntry(withValue(listed, `arms.${index}.overrides`, overrides), part);
}
