import { HOUR } from "../../kernel/calendar.ts";
import { EMOTIONS, type Emotion, type Stirs } from "../../kernel/self/impact.ts";
import { clamp } from "../../kernel/shares.ts";
import { SCALE_MAX } from "./parameters.ts";
import { ABSENT, type Cognition } from "./state.ts";
import { EMOTION } from "./variables.ts";

/** How far each emotion is above the baseline, from 0 to 1. All are 0 with emotions off. */
export type Mood = Record<Exclude<Emotion, "surprise">, number>;

const LIKING = { rate: 0.4, pointsPerPleasure: 2.5 };

export const hundredths = (value: number) => Math.round(100 * value) / 100;
export const withinScale = (value: number) => clamp(value, 0, SCALE_MAX);

export function stir(
  { world, parameters }: Cognition,
  agent: number,
  stirs: Stirs | undefined,
  times = 1,
): void {
  if (stirs === undefined || !parameters.parts.emotions) return;
  for (const emotion of EMOTIONS) {
    const rise = stirs[emotion];
    if (!rise) continue;
    // Another system may start, and stir, before this one has.
    const level = world.level(EMOTION[emotion], agent) ?? parameters.emotions.baseline;
    world.track(EMOTION[emotion], agent, hundredths(withinScale(level + times * rise)));
  }
}

export function moodOf({ world }: Cognition, agent: number): Mood {
  return {
    sadness: world.excess(EMOTION.sadness, agent),
    joy: world.excess(EMOTION.joy, agent),
    fear: world.excess(EMOTION.fear, agent),
    disgust: world.excess(EMOTION.disgust, agent),
    anger: world.excess(EMOTION.anger, agent),
  };
}

/** From −1 for someone who would rather be left alone to 1 for someone in high spirits. */
export function spiritsOf(cognition: Cognition, agent: number): number {
  const { joy, sadness, fear, disgust, anger } = moodOf(cognition, agent);
  return joy - Math.max(sadness, fear, disgust, anger);
}

/** Lets every variable that strains, such as an unmet need, do what it does in so many seconds. */
export function feelStrains(cognition: Cognition, seconds: number): void {
  const { world, state } = cognition;
  for (const { variable, parameters } of world.selves.levels.variables) {
    if (variable.strain === undefined) continue;
    for (let agent = 0; agent < world.people.size; agent++) {
      // A need is on record as of the agent's last decision, which says nothing of someone who is asleep.
      if (world.map && state.site[agent] === ABSENT) continue;
      const level = world.level(variable, agent);
      if (level !== undefined) stir(cognition, agent, variable.strain(level, parameters), seconds / HOUR);
    }
  }
}

/** Likings move toward what an experience suggests and do not add up, or all would end at the top of the scale. */
export function liking({ before, usual }: { before: number; usual: number }, pleasure: number): number {
  return withinScale(before + LIKING.rate * (usual + LIKING.pointsPerPleasure * pleasure - before));
}
