import { EMOTIONS } from "../../../kernel/self/impact.ts";
import { NEED } from "../../city/events.ts";
import { EMOTION } from "../../cognition/events.ts";
import { attitude } from "../../opinion/events.ts";
import { WIDEST_GAP } from "../interest.ts";
import { SUBJECTS, type Subject } from "../journals.ts";
import type { Social } from "../state.ts";

/** A need or an emotion at its height is this many times as pressing as small talk. */
const URGE_AT_ITS_HEIGHT = 4;
const NOTICEABLE = { need: 0.5, emotion: 0.1 };
const NEEDS = Object.keys(NEED) as (keyof typeof NEED)[];

export interface Concern {
  subject: Subject;
  about: string;
  urge: number;
}

/** How far a need is from being met well enough to go unnoticed, from 0 to 1. */
export function want({ world }: Social, need: keyof typeof NEED, agent: number): number {
  return Math.max(0, 1 - (world.level(NEED[need], agent) ?? 1) / NOTICEABLE.need);
}

export function strongestFeeling({ world }: Social, agent: number): number {
  if (!world.selves.levels.has(EMOTION.joy.id)) return 0;
  return Math.max(...EMOTIONS.map((emotion) => world.excess(EMOTION[emotion], agent)));
}

/** What is on the agent's mind, from whichever of the city, cognition and opinion are on. */
export function concernsOf(social: Social, agent: number): Concern[] {
  const { world, state } = social;
  const concerns: Concern[] = [{ subject: "day", about: SUBJECTS.day, urge: 1 }];
  const add = (subject: Subject, urge: number, about = SUBJECTS[subject]) =>
    concerns.push({ subject, about, urge });
  for (const need of NEEDS) {
    const lack = want(social, need, agent);
    if (lack > 0) add(need, URGE_AT_ITS_HEIGHT * lack);
  }
  for (const emotion of EMOTIONS) {
    const excess = world.excess(EMOTION[emotion], agent);
    if (excess >= NOTICEABLE.emotion) add(emotion, URGE_AT_ITS_HEIGHT * excess);
  }
  const thought = state.thoughts.get(agent);
  if (thought !== undefined) add("thought", 1, thought);

  const view = world.level(attitude, agent);
  if (view !== undefined) {
    const { parameters } = world.selves.levels.variables.find(({ variable }) => variable.id === attitude.id)!;
    const words = attitude.words(view, parameters as Parameters<typeof attitude.words>[1]);
    // The further from neutral, the more it presses.
    add("view", 1 / 2 + Math.abs((2 * view) / WIDEST_GAP - 1), `your opinion (${words})`);
  }
  return concerns;
}
