import { distance } from "../../../geo/geometry.ts";
import { PLACE_KINDS, type PlaceKind } from "../../../kernel/city-map.ts";
import { pick } from "../../../kernel/random.ts";
import type { Step } from "../../../kernel/system.ts";
import type { City } from "../city.ts";
import { ACTIVITY, type Activity, type Venue } from "./activities.ts";
import { activityOf, isOut } from "./doing.ts";
import { pull } from "./gravity.ts";
import { hazardOf, levelOf } from "./needs.ts";
import { intentionOf } from "./plans.ts";
import { howFar, RADII_METRES, whatKindOfPlace, whichPlace } from "./questions.ts";

const SHORTLIST_DRAWS = 3;
/** For someone with no car at hand. */
const FURTHEST_FRIEND_METRES = 5000;
/** With nothing open within their radius, people look this many times further. */
const WIDENING = [1, 3, 10, 100];

/** An intention on its way to a destination. With no `site` at the end, the agent found none. */
export interface Aim {
  agent: number;
  activity: Activity;
  site?: number;
}

/** The homes of contacts who are in and can be called on. */
function friendsHomes(city: City, agent: number, friends = city.world.network.contactsOf(agent)): number[] {
  const { state, sites } = city;
  const isIn = (friend: number) =>
    city.world.people.isPerson(friend) &&
    !isOut(city, friend) &&
    !state.isTravelling[friend] &&
    ["pastime", "rest", "eat"].includes(activityOf(city, friend));
  const reach = state.carSite[agent] === state.site[agent] ? Infinity : FURTHEST_FRIEND_METRES;
  const homes = friends.filter(isIn).map((friend) => sites.homeOf(friend));
  return homes.filter(
    (home) =>
      home !== sites.homeOf(agent) &&
      sites.metresBetween(state.site[agent]!, home) <= reach &&
      !city.conditions.barriers.cover(sites.point(home)),
  );
}

/** Where an activity could take place now, each with the share of such places that are open. */
export function venuesFor(
  city: City,
  agent: number,
  activity: Activity,
): { venue: Venue; openShare: number }[] {
  const { state, sites, conditions } = city;
  const site = state.site[agent]!;
  const isAtWork = site === state.workplace[agent] && !conditions.isShut(sites.place(site)!);
  const openShareOf = (venue: Venue) => {
    if (venue === "phone") return 1;
    if (venue === "home" || venue === "here") return Number(isAtWork === (venue === "here"));
    return venue === "friend" ? Number(friendsHomes(city, agent).length > 0) : conditions.openShare(venue);
  };
  return ACTIVITY[activity]
    .venues!.map((venue) => ({ venue, openShare: openShareOf(venue) }))
    .filter(({ openShare }) => openShare > 0);
}

function openPlaces(
  { state, sites, atlas, map, conditions, localPlaces }: City,
  agent: number,
  kind: PlaceKind,
  metres: number,
): number[] {
  const here = state.site[agent]!;
  const isOpen = (place: number) => place !== here && conditions.isWorthGoingTo(map.places[place]!);
  const local = localPlaces.get(kind)?.filter(isOpen) ?? [];
  if (local.length > 0) return local;
  for (const factor of WIDENING) {
    const near = atlas.kinds.get(kind)!.index.within(sites.point(here), factor * metres);
    const open = near.filter(isOpen);
    if (open.length > 0) return open;
  }
  return [];
}

/** A few draws from the gravity model. Choosing among them evenly is the same as drawing once. */
function shortlistOf({ world, parameters, state, sites }: City, agent: number, candidates: number[]) {
  const here = sites.point(state.site[agent]!);
  const metresTo = (site: number) => distance(here, sites.point(site));
  const { distanceDecay } = parameters.plans;
  const weights = candidates.map((site) => {
    const place = sites.place(site);
    if (place === undefined) return pull(1, metresTo(site), distanceDecay);
    const [east, north] = [place.x - here[0], place.y - here[1]];
    return pull(place.attractiveness, Math.sqrt(east * east + north * north), distanceDecay);
  });
  const random = world.random("city.gravity", agent);
  const drawn = Array.from(
    { length: candidates.length > 0 ? SHORTLIST_DRAWS : 0 },
    () => candidates[pick(weights, random.next())]!,
  );
  const options = [...new Set(drawn)];
  const places = options.map((site) => ({
    name: sites.name(site, agent),
    metres: metresTo(site),
    draws: drawn.filter((each) => each === site).length,
  }));
  return { agent, options, features: { places } };
}

/** Where the agent's plan has this activity, if that place is open or that friend is in. */
function plannedSite(city: City, { agent, activity }: Aim): number | undefined {
  if (activity === "attend") return city.state.plans.appointments.get(agent)!.site;
  const intention = intentionOf(city, agent);
  if (intention?.pursuit !== activity) return undefined;
  const { site, friend } = intention;
  if (friend !== undefined) return friendsHomes(city, agent, [friend])[0];
  return site !== undefined && city.conditions.isWorthGoingTo(city.sites.place(site)!) ? site : undefined;
}

/** Sets each aim's site: by the plan, or else by the kind of place, then the radius, then the gravity model. */
export function* chooseDestinations(city: City, aims: Aim[]): Step {
  const { state, sites, conditions } = city;
  const open: Aim[] = [];
  for (const aim of aims) {
    const { venues, motive } = ACTIVITY[aim.activity];
    aim.site = plannedSite(city, aim);
    if (aim.site !== undefined) continue;
    if (venues !== undefined) open.push(aim);
    else aim.site = motive === "commitment" ? state.workplace[aim.agent] : sites.homeOf(aim.agent);
  }

  const venueCases = open.map(({ agent, activity }) => {
    const venues = venuesFor(city, agent, activity);
    return { agent, options: venues, features: { activity, venues, hazard: hazardOf(city, agent) } };
  });
  const venues = yield* city.world.chooseAmong(whatKindOfPlace, city.parameters, venueCases);
  const searches: { aim: Aim; kind: PlaceKind }[] = [];
  const shortlists = new Map<Aim, ReturnType<typeof shortlistOf>>();
  for (const [index, aim] of open.entries()) {
    const venue = venues[index]?.venue;
    if (venue === "home" || venue === "phone") aim.site = sites.homeOf(aim.agent);
    else if (venue === "here") aim.site = state.site[aim.agent];
    else if (venue === "friend")
      shortlists.set(aim, shortlistOf(city, aim.agent, friendsHomes(city, aim.agent)));
    else if (venue !== undefined) searches.push({ aim, kind: venue });
  }

  const radiusCases = searches.map(({ aim: { agent }, kind }) => ({
    agent,
    options: RADII_METRES,
    features: {
      kind: PLACE_KINDS[kind],
      weather: conditions.weather,
      hazard: hazardOf(city, agent),
      energy: levelOf(city, agent, "energy"),
      hasCar: state.carSite[agent] === state.site[agent],
    },
  }));
  const radii = yield* city.world.chooseAmong(howFar, city.parameters, radiusCases);
  for (const [index, { aim, kind }] of searches.entries()) {
    const metres = radii[index];
    if (metres !== undefined)
      shortlists.set(aim, shortlistOf(city, aim.agent, openPlaces(city, aim.agent, kind, metres)));
  }

  const chosen = yield* city.world.chooseAmong(whichPlace, city.parameters, [...shortlists.values()]);
  for (const [index, aim] of [...shortlists.keys()].entries()) aim.site = chosen[index];
}
