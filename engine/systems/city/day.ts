import { Projection } from "../../geo/geometry.ts";
import { DAY, HOUR, MINUTE } from "../../kernel/calendar.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import type { Step } from "../../kernel/system.ts";
import type { City } from "./city.ts";
import { Conditions } from "./conditions.ts";
import { rostered, settled, weatherTurned } from "./events.ts";
import { isLeaving } from "./hazards/evacuation-state.ts";
import { evacuate } from "./hazards/evacuation.ts";
import { chooseDestinations, type Aim } from "./life/destinations.ts";
import { arrive, begin, interrupt, isOut } from "./life/doing.ts";
import { chooseIntentions } from "./life/intentions.ts";
import { trackNeeds, updateNeeds } from "./life/needs.ts";
import { measureDay, measureHour } from "./measures/diary.ts";
import { measureEvacuated, measureEvacuation } from "./measures/evacuees.ts";
import { NOWHERE } from "./sites.ts";
import { travel, type Errand } from "./travel/trips.ts";

export function start(city: City): void {
  const { world, state, sites, map } = city;
  const projection = new Projection(map.origin);
  for (const [agent, { household }] of world.people.members.entries()) {
    const [longitude, latitude] = projection.toLonLat(sites.point(sites.homeOf(agent)));
    const workplace = state.workplace[agent]!;
    world.record(settled, agent, OUTSIDER, {
      longitude,
      latitude,
      district: map.districts[state.homes.district[household]!]!.name,
      workplace: workplace === NOWHERE ? null : sites.name(workplace, agent),
      hasCar: state.homes.hasCar[household] === 1,
      members: world.people.households[household]!.length,
    });
    if (world.people.isPerson(agent)) trackNeeds(city, agent);
    begin(city, agent, world.people.isPerson(agent) ? "sleep" : "pastime");
  }
  state.noticed = city.conditions.weather;
  city.queue(0, "measure");
  city.queue(0, "tick", 0);
}

function noticeWeather(city: City): void {
  const { world, state, conditions } = city;
  if (conditions.weather === state.noticed) return;
  state.noticed = conditions.weather;
  const noticed = { text: conditions.weather, severity: Math.round(100 * conditions.severity) / 100 };
  for (const agent of world.people.members.keys()) {
    world.record(weatherTurned, agent, OUTSIDER, noticed);
    if (isOut(city, agent)) interrupt(city, agent);
  }
}

/** Intention, then destination, then mode. Whoever gets no answer, or finds nowhere to go, waits where they are. */
function* decide(city: City, agents: number[]): Step {
  const { world, state } = city;
  for (const agent of agents) {
    updateNeeds(city, agent);
    trackNeeds(city, agent);
  }
  const isCalledHome = (agent: number) => isLeaving(state.evacuation.get(world.people.householdOf(agent)));
  const free = agents.filter((agent) => !isCalledHome(agent));
  const intentions = yield* chooseIntentions(city, free);
  const aims = [
    ...agents.filter(isCalledHome).map((agent): Aim => ({ agent, activity: "gather" })),
    ...free.map((agent, index): Aim => ({ agent, activity: intentions[index] ?? "wait" })),
  ];
  yield* chooseDestinations(
    city,
    aims.filter(({ activity }) => activity !== "wait"),
  );

  const errands: Errand[] = [];
  for (const { agent, activity, site } of aims) {
    if (site === undefined) begin(city, agent, "wait");
    else if (site === state.site[agent]) begin(city, agent, activity);
    else errands.push({ party: [agent], activity, site });
  }
  yield* travel(city, errands);
}

export function* tick(city: City, index: number): Step {
  const { world, parameters, state } = city;
  const isDue = (agent: number) => state.dueAt[agent]! <= world.now;
  const dueAgents = () => {
    const due: number[] = [];
    for (let agent = 0; agent < world.people.size; agent++) if (isDue(agent)) due.push(agent);
    return due;
  };

  city.conditions = new Conditions(city);
  noticeWeather(city);
  for (const agent of dueAgents()) if (state.isTravelling[agent]) arrive(city, agent);
  yield* evacuate(city);
  const deciding = dueAgents().filter((agent) => !state.isTravelling[agent] && world.people.isPerson(agent));
  for (const group of world.turns("city.turns", index, deciding)) {
    yield* decide(
      city,
      group.filter((agent) => isDue(agent) && !state.isTravelling[agent]),
    );
  }

  const next = world.now + MINUTE * parameters.tickMinutes;
  if (next < world.endTime) city.queue(next, "tick", index + 1);
}

function announceShifts({ world, routines }: City): void {
  const today = world.now / DAY;
  for (const agent of world.people.members.keys()) {
    const shifts = [today, today + 1].map((day) => routines.shiftOn(agent, day));
    world.signal(
      rostered,
      agent,
      shifts.map((shift) => [shift?.leaves ?? 0, shift?.ends ?? 0]),
    );
  }
}

/** Each hour, and at the end. A last, partial day is left out of the daily measures, unless it is the only one. */
export function measure(city: City): void {
  const { now, endTime } = city.world;
  city.conditions = new Conditions(city);
  if (now % DAY === 0 && city.world.isHeard(rostered)) announceShifts(city);
  measureHour(city);
  measureEvacuated(city);
  if (now > 0 && (now % DAY === 0 || (now === endTime && now < DAY))) measureDay(city);
  if (now === endTime) measureEvacuation(city);
  else city.queue(Math.min(endTime, now + HOUR), "measure");
}
