import {
  declaredFields,
  renamed,
  valueAt,
  withValues,
  type Field,
  type Study,
} from "../../engine/api/shared.ts";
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
    entry.id = unusedId(noun === "question" ? "q" : noun!.replace(" ", "-"), others);
  for (const inner of members!.filter((member) => member.noun === "question"))
    entry[inner.path] = [newEntry(inner, [], names)];
  return entry;
}

/** What arms and the smoke test change under one path moves to another, or with `null` goes. */
export function withOverridesMoved(study: Study, from: string, to: string | null): Study {
  const moved = (overrides: Record<string, unknown>) =>
    Object.fromEntries(
      Object.entries(overrides).flatMap(([path, value]) => {
        if (!`${path}.`.startsWith(`${from}.`)) return [[path, value]];
        return to === null ? [] : [[to + path.slice(from.length), value]];
      }),
    );
  return {
    ...study,
    arms: study.arms.map((arm) => ({ ...arm, overrides: moved(arm.overrides) })),
    smoke: moved(study.smoke),
  };
}

/** Gives an entry another id. Overrides, outcomes and the settings that name it follow. While the id is empty or taken, nothing changes. */
export function withId(study: Study, declared: Form["declared"], path: string, id: string): Study {
  const entry = path.slice(0, -".id".length);
  const listPath = entry.slice(0, entry.lastIndexOf("."));
  const old = valueAt(study, path) as string;
  if (id === "" || (valueAt(study, listPath) as { id: string }[]).some((other) => other.id === id))
    return study;

  const fields = declaredFields(declared, study);
  const { noun } = fields.find((field) => field.path === renamed(study, listPath, "id"))!;
  const naming = fields.filter((field) => field.names === noun && valueAt(study, field.path) === old);
  const changed = withValues(study, {
    ...Object.fromEntries(naming.map((field) => [field.path, id])),
    [path]: id,
  });
  const follow = (name: string) => (name === old ? id : name);
  const inMetric = (metric: string) =>
    noun === "topic"
      ? metric.replace(/(?<=attitude:).+/, follow)
      : noun === "question"
        ? metric.replace(/(?<=^survey[^/]+\/)[^/.]+/, follow)
        : metric;
  return {
    ...withOverridesMoved(changed, renamed(study, entry, "id"), renamed(changed, entry, "id")),
    outcomes: changed.outcomes.map((outcome) => ({ ...outcome, metric: inMetric(outcome.metric) })),
    timeline: changed.timeline.map((each) =>
      noun === "character" ? { ...each, who: { ...each.who, agents: each.who.agents.map(follow) } } : each,
    ),
  };
}
