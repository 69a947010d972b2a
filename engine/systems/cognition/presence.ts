import { HOUR } from "../../kernel/calendar.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import type { DataOf } from "../../kernel/system.ts";
import type { Fact } from "../agents/events.ts";
import type { placed } from "../city/events.ts";
import { observed } from "./events.ts";
import { knowledgeOf, learn } from "./facts.ts";
import { attend } from "./plans/appointments.ts";
import { ABSENT, HAUNTS_KEPT, isSociable, placeName, type Cognition } from "./state.ts";

const PEOPLE_NOTICED = 3;
const LOOKS_AT_A_GATHERING = 4;

/** The agents who are awake at each site. */
export type Crowds = Map<number, number[]>;

export function settleAt(cognition: Cognition, agent: number, stay: DataOf<typeof placed>): void {
  const { world, state } = cognition;
  const { site, name, activity, isHome, appointment } = stay;
  state.siteNames.set(site, name);
  if (isHome) state.home[agent] = site;
  const shown = activity === "sleep" || !world.people.isPerson(agent) ? ABSENT : site;
  if (state.site[agent] !== shown) state.looksAt[agent] = world.now;
  state.site[agent] = shown;
  if (activity === "work" || activity === "study") state.isOnDuty[agent] = 1;
  if (appointment !== undefined) attend(cognition, agent, appointment);
}

export function leave({ state }: Cognition, agent: number): void {
  state.site[agent] = ABSENT;
  state.isOnDuty[agent] = 0;
}

export function crowdsOf({ state }: Cognition): Crowds {
  const crowds: Crowds = new Map();
  for (let agent = 0; agent < state.site.length; agent++) {
    const site = state.site[agent]!;
    if (site === ABSENT) continue;
    const crowd = crowds.get(site);
    if (crowd) crowd.push(agent);
    else crowds.set(site, [agent]);
  }
  return crowds;
}

/** A gathering goes on once its host has joined it, or on time if an organisation holds it. */
function gatheringAt(cognition: Cognition, site: number): Fact | undefined {
  const { world, state } = cognition;
  for (const fact of state.facts.values()) {
    const { host = OUTSIDER, starts = 0, ends = 0 } = fact.gathering ?? {};
    const isOn = starts <= world.now && world.now < ends && state.home[host] === site;
    if (isOn && (!world.people.isPerson(host) || knowledgeOf(cognition, host, fact.id)?.hasCome)) return fact;
  }
  return undefined;
}

function noteHaunt({ state }: Cognition, agent: number, site: number): void {
  const haunts = state.haunts.subarray(agent * HAUNTS_KEPT, (agent + 1) * HAUNTS_KEPT);
  if (!haunts.includes(site)) haunts.copyWithin(1, 0)[0] = site;
}

/**
 * Returns those whom the agent could talk to. With observation off nothing is noticed or remembered,
 * and strangers are overlooked.
 */
export function lookAround(cognition: Cognition, agent: number, crowds: Crowds): number[] {
  const { world, parameters, state, impressions } = cognition;
  const { people } = world;
  const site = state.site[agent]!;
  const crowd = crowds.get(site)!;
  const gathering = gatheringAt(cognition, site);
  const isExpected = state.appointments.get(agent)?.[0]?.hasCome === true;
  state.looksAt[agent] =
    world.now + (HOUR * parameters.talk.lookEveryHours) / (isExpected ? LOOKS_AT_A_GATHERING : 1);
  if (parameters.parts.observation && isSociable(cognition, site) && !state.isOnDuty[agent])
    noteHaunt(cognition, agent, site);
  if (crowd.length === 1) return [];

  const drawn = world.random("cognition.look", agent).sample(crowd.length, PEOPLE_NOTICED + 1);
  const seen = drawn
    .map((index) => crowd[index]!)
    .filter((other) => other !== agent)
    .slice(0, PEOPLE_NOTICED);
  if (!parameters.parts.observation)
    return seen.filter((other) => impressions.warmth(agent, other) !== undefined);

  const isOnlyFamily = seen.every((other) => people.householdOf(other) === people.householdOf(agent));
  if (isOnlyFamily && !gathering) return seen;
  const place = placeName(cognition, agent, site);
  world.record(observed, agent, OUTSIDER, {
    place,
    seen,
    present: crowd.length - 1,
    gathering: gathering?.title ?? null,
  });
  if (gathering) learn(cognition, agent, gathering, OUTSIDER, "sight");
  return seen;
}
