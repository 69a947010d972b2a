import { hoursToSeconds } from "../../kernel/calendar.ts";
import { group } from "../../kernel/parameters.ts";
import type { Outline, System } from "../../kernel/system.ts";
import type { TimelineEntry } from "../../kernel/timeline.ts";
import { aimed, planted, stateSet, told, traitChanged } from "./events.ts";
import { interventions } from "./interventions.ts";

const isGathering = ({ settings }: TimelineEntry) => settings.aim === "gathering";

function problems(_: unknown, { timeline }: Outline) {
  return timeline.filter(isGathering).flatMap(({ id, atHour, everyHours, settings }) => [
    ...(Number(settings.startsHour) > atHour
      ? []
      : [
          {
            path: `timeline.${id}.settings.startsHour`,
            message: `must be after hour ${Number(atHour.toFixed(2))}, when the goal is planted`,
          },
        ]),
    ...(everyHours === 0
      ? []
      : [{ path: `timeline.${id}.everyHours`, message: "must be 0, since a gathering happens once" }]),
  ]);
}

function warnings(_: unknown, { endTime, timeline, systems }: Outline) {
  return timeline.flatMap((entry) => {
    if (isGathering(entry) && !(systems.includes("cognition") && systems.includes("city")))
      return [`Nobody can come to “${entry.id}” unless cognition and the city are on.`];
    if (isGathering(entry) && hoursToSeconds(Number(entry.settings.startsHour)) >= endTime)
      return [`The gathering of “${entry.id}” starts after the run ends, so nobody comes.`];
    const isWords = "text" in entry.settings && !systems.includes("cognition");
    return isWords
      ? [`With cognition off, “${entry.id}” only enters a model's prompts, and rules ignore it.`]
      : [];
  });
}

export const agents: System<unknown, null> = {
  id: "agents",
  isAlwaysOn: true,
  ignoresSchedule: true,
  parameters: group("Agents", "What can be done to chosen agents in any study.", {}),
  questions: [],
  events: [told, planted, aimed, traitChanged, stateSet],
  metrics: [],
  variables: () => [],
  initialState: () => null,
  actions: { start: () => undefined },
  interventions,
  problems,
  warnings,
};
