import { HOUR } from "../../../kernel/calendar.ts";
import type { Stirs } from "../../../kernel/self/impact.ts";
import type { Variable } from "../../../kernel/system.ts";
import { EMOTION } from "../../cognition/events.ts";
import { hardship } from "../../economy/events.ts";
import type { City } from "../city.ts";
import { NEED } from "../events.ts";
import type { Parameters } from "../parameters.ts";
import type { Warning } from "../state.ts";
import { ACTIVITIES, ACTIVITY, NEEDS, type Need } from "./activities.ts";

const SAFETY_GAINED_AT_HOME = 0.25;
/** Safety lost in an hour away from home, at the greatest hazard. */
const SAFETY_LOST_TO_HAZARD = 0.5;
/** With the economy on, the safety that the greatest hardship puts out of reach. */
const SAFETY_LOST_TO_HARDSHIP = 0.6;
/** Below this, an agent notices a need before it presses. */
export const NOTICEABLE = 0.5;

export type Levels = Record<Need, number>;

const WORDS: Record<Need, { title: string; feelings: [pressing: string, noticeable: string, met: string] }> =
  {
    hunger: { title: "Being fed", feelings: ["very hungry", "a little hungry", "not hungry"] },
    energy: { title: "Energy", feelings: ["exhausted", "a little tired", "rested"] },
    safety: { title: "Safety", feelings: ["afraid", "uneasy", "at ease"] },
    social: { title: "Company", feelings: ["lonely", "in the mood for company", "not lonely"] },
  };
/** What an hour of a pressing need does to the emotions. */
const STRAINS: Record<Need, Stirs> = {
  hunger: { anger: 1 },
  energy: { sadness: 0.5 },
  safety: { fear: 1 },
  social: { sadness: 1 },
};
const KEYS = Object.fromEntries(
  NEEDS.map((need) => [need, { decay: `${need}Decay`, trigger: `${need}Trigger` }]),
) as {
  [Each in Need]: { decay: `${Each}Decay`; trigger: `${Each}Trigger` };
};

export const triggerOf = ({ needs }: Parameters, need: Need) => needs[KEYS[need].trigger];

export function feelingOf(need: Need, level: number, parameters: Parameters): string {
  return WORDS[need].feelings[level <= triggerOf(parameters, need) ? 0 : level < NOTICEABLE ? 1 : 2];
}

export const NEED_VARIABLES = NEEDS.map((need): Variable<Parameters> => ({
  ...NEED[need],
  title: WORDS[need].title,
  description: `How well the need is met (${need}), from 0 to 1, recorded at each decision at which it has changed.`,
  unit: "level",
  range: [0, 1],
  partOf: "Needs",
  isGradual: true,
  strain: (level, parameters) => (level <= triggerOf(parameters, need) ? STRAINS[need] : undefined),
  words: (level, parameters) => `Lately you were ${feelingOf(need, level, parameters)}.`,
}));

/** The gravest warning in force that the agent has heard. */
export function warningOf({ world, state }: City, agent: number): Warning | undefined {
  return state.warnings.find(({ reached, until }) => reached[agent] === 1 && world.now < until);
}

/** How dangerous being out seems to this agent, from 0 to 1. Fear adds to what is known. */
export function hazardOf(city: City, agent: number): number {
  const known = Math.max(city.conditions.severity, warningOf(city, agent)?.threat ?? 0);
  return known + (1 - known) * city.world.excess(EMOTION.fear, agent);
}

/** The change in an hour, at what the agent is doing now. A shared home keeps loneliness off, and sadness hastens it. */
export function rateOf(city: City, agent: number, need: Need): number {
  const { world, state, parameters, sites } = city;
  const isTravelling = state.isTravelling[agent] === 1;
  const restored = isTravelling ? undefined : ACTIVITY[ACTIVITIES[state.activity[agent]!]!].restores[need];
  if (restored !== undefined) return restored;
  const decay = parameters.needs[KEYS[need].decay];
  const isHome = !isTravelling && state.site[agent] === sites.homeOf(agent);
  const livesWithOthers = world.people.households[world.people.householdOf(agent)]!.length > 1;
  if (need === "social" && isHome && livesWithOthers) return 0;
  if (need === "social") return -decay * (1 + world.excess(EMOTION.sadness, agent));
  if (need !== "safety") return -decay;
  return isHome ? SAFETY_GAINED_AT_HOME : -decay - SAFETY_LOST_TO_HAZARD * hazardOf(city, agent);
}

export function levelOf({ state }: City, agent: number, need: Need): number {
  return state.needs[NEEDS.length * agent + NEEDS.indexOf(need)]!;
}

export function levelsOf({ state: { needs } }: City, agent: number): Levels {
  const first = NEEDS.length * agent;
  return {
    hunger: needs[first]!,
    energy: needs[first + 1]!,
    safety: needs[first + 2]!,
    social: needs[first + 3]!,
  };
}

/** Brings the needs up to the present. Call it before changing what the agent does. */
export function updateNeeds(city: City, agent: number): void {
  const { world, state } = city;
  const hours = (world.now - state.needsAt[agent]!) / HOUR;
  state.needsAt[agent] = world.now;
  for (const [index, need] of NEEDS.entries()) {
    const at = NEEDS.length * agent + index;
    const most = need === "safety" ? 1 - SAFETY_LOST_TO_HARDSHIP * (world.level(hardship, agent) ?? 0) : 1;
    state.needs[at] = Math.min(most, Math.max(0, state.needs[at]! + hours * rateOf(city, agent, need)));
  }
}

export function trackNeeds({ world, state }: City, agent: number): void {
  for (const [index, variable] of NEED_VARIABLES.entries()) {
    const at = NEEDS.length * agent + index;
    const hundredths = Math.round(100 * state.needs[at]!);
    if (hundredths !== state.trackedNeeds[at]) world.track(variable, agent, hundredths / 100);
    state.trackedNeeds[at] = hundredths;
  }
}

/** Sets a need, if the variable is one. */
export function setNeed(city: City, agent: number, variable: string, level: number): boolean {
  const index = NEED_VARIABLES.findIndex(({ id }) => id === variable);
  if (index < 0) return false;
  updateNeeds(city, agent);
  city.state.needs[NEEDS.length * agent + index] = level;
  trackNeeds(city, agent);
  return true;
}

/** A warning lowers safety at once, to no more than the threat leaves. */
export function alarm(city: City, agent: number, threat: number): void {
  updateNeeds(city, agent);
  const at = NEEDS.length * agent + NEEDS.indexOf("safety");
  city.state.needs[at] = Math.min(city.state.needs[at]!, 1 - threat);
}
