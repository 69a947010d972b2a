import { count, group, oneOf, quantity, text, toggle } from "../../../kernel/parameters.ts";
import { OUTSIDER } from "../../../kernel/people.ts";
import { intervention } from "../../../kernel/system.ts";
import { released } from "../events.ts";
import { send } from "../sending.ts";
import type { Social, Story } from "../state.ts";
import { feel, reach, takeUp } from "./spread.ts";

const settings = group(
  "Release a story",
  "A few seeds hear it and pass it on. Everyone else decides for themselves.",
  {
    text: text({
      title: "The story",
      description: "In full sentences.",
      limit: 2000,
      readBy: "model",
      default: "The town's water will be cut off for a week from Monday.",
    }),
    title: text({
      title: "In a few words",
      description: "How agents refer to it.",
      readBy: "model",
      default: "the story",
    }),
    seeds: count({
      title: "Seeds",
      description: "How many of the agents chosen below start it. 0 means all of them.",
      min: 0,
      max: 100_000,
      default: 3,
    }),
    among: oneOf({
      title: "Seeds are",
      description: "Random seeds are the same agents in every arm.",
      options: { random: "Drawn at random", central: "Those with the most readers" },
      default: "random",
    }),
    how: oneOf({
      title: "Seeds pass it on by",
      description: "A post goes out at once, and telling takes a visit for each contact.",
      options: { post: "Posting it", tell: "Telling contacts" },
      default: "post",
    }),
    intensity: quantity({
      title: "Intensity",
      description: "How lurid it is, from 0 to 1. Rules cannot read, so they go by this.",
      min: 0,
      max: 1,
      default: 0.5,
      readBy: "rules",
    }),
    emotion: oneOf({
      title: "Stirs",
      description: "With cognition on, arousal also raises this emotion.",
      options: {
        anger: "Anger",
        fear: "Fear",
        disgust: "Disgust",
        sadness: "Sadness",
        joy: "Joy",
        surprise: "Surprise",
      },
      default: "anger",
    }),
    isHarmful: toggle({
      title: "It breaks the policy",
      description: "The truth, against which the supervisor's errors are counted.",
      default: true,
    }),
  },
);

function seedsAmong(
  { world }: Social,
  targets: number[],
  id: string,
  wanted: number,
  among: string,
): number[] {
  const audiences = new Uint32Array(world.people.size);
  if (among === "central")
    for (const reader of audiences.keys())
      for (const source of world.network.sourcesOf(reader)) audiences[source]! += 1;
  const lots = targets.map((agent) => ({
    agent,
    lot: world.trait(`social.seed.${id}`, agent).next() + audiences[agent]!,
  }));
  const seeds = lots.sort((a, b) => b.lot - a.lot).slice(0, wanted || undefined);
  return seeds.map(({ agent }) => agent).sort((a, b) => a - b);
}

export const release = intervention(
  settings,
  function* (social: Social, { seeds: wanted, among, how, ...content }, targets, { id }) {
    const { world, state } = social;
    const { size } = world.people;
    if (!state.stories.some((story) => story.id === id)) {
      const blank = {
        stance: new Uint8Array(size),
        depth: new Int32Array(size),
        generations: [],
        delays: [],
      };
      const story: Story = {
        id,
        ...content,
        ...blank,
        releasedAt: world.now,
        measured: 0,
        unfelt: new Set(),
        tellers: new Map(),
      };
      state.stories.push(story);
      world.record(released, OUTSIDER, OUTSIDER, {
        story: id,
        title: story.title,
        text: story.text,
        isHarmful: story.isHarmful,
      });
    }
    const story = state.stories.find((each) => each.id === id)!;
    const seeds = seedsAmong(social, targets, id, wanted, among);
    for (const agent of seeds) reach(social, story, agent);
    yield* feel(
      social,
      seeds.map((agent) => ({ agent, story, isLabelled: false })),
    );
    yield* send(
      social,
      seeds.flatMap((agent) => takeUp(social, story, agent, how === "post", "")),
    );
  },
);
