import { mean } from "simple-statistics";
import { DAY, HOUR } from "../../kernel/calendar.ts";
import type { DataOf } from "../../kernel/system.ts";
import type { placed } from "../city/events.ts";
import { NONE } from "./journals.ts";
import { POSTURE, type Social } from "./state.ts";

const HOURS_A_DAY = DAY / HOUR;
/** A stated shape, fitted to no data: quiet at night, with a rise at lunch and a peak in the evening. */
const BY_HOUR = [4, 2, 1, 1, 1, 2, 4, 7, 9, 9, 9, 10, 12, 11, 9, 9, 10, 11, 13, 15, 16, 15, 12, 7];
const MEAN_BY_HOUR = mean(BY_HOUR);
/** Each agent's day runs up to this much earlier or later. */
const LARGEST_SHIFT_HOURS = 2;
/** By posture. */
const PULL_OF_THE_SCREEN = [1, 1.5, 0.5, 0];

/** How busy the platform is over the step that ends now, for someone whose day is shifted. The mean is 1. */
function liveliness({ world, parameters }: Social, shiftHours: number): number {
  if (parameters.rhythm === "flat" || parameters.tickHours >= HOURS_A_DAY) return 1;
  const last = Math.ceil(world.now / HOUR) - 1 - shiftHours + 2 * HOURS_A_DAY;
  const hours = Array.from(
    { length: Math.ceil(parameters.tickHours) },
    (_, back) => (last - back) % HOURS_A_DAY,
  );
  return mean(hours.map((hour) => BY_HOUR[hour]!)) / MEAN_BY_HOUR;
}

/** Those who have a moment for the platform and for others in this step. */
export function visitors(social: Social): number[] {
  const { world, parameters, state } = social;
  const perStep = (parameters.visitsPerDay * parameters.tickHours) / HOURS_A_DAY;
  const chances = Array.from(
    { length: 2 * LARGEST_SHIFT_HOURS + 1 },
    (_, index) => perStep * liveliness(social, index - LARGEST_SHIFT_HOURS),
  );
  return [...world.people.members.keys()].filter((agent) => {
    const pull = PULL_OF_THE_SCREEN[state.posture[agent]!]!;
    if (parameters.rhythm === "always") return pull > 0;
    const chance = chances[world.trait("social.shift", agent).below(chances.length)]!;
    return world.random("social.visit", agent).next() < pull * chance;
  });
}

export function settleAt(
  { state }: Social,
  agent: number,
  { site, isHome, activity }: DataOf<typeof placed>,
): void {
  const isBusy = activity === "work" || activity === "study";
  state.site[agent] = site;
  state.posture[agent] =
    POSTURE[activity === "sleep" ? "asleep" : isBusy ? "busy" : isHome ? "home" : "about"];
}

export function leave({ state }: Social, agent: number): void {
  state.site[agent] = NONE;
  state.posture[agent] = POSTURE.about;
}

export function areTogether({ world, state }: Social, agent: number, other: number): boolean {
  const isAwake = state.posture[other] !== POSTURE.asleep;
  return (
    world.map !== undefined &&
    state.site[agent] !== NONE &&
    state.site[agent] === state.site[other] &&
    isAwake
  );
}

/** With the city off, any two people can meet. */
export function canMeet(social: Social, agent: number, other: number): boolean {
  const { world, parameters } = social;
  if (!parameters.contact.inPerson || !world.people.isPerson(agent) || !world.people.isPerson(other))
    return false;
  return world.map === undefined || areTogether(social, agent, other);
}
