import { allowanceOf, type Allowance } from "../../minds/mixture/settings.ts";
import { resolveArm } from "../design/arms.ts";
import { activeSystems, cityOf, fewestAgents, fieldsIn } from "../design/declarations.ts";
import { valueAt, withValues } from "../design/paths.ts";
import type { Study } from "../design/schema.ts";

/** Enough for a question that only half of the people get, once. */
const PEOPLE_PER_LESSON = 2;
const MOST_REHEARSED = 1000;

/** How the surrogate of some arms is taught. */
export interface SurrogatePlan {
  arms: string[];
  /** A small version of the study for each timeline that those arms have. */
  rehearsals: Study[];
  allowance: Allowance;
}

export const allowanceIn = ({ mind, quota }: Study) => allowanceOf(mind.mixture, quota?.share);

/** All that decides how a model is asked, apart from the timeline, whose treatments a surrogate tells apart. */
function promptingOf(study: Study): string {
  const ofRules = fieldsIn(study).filter(
    ({ path, readBy, isMember }) => readBy === "rules" && !isMember && path.startsWith("systems."),
  );
  const read = withValues(study, Object.fromEntries(ofRules.map(({ path }) => [path, null])));
  const systems = activeSystems(read).map(({ system, parameters }) => [
    system.id,
    system.inPrompts?.(parameters) ?? parameters,
  ]);
  const { mind, population, calendar, durationDays } = study;
  const mixture = { ...allowanceIn(study), audits: 0, spare: 0, tolerance: mind.mixture.tolerance };
  return JSON.stringify([
    { ...mind, mixture },
    { ...population, agents: 0 },
    calendar,
    durationDays,
    systems,
    cityOf(study),
  ]);
}

/** It has the same people and luck whatever the study's seed and size, so that these can change at no cost. */
export function rehearsalFor(study: Study, { training }: Allowance): Study {
  const wanted = Math.min(MOST_REHEARSED, PEOPLE_PER_LESSON * training);
  const [all, few] = [study.population.agents, Math.max(wanted, fewestAgents(study))];
  // An audience that is named by number keeps its place among the people, and characters come after them.
  const renumbered = (name: string) =>
    /^\d+$/.test(name)
      ? String(Number(name) < all ? Math.floor((Number(name) * few) / all) : Number(name) - all + few)
      : name;
  const timeline = study.timeline.map((entry) => ({
    ...entry,
    who: { ...entry.who, agents: [...new Set(entry.who.agents.map(renumbered))] },
  }));
  const { branch: _, ...unbranched } = study;
  return withValues({ ...unbranched, timeline }, { "population.agents": few, seed: 0, salt: 0 });
}

/** Arms that put their questions in the same way share a surrogate, so that they stay paired until a treatment parts them. */
export function surrogatePlans(study: Study): SurrogatePlan[] {
  const mixed = study.arms
    .map(({ id }) => ({ id, resolved: resolveArm(study, id) }))
    .filter(({ resolved }) => resolved.mind.kind === "mixture");
  return Array.from(Map.groupBy(mixed, ({ resolved }) => promptingOf(resolved)).values(), (arms) => ({
    arms: arms.map(({ id }) => id),
    rehearsals: Array.from(
      Map.groupBy(arms, ({ resolved }) => JSON.stringify(resolved.timeline)).values(),
      ([first]) => rehearsalFor(first!.resolved, allowanceIn(first!.resolved)),
    ),
    allowance: allowanceIn(arms[0]!.resolved),
  }));
}

/** The study's own texts that a model may read. */
export function textsOf(study: Study): string[] {
  const worded = fieldsIn(study).filter(
    ({ path, readBy, options, type }) =>
      readBy === "model" && !options && /string|lines/.test(type) && !path.startsWith("mind."),
  );
  return [...new Set(worded.flatMap(({ path }) => valueAt(study, path) as string | string[]))].filter(
    Boolean,
  );
}
