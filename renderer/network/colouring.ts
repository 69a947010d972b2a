import { interpolateRdYlBu, interpolateYlOrRd } from "d3-scale-chromatic";
import { useMemo } from "react";
import { useEngine } from "../api/queries.ts";
import type { LegendItem } from "../charts/figure.ts";
import { GREY } from "../map/colours.ts";
import { EXPOSURE_LEGEND, exposureOf, storyOptions, type Story } from "../systems/social/stories.ts";
import type { Graph } from "./use-layout.ts";

const CLASSES = 5;

/** Classes of nodes at one moment. */
export interface Colouring {
  title: string;
  legend: LegendItem[];
  classOf: (node: number) => number;
  story?: Story;
}

export function colouringsOf({ variables }: Graph, stories: Story[]): [string, string][] {
  return [...storyOptions(stories), ...variables.map(({ id, title }): [string, string] => [id, title])];
}

/** An attitude has two sides, and anything else runs from little to much. */
function legendOf({ id, range: [low, high] }: Graph["variables"][number]): LegendItem[] {
  const edge = (index: number) => Number((low + ((high - low) * index) / CLASSES).toPrecision(3));
  const ramp = id.includes("attitude")
    ? interpolateRdYlBu
    : (share: number) => interpolateYlOrRd(0.15 + 0.85 * share);
  return Array.from({ length: CLASSES }, (_, index) => ({
    label: `${edge(index)} to ${edge(index + 1)}`,
    colour: id.includes("attitude") && 2 * index === CLASSES - 1 ? GREY : ramp(index / (CLASSES - 1)),
  }));
}

export function useColouring(
  run: string,
  graph: Graph,
  stories: Story[],
  by: string,
  time: number,
): Colouring {
  const story = stories[storyOptions(stories).findIndex(([id]) => id === by)];
  const variable = graph.variables.find(({ id }) => id === by);
  const levels = useEngine("levels", { run, variable: by, time }, { enabled: variable !== undefined }).data;
  const exposure = useMemo(() => story && exposureOf(story), [story]);
  const values = levels?.variable === by ? levels.values : undefined;
  const storyTime = exposure ? time : 0;
  return useMemo(() => {
    if (exposure)
      return {
        title: "Exposure",
        legend: story!.hearers.some(({ fate }) => fate === "refused")
          ? EXPOSURE_LEGEND
          : EXPOSURE_LEGEND.slice(0, -1),
        classOf: (node) => exposure(node, storyTime),
        story,
      };
    if (!variable) return { title: "", legend: [{ label: "Agent", colour: GREY }], classOf: () => 0 };
    const [low, high] = variable.range;
    const classOf = (node: number) =>
      Math.min(CLASSES - 1, Math.floor((CLASSES * ((values?.[node] ?? low) - low)) / (high - low))) || 0;
    return { title: variable.title, legend: legendOf(variable), classOf };
  }, [exposure, story, storyTime, variable, values]);
}
