import { audienceSettings, membersOf, type Audience } from "./audience.ts";
import { hoursToSeconds, LAST_HOUR } from "./calendar.ts";
import { quantity } from "./parameters.ts";
import type { World } from "./world.ts";

/** When an intervention happens, and to whom. */
export const timingSettings = {
  atHour: quantity({
    title: "First at",
    description: "After the start of the run.",
    unit: "hours",
    min: 0,
    max: LAST_HOUR,
    default: 0,
  }),
  everyHours: quantity({
    title: "Repeat every",
    description: "0 means that it happens once.",
    unit: "hours",
    min: 0,
    max: LAST_HOUR,
    default: 0,
  }),
  untilHour: quantity({
    title: "Repeat until",
    description: "The last time at which it may repeat. 0 means until the run ends.",
    unit: "hours",
    min: 0,
    max: LAST_HOUR,
    default: 0,
  }),
  share: quantity({
    title: "Share reached",
    description: "A random share of those chosen, the same ones each time and in every arm.",
    min: 0,
    max: 1,
    default: 1,
  }),
  who: audienceSettings,
};

export interface TimelineEntry extends Record<Exclude<keyof typeof timingSettings, "who">, number> {
  id: string;
  who: Audience;
  /** A system's id and one of its interventions, as in `opinion.persuade`. */
  action: string;
  settings: Record<string, unknown>;
}

/** When the entry happens after `count` earlier times, or `null` if it is over. */
export function occurrenceTime(entry: TimelineEntry, count: number): number | null {
  if (count === 0) return hoursToSeconds(entry.atHour);
  if (entry.everyHours === 0) return null;
  const time = hoursToSeconds(entry.atHour) + count * hoursToSeconds(entry.everyHours);
  return entry.untilHour === 0 || time <= hoursToSeconds(entry.untilHour) ? time : null;
}

/** A larger share reaches the agents of a smaller one, and more. */
export function targetsOf(
  entry: TimelineEntry,
  world: Pick<World, "people" | "level" | "trait">,
  { isMeasurement = false },
): number[] {
  const samplesPeople = isMeasurement && entry.who.agents.length === 0;
  const chosen = membersOf(entry.who, world).filter(
    (agent) => !samplesPeople || world.people.isPerson(agent),
  );
  if (entry.share === 1) return chosen;
  // Each has a lot of their own, so that who is reached changes little when the audience or the population does.
  const lots = chosen.map((agent) => ({ agent, lot: world.trait(`timeline.${entry.id}`, agent).next() }));
  const reached = lots.sort((a, b) => a.lot - b.lot).slice(0, Math.round(chosen.length * entry.share));
  return reached.map(({ agent }) => agent).sort((a, b) => a - b);
}
