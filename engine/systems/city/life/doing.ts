import { HOUR, MINUTE } from "../../../kernel/calendar.ts";
import { OUTSIDER } from "../../../kernel/people.ts";
import type { City } from "../city.ts";
import { began, placed } from "../events.ts";
import { ACTIVITIES, ACTIVITY, MOTIVES, NEEDS, type Activity } from "./activities.ts";
import { levelOf, rateOf, triggerOf, updateNeeds } from "./needs.ts";
import { intentionOf, nextCall } from "./plans.ts";

/** Someone who puts off a pressing need thinks of it again after this long. */
const PUT_OFF_SECONDS = HOUR;

export function activityOf({ state }: City, agent: number): Activity {
  return ACTIVITIES[state.activity[agent]!]!;
}

export function isOut({ state, sites }: City, agent: number): boolean {
  return state.site[agent] !== sites.homeOf(agent);
}

/** Makes the agent decide again at the next tick. Trips are finished first, and evacuees stay where they are. */
export function interrupt(city: City, agent: number): void {
  if (!city.state.isTravelling[agent] && activityOf(city, agent) !== "shelter")
    city.state.dueAt[agent] = city.world.now;
}

/** When a need below the activity's own motive starts to press. */
function nextInterruption(city: City, agent: number, activity: Activity): number {
  const rank = MOTIVES.indexOf(ACTIVITY[activity].motive);
  let soonest = Infinity;
  for (const need of NEEDS) {
    const rate = rateOf(city, agent, need);
    if (MOTIVES.indexOf(need) >= rank || rate >= 0) continue;
    const margin = levelOf(city, agent, need) - triggerOf(city.parameters, need);
    soonest = Math.min(soonest, margin > 0 ? (HOUR * margin) / -rate : PUT_OFF_SECONDS);
  }
  return city.world.now + soonest;
}

function endOf(city: City, agent: number, activity: Activity): number {
  const { world, state, sites, routines, conditions } = city;
  if (activity === "gather" || activity === "shelter") return Infinity;
  const night = routines.night(agent);
  if (activity === "sleep") return night.ends;

  const shift = routines.shiftToday(agent);
  const site = state.site[agent]!;
  const place = sites.place(site);
  const { minutes } = ACTIVITY[activity];
  const ends = [nextInterruption(city, agent, activity)];
  if (activity === "attend") return Math.min(...ends, state.plans.appointments.get(agent)?.ends ?? world.now);
  ends.push(nextCall(city, agent));
  if (minutes === undefined) return Math.min(...ends, shift?.ends ?? world.now);

  ends.push(world.now + MINUTE * world.random("city.duration", agent).between(...minutes));
  ends.push(...[shift?.leaves ?? 0, night.begins].filter((time) => time > world.now));
  if (place && site !== state.workplace[agent] && activity !== "wait")
    ends.push(world.now + conditions.secondsUntilClosing(place));
  return Math.min(...ends);
}

/** Starts an activity where the agent is. Their needs must be up to date. */
export function begin(city: City, agent: number, activity: Activity): void {
  const { world, state, sites } = city;
  const isNew = state.isTravelling[agent] === 1 || activityOf(city, agent) !== activity || world.now === 0;
  state.isTravelling[agent] = 0;
  state.activity[agent] = ACTIVITIES.indexOf(activity);
  state.dueAt[agent] = endOf(city, agent, activity);
  const site = state.site[agent]!;
  if (isNew) world.record(began, agent, OUTSIDER, { activity, place: sites.name(site, agent) });
  if (!world.isHeard(placed)) return;

  // A plan to go somewhere is done with once the agent has gone.
  if (activity !== "pastime" && intentionOf(city, agent)?.pursuit === activity)
    state.plans.intentions.delete(agent);
  const next = state.plans.appointments.get(agent);
  const appointment = activity === "attend" && next?.site === site ? next.id : undefined;
  const isHome = site === sites.homeOf(agent);
  world.signal(placed, agent, { site, name: sites.publicName(site), isHome, activity, appointment });
}

/** Whoever finds the place closed decides again at once. */
export function arrive(city: City, agent: number): void {
  const { state, sites, conditions } = city;
  const site = state.site[agent]!;
  const place = sites.place(site);
  const isStaff = site === state.workplace[agent];
  const isClosed =
    place && (isStaff ? conditions.isShut(place) : conditions.secondsUntilClosing(place) === 0);
  updateNeeds(city, agent);
  begin(city, agent, isClosed ? "wait" : activityOf(city, agent));
  if (isClosed) interrupt(city, agent);
}
