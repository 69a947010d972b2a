import { MINUTE } from "../../../kernel/calendar.ts";
import { reaction, type DataOf } from "../../../kernel/system.ts";
import { appointed, intended, type Appointment } from "../../cognition/events.ts";
import type { City } from "../city.ts";
import { ACTIVITIES, ACTIVITY } from "./activities.ts";

/** What people allow for the way to an appointment: this much, plus the straight line at these speeds. */
const ALLOWANCE = { seconds: 5 * MINUTE, walking: 1, driving: 4 };
/** Nobody sets off for less of an appointment than this. */
const SHORTEST_STAY_SECONDS = 20 * MINUTE;

/** What agents with cognition mean to do. The city weighs it against their needs, and never sees how it came about. */
export interface Plans {
  intentions: Map<number, DataOf<typeof intended>>;
  appointments: Map<number, Appointment>;
}

export function intentionOf({ world, state }: City, agent: number) {
  const intention = state.plans.intentions.get(agent);
  return intention && world.now < intention.until ? intention : undefined;
}

function setsOffAt({ state, sites }: City, agent: number, { site, starts }: Appointment): number {
  const here = state.site[agent]!;
  if (here === site) return starts;
  const speed = state.carSite[agent] === here ? ALLOWANCE.driving : ALLOWANCE.walking;
  return starts - ALLOWANCE.seconds - sites.metresBetween(here, site) / speed;
}

/** When a planned appointment will call the agent away from what they are doing. */
export function nextCall(city: City, agent: number): number {
  const appointment = city.state.plans.appointments.get(agent);
  const time = appointment?.isPlanned ? setsOffAt(city, agent, appointment) : Infinity;
  return time > city.world.now ? time : Infinity;
}

/** The appointment for which it is time, if it can be reached. */
export function dueAppointment(city: City, agent: number): Appointment | undefined {
  const { world, state, sites, conditions } = city;
  const appointment = state.plans.appointments.get(agent);
  if (appointment === undefined || world.now >= appointment.ends - SHORTEST_STAY_SECONDS) return undefined;
  const place = sites.place(appointment.site);
  const hasArrived =
    state.site[agent] === appointment.site && ACTIVITIES[state.activity[agent]!] === "attend";
  const isTime = hasArrived || world.now >= setsOffAt(city, agent, appointment);
  return isTime && !(place && conditions.secondsUntilClosing(place) === 0) ? appointment : undefined;
}

/** Only what fills the time can be broken off for a change of plan. */
function reconsiderBy({ world, state }: City, agent: number, time: number, motives: string[]): void {
  if (state.isTravelling[agent] || !motives.includes(ACTIVITY[ACTIVITIES[state.activity[agent]!]!].motive))
    return;
  state.dueAt[agent] = Math.min(state.dueAt[agent]!, Math.max(world.now, time));
}

export const planReactions = [
  reaction(intended, (city: City, { agent, data }) => {
    city.state.plans.intentions.set(agent, data);
    if (data.pursuit !== "pastime" && ACTIVITIES[city.state.activity[agent]!] === "pastime")
      reconsiderBy(city, agent, city.world.now, ["growth"]);
  }),
  reaction(appointed, (city: City, { agent, data }) => {
    if (data === null) return void city.state.plans.appointments.delete(agent);
    const { id, title, site, starts, ends, isPlanned } = data;
    city.state.plans.appointments.set(agent, { id, title, site, starts, ends, isPlanned });
    if (isPlanned)
      reconsiderBy(city, agent, setsOffAt(city, agent, data), ["growth", "social", "commitment"]);
  }),
];
