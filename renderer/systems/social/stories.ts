import { useMemo } from "react";
import { toRows, type Columns, type Output } from "../../../engine/api/shared.ts";
import { useEngine } from "../../api/queries.ts";
import type { Results } from "../../study/results.ts";
import type { Run } from "../../study/run-picker.tsx";

type SentStory = Output<"cascades">["stories"][number];
export type Hearer = SentStory["hearers"] extends Columns<infer Row> ? Row : never;
export type Story = Omit<SentStory, "hearers"> & { hearers: Hearer[] };

export const FATES = {
  heard: { label: "Heard it", colour: "#56b4e9" },
  keptQuiet: { label: "Kept it to themselves", colour: "#0072b2" },
  passedOn: { label: "Passed it on", colour: "#d55e00" },
  seed: { label: "Seed", colour: "#a02c8f" },
  refused: { label: "The model refused", colour: "#009e73" },
};
const FATE_NAMES = Object.keys(FATES);

export const EXPOSURE_LEGEND = [{ label: "Not reached", colour: "#a3aab3" }, ...Object.values(FATES)];

export function fateOf({ from, fate, decidedAt, quietAt }: Hearer, time = Infinity): keyof typeof FATES {
  if (from === null) return "seed";
  if (decidedAt !== null && decidedAt <= time) return fate;
  return quietAt !== null && quietAt <= time ? "keptQuiet" : "heard";
}

/** An agent's place in `EXPOSURE_LEGEND` at any moment. */
export function exposureOf({ hearers }: Story) {
  const byAgent = new Map(hearers.map((hearer) => [hearer.agent, hearer]));
  return (agent: number, time: number) => {
    const hearer = byAgent.get(agent);
    return hearer === undefined || hearer.time > time ? 0 : 1 + FATE_NAMES.indexOf(fateOf(hearer, time));
  };
}

/** With its id, where another story has the same title. */
export const nameOf = ({ story, title }: Story, stories: Story[]) =>
  stories.some((other) => other.story !== story && other.title === title) ? `${title} (${story})` : title;

/** Entries for a menu of colourings, in the order of the stories. */
export const storyOptions = (stories: Story[]) =>
  stories.map((each): [string, string] => [`:story ${each.story}`, `Exposure to ${nameOf(each, stories)}`]);

export const hasPlatform = (results: Results, run: Run) =>
  "social" in results.arms.find(({ id }) => id === run.arm)!.systems;

/** There are none until they have arrived, or where the run has no platform. */
export function useStories(run: Run | undefined, results: Results, version: unknown) {
  const enabled = run !== undefined && hasPlatform(results, run);
  const { data, error } = useEngine("cascades", { run: run?.id ?? "" }, { enabled, version });
  const sent = enabled ? data?.stories : undefined;
  const stories = useMemo(
    (): Story[] => sent?.map((story) => ({ ...story, hearers: toRows(story.hearers) })) ?? [],
    [sent],
  );
  return { data, error, stories };
}
