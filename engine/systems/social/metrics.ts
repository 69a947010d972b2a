import { medianSorted, sum } from "simple-statistics";
import { HOUR } from "../../kernel/calendar.ts";
import { metricsNamed } from "../../kernel/metric.ts";
import type { TimelineEntry } from "../../kernel/timeline.ts";
import { arousal, MOST_AROUSED } from "./events.ts";
import { ACT, DEEDS, MEASURES, type Act } from "./journals.ts";
import { STANCE, type Social, type Story } from "./state.ts";

const ERRORS = { falseAlarms: "Wrongly flagged", misses: "Missed" };

const metric = metricsNamed("social");

const ofStory = (name: string, title: string, unit: string, description: string) =>
  metric(name, title, unit, description, { title: "Story" });

const STORY = {
  reach: ofStory("reach", "Reach", "share", "Share of agents whom the story has reached, seeds included."),
  speed: ofStory(
    "speed",
    "Speed",
    "agents an hour",
    "Agents newly reached in the last step, per hour, seeds aside.",
  ),
  delay: ofStory(
    "delay",
    "Time to hear",
    "hours",
    "Median time from the release until an agent heard it, among those who have, seeds aside.",
  ),
  reproduction: ofStory(
    "reproduction",
    "Reproduction number",
    "agents",
    "Agents first reached by each of those who had it from a seed.",
  ),
  depth: ofStory("depth", "Cascade depth", "tellings", "The longest chain of first tellings from a seed."),
  breadth: ofStory("breadth", "Cascade breadth", "agents", "The most agents at one depth."),
  passedOn: ofStory("passedOn", "Passed it on", "agents", "Agents who have passed it on, seeds included."),
  keptQuiet: ofStory(
    "keptQuiet",
    "Kept it to themselves",
    "agents",
    "Agents who chose not to pass it on, and have not since.",
  ),
  refusals: ofStory(
    "refusals",
    "Refusals",
    "agents",
    "Agents who chose to pass it on, and for whom the model refused to write it.",
  ),
};
const intensity = metric(
  "intensity",
  "Emotional intensity",
  "0 to 1",
  "Mean arousal by stories over all agents, from 0 to 1.",
);
const exposures = metric(
  "exposures",
  "Exposures",
  "exposures",
  "How often a message has reached someone so far.",
);
const strength = metric("strength", "Strength of ties", "points", "Mean over all ties, from 0 to 100.");
const activity = metric("activity", "Activity", "acts", "What agents have done so far.", {
  title: "Act",
  parts: Object.values(DEEDS),
});
const moderation = metric(
  "moderation",
  "Moderation",
  "actions",
  "What the supervisor has done so far, and its errors.",
  {
    title: "Action",
    parts: [...Object.values(MEASURES), ...Object.values(ERRORS)],
  },
);

export const METRICS = [...Object.values(STORY), intensity, exposures, strength, activity, moderation];

export function parts(_: unknown, timeline: TimelineEntry[]) {
  const stories = timeline
    .filter(({ action }) => action === "social.release")
    .map(({ id }): [string, string] => [id, id]);
  return Object.fromEntries(Object.values(STORY).map(({ id }) => [id, stories]));
}

function measureStory({ world, parameters }: Social, story: Story): void {
  const { id, generations, delays, stance } = story;
  const stances = Object.values(STANCE).map(() => 0);
  for (const code of stance) stances[code]! += 1;
  const breadth = generations.reduce((most, size) => Math.max(most, size), 0);
  // Seeds have no choice, and later generations run short of people who have not heard.
  const [, firstHand = 0, secondHand = 0] = generations;
  const values: Record<keyof typeof STORY, number | undefined> = {
    reach: sum(generations) / world.people.size,
    speed: (delays.length - story.measured) / parameters.tickHours,
    delay: delays.length > 0 ? medianSorted(delays) / HOUR : undefined,
    reproduction: firstHand > 0 ? secondHand / firstHand : undefined,
    depth: Math.max(0, generations.length - 1),
    breadth,
    passedOn: stances[STANCE.passedOn],
    keptQuiet: stances[STANCE.keptQuiet],
    refusals: stances[STANCE.refused],
  };
  story.measured = delays.length;
  for (const [name, value] of Object.entries(values))
    if (value !== undefined) world.measure(STORY[name as keyof typeof STORY], value, id);
}

export function measure(social: Social): void {
  const { world, state } = social;
  const { people, network } = world;
  for (const story of state.stories) measureStory(social, story);
  const aroused =
    state.stories.length === 0 ? 0 : sum(people.members.map((_, agent) => world.level(arousal, agent)!));
  world.measure(intensity, aroused / people.size / MOST_AROUSED);
  world.measure(exposures, state.totals[ACT.exposure]!);
  let total = 0;
  for (const tie of network.ties) total += tie.strength;
  world.measure(strength, total / network.ties.size || 0);

  for (const [act, title] of Object.entries(DEEDS))
    world.measure(activity, state.totals[ACT[act as Act]]!, title);
  for (const [act, title] of Object.entries(MEASURES))
    world.measure(moderation, state.totals[ACT[act as Act]]!, title);
  for (const [error, title] of Object.entries(ERRORS))
    world.measure(moderation, state.errors[error as keyof typeof ERRORS], title);
}
