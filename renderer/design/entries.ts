import { withValues, type Field, type Study } from "../../engine/api/shared.ts";
import { unusedId } from "./draft.ts";
import type { Form } from "./form-context.ts";

/** A setting that must name something starts with the first thing that it can name. */
function startingValue({ names: kind, whenEmpty, default: initial }: Field, names: Form["names"]): unknown {
  const options = kind && names && kind in names ? names[kind as "variable"] : undefined;
  if (options === undefined || whenEmpty || options.some(([id]) => id === initial)) return initial;
  return options[0]?.[0] ?? initial;
}

export function defaultsOf(fields: Field[], names: Form["names"]): Record<string, unknown> {
  return withValues(
    {},
    Object.fromEntries(fields.map((field) => [field.path, startingValue(field, names) ?? null])),
  );
}

/** A new entry for a list. A questionnaire comes with its first question. */
export function newEntry(
  { members, noun }: Field,
  others: { id?: string }[],
  names: Form["names"],
): Record<string, unknown> {
  const entry = defaultsOf(members!, names);
  if (members!.some(({ path }) => path === "id"))
    entry.id = unusedId(noun === "question" ? "q" : noun!, others);
  for (const inner of members!.filter((member) => member.noun === "question"))
    entry[inner.path] = [newEntry(inner, [], names)];
  return entry;
}

/** What arms and the smoke test change under one path moves to another, or with `null` goes. */
export function withOverridesMoved(study: Study, from: string, to: string | null): Study {
  const moved = (overrides: Record<string, unknown>) =>
    Object.fromEntries(
      Object.entries(overrides).flatMap(([path, value]) => {
        if (!path.startsWith(`${from}.`)) return [[path, value]];
        return to === null ? [] : [[to + path.slice(from.length), value]];
      }),
    );
  return {
    ...study,
    arms: study.arms.map((arm) => ({ ...arm, overrides: moved(arm.overrides) })),
    smoke: moved(study.smoke),
  };
}
