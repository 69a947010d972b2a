import type { Ride } from "../../../geo/bus-planner.ts";
import { MINUTE } from "../../../kernel/calendar.ts";
import { OUTSIDER } from "../../../kernel/people.ts";
import type { Step } from "../../../kernel/system.ts";
import type { City } from "../city.ts";
import { blocked, departed, storeLeg, type Mode } from "../events.ts";
import { ACTIVITIES, type Activity } from "../life/activities.ts";
import { begin } from "../life/doing.ts";
import { noteTrip } from "../measures/diary.ts";
import { Journey } from "./journey.ts";
import { costOf, howToGetThere, offersFor, planBus, type Offer } from "./modes.ts";
import { DISPATCH_SECONDS, soonestTaxi } from "./taxis.ts";

const MOST_MISSED_BUSES = 4;

/** A trip to be made. The party travels together, and its first member chooses how. */
export interface Errand {
  party: readonly number[];
  activity: Activity;
  site: number;
}

function roadBetween({ atlas, traffic, conditions }: City, from: number, to: number): number[] | null {
  return atlas.routers.drive.route(from, to, traffic.costs, conditions.barriers.barring(from, to));
}

function byCar(city: City, journey: Journey, agent: number, to: number): boolean {
  const { state, sites, parameters } = city;
  const car = state.carSite[agent]!;
  const links = roadBetween(city, sites.node(car, "drive"), sites.node(to, "drive"));
  if (links === null || (car !== state.site[agent] && !journey.walkTo(car))) return false;
  journey.ride("drive", links, to, MINUTE * parameters.travel.parkingMinutes);
  state.carSite[agent] = to;
  return true;
}

function byTaxi(city: City, journey: Journey, agent: number, to: number): boolean {
  const { state, sites, traffic } = city;
  const { taxi } = soonestTaxi(city, state.site[agent]!)!;
  const [pickUp, dropOff] = [sites.node(state.site[agent]!, "drive"), sites.node(to, "drive")];
  const [approach, links] = [
    roadBetween(city, state.taxis.node[taxi]!, pickUp),
    roadBetween(city, pickUp, dropOff),
  ];
  if (approach === null || links === null) return false;
  const setsOff = Math.max(journey.time + DISPATCH_SECONDS, state.taxis.freeAt[taxi]!);
  journey.waitUntil(traffic.drive(approach, setsOff).reduce((time, seconds) => time + seconds, setsOff));
  journey.ride("taxi", links, to, 0);
  state.taxis.node[taxi] = dropOff;
  state.taxis.freeAt[taxi] = journey.time;
  return true;
}

/** Whoever misses a bus plans again from that stop. */
function byBus(city: City, journey: Journey, to: number, planned: Ride[]): void {
  let rides = planned;
  for (
    let missed = 0;
    missed < MOST_MISSED_BUSES && !rides.every((ride) => journey.takeBus(ride));
    missed++
  ) {
    rides = planBus(city, journey.point, to, journey.time)?.rides ?? [];
  }
}

/** Whoever has no bus left to take, or finds the roads closed, walks the rest. Returns the main mode, if there is any way. */
function lay(
  city: City,
  journey: Journey,
  agent: number,
  to: number,
  { mode, rides = [] }: Offer,
): Mode | undefined {
  if (mode === "drive" && byCar(city, journey, agent, to)) return mode;
  if (mode === "taxi" && byTaxi(city, journey, agent, to)) return mode;
  byBus(city, journey, to, rides);
  if (!journey.walkTo(to)) return undefined;
  return journey.legs.some((leg) => leg.mode === "bus") ? "bus" : "walk";
}

function setOff(city: City, { party, activity, site }: Errand, offer: Offer, leaves: number): void {
  const { world, parameters, state, sites } = city;
  const leader = party[0]!;
  const journey = new Journey(city, state.site[leader]!, leaves);
  const mode = lay(city, journey, leader, site, offer);

  for (const agent of party) {
    const place = sites.name(site, agent);
    if (mode === undefined) {
      world.record(blocked, agent, OUTSIDER, { place });
      begin(city, agent, "wait");
      continue;
    }
    const hasVehicle = agent === leader && (mode === "drive" || mode === "taxi");
    const cost =
      hasVehicle || mode === "bus"
        ? costOf(parameters, mode, journey.metres, site === sites.homeOf(agent))
        : 0;
    const trip = {
      activity,
      place,
      mode,
      leaves,
      arrives: journey.time,
      metres: Math.round(journey.metres),
      waited: journey.waited,
      delayed: Math.max(0, Math.round(journey.delayed)),
      cost: Math.round(100 * cost) / 100,
      vehicles: hasVehicle ? city.residentsPerAgent : 0,
      legs: journey.legs.map(storeLeg),
    };
    noteTrip(city, agent, site, trip);
    world.record(departed, agent, OUTSIDER, trip);
    state.site[agent] = site;
    state.activity[agent] = ACTIVITIES.indexOf(activity);
    state.isTravelling[agent] = 1;
    state.dueAt[agent] = journey.time;
  }
}

/** Everyone chooses a mode on the traffic and taxis that they find, and then all set off. Needs must be up to date. */
export function* travel(city: City, errands: Errand[]): Step {
  if (errands.length === 0) return;
  const { world, parameters, state, sites, traffic, conditions } = city;
  traffic.survey(world.now, conditions.roadSpeed);
  const situation = city.conditions.situation;
  const cases = errands.map(({ party, site }) => {
    const agent = party[0]!;
    // Departures are spread over the tick, as the moments at which activities really ended were.
    const leaves = world.now + world.random("city.leaves", agent).below(MINUTE * parameters.tickMinutes);
    const options = offersFor(city, agent, site, leaves);
    const offers = options.map(({ mode, minutes, minutesOutdoors, cost }) => ({
      mode,
      minutes,
      minutesOutdoors,
      cost,
    }));
    const metres = sites.metresBetween(state.site[agent]!, site);
    return {
      agent,
      leaves,
      options,
      features: { ...situation, place: sites.name(site, agent), metres, offers },
    };
  });
  const chosen = yield* city.world.chooseAmong(howToGetThere, city.parameters, cases);
  for (const [index, errand] of errands.entries()) {
    const offer = chosen[index];
    if (offer !== undefined) setOff(city, errand, offer, cases[index]!.leaves);
    else for (const agent of errand.party) begin(city, agent, "wait");
  }
}
