import { isInside } from "../../geo/geometry.ts";
import { hoursToSeconds } from "../../kernel/calendar.ts";
import { type Outline, reaction, type System } from "../../kernel/system.ts";
import type { TimelineEntry } from "../../kernel/timeline.ts";
import { stateSet } from "../agents/events.ts";
import { hoursSet } from "../economy/events.ts";
import { equip, type City } from "./city.ts";
import { Conditions } from "./conditions.ts";
import { measure, start, tick } from "./day.ts";
import { began, blocked, conferred, counted, departed, settled, warned, weatherTurned } from "./events.ts";
import { leaveOrStay, whichRefuge } from "./hazards/evacuation-questions.ts";
import { closeZones, interventions } from "./hazards/interventions.ts";
import { interrupt } from "./life/doing.ts";
import { NEED_VARIABLES, setNeed } from "./life/needs.ts";
import { planReactions } from "./life/plans.ts";
import { howFar, whatKindOfPlace, whatNext, whichPlace } from "./life/questions.ts";
import { METRICS } from "./measures/metrics.ts";
import { parameters, type Parameters } from "./parameters.ts";
import { initialState, workplaces, type State } from "./state.ts";
import translations from "./translations.json" with { type: "json" };
import { howToGetThere } from "./travel/modes.ts";

const ordersIn = (timeline: TimelineEntry[]) => timeline.filter(({ action }) => action === "city.evacuate");

function problems({ drawn }: Parameters, { timeline }: Outline) {
  const orders = ordersIn(timeline);
  const needsZone = orders.length > 0 || timeline.some(({ action }) => action === "city.close");
  const found = [
    needsZone &&
      drawn.zones.length === 0 && {
        path: "systems.city.drawn.zones",
        message: "must have a zone to close or evacuate",
      },
    orders.length > 0 &&
      drawn.shelters.length + drawn.exits.length === 0 && {
        path: "systems.city.drawn.shelters",
        message: "must have a shelter for evacuees, unless there is an exit",
      },
    ...orders.map(
      ({ id, atHour, settings }) =>
        Number(settings.dangerHour) <= atHour && {
          path: `timeline.${id}.settings.dangerHour`,
          message: `must be after the order, which is at hour ${atHour}`,
        },
    ),
    ...orders.map(
      ({ id, settings }) =>
        Number(settings.liftedHour) > 0 &&
        Number(settings.liftedHour) < Number(settings.dangerHour) && {
          path: `timeline.${id}.settings.liftedHour`,
          message: "must be 0, or not before the danger arrives",
        },
    ),
  ];
  return found.filter((problem) => problem !== false);
}

function warnings({ drawn }: Parameters, { endTime, timeline }: Outline) {
  const unfinished = ordersIn(timeline).filter(
    ({ settings }) => hoursToSeconds(Number(settings.dangerHour)) > endTime,
  );
  const ordered = drawn.zones.filter(({ name }) =>
    ordersIn(timeline).some(({ settings }) => settings.zone === "" || settings.zone === name),
  );
  const unsafe = [...drawn.shelters, ...drawn.exits].filter(({ at }) =>
    ordered.some(({ outline }) => isInside([outline], at)),
  );
  return [
    ...unsafe.map(
      ({ name }) => `“${name}” lies in a zone that is evacuated, yet whoever reaches it counts as safe.`,
    ),
    ...unfinished.map(
      ({ id }) => `The run ends before the danger of “${id}”, so those left behind are counted at the end.`,
    ),
  ];
}

const parts = ({ drawn }: Parameters) =>
  Object.fromEntries(
    METRICS.filter(({ by }) => by?.title === "Zone").map(({ id }) => [
      id,
      drawn.zones.map(({ name }): [string, string] => [name, name]),
    ]),
  );

const onStateSet = reaction(stateSet, (scope: City, { agent, data }) => {
  // Between two ticks, the last one's conditions are not part of a checkpoint.
  scope.conditions = new Conditions(scope);
  if (setNeed(scope, agent, data.variable, data.value)) interrupt(scope, agent);
});

const onHoursSet = reaction(hoursSet, ({ state }: City, { agent, data: share }) => {
  (state.workShares ??= new Map()).set(agent, share);
});

export const city: System<Parameters, State, City> = {
  id: "city",
  parameters,
  questions: [whatNext, whatKindOfPlace, howFar, whichPlace, howToGetThere, leaveOrStay, whichRefuge],
  translations,
  events: [settled, began, departed, blocked, weatherTurned, warned, conferred, counted],
  metrics: METRICS,
  parts,
  variables: () => NEED_VARIABLES,
  workplaces,
  initialState,
  equip,
  actions: { start, tick, measure, closeZones },
  interventions,
  reactions: [onStateSet, onHoursSet, ...planReactions],
  problems,
  warnings,
};
