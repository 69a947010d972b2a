import { interpolateViridis, schemePurples, schemeYlOrRd } from "d3-scale-chromatic";
import {
  ACTIVITY_LEGEND,
  MOTIVE_TITLES,
  PLACE_KINDS,
  STATES,
  type Output,
} from "../../../../engine/api/shared.ts";
import { capitalized, percent } from "../../../app/format.ts";
import type { LegendItem } from "../../../charts/figure.ts";
import { DISTINCT, GREY } from "../../../map/colours.ts";
import { EXPOSURE_LEGEND, exposureOf, type Story } from "../../social/stories.ts";
import type { Frame } from "./use-frame.ts";

export const STATE_COLOURS: Record<keyof typeof STATES, string> = {
  home: GREY,
  staying: "#7a5cc7",
  walk: "#009e73",
  drive: "#d55e00",
  bus: "#0072b2",
  taxi: "#e6b400",
  waiting: "#e07fb4",
};
export const MOTIVE_COLOURS: Record<keyof typeof MOTIVE_TITLES, string> = {
  hunger: "#e69f00",
  energy: GREY,
  safety: "#d5301e",
  commitment: "#0072b2",
  social: "#cc79a7",
  growth: "#009e73",
};
export const ARC_COLOURS = { source: "#56b4e9", target: "#d55e00" };
export const HEAT_COLOURS = schemePurples[7]!.slice(2);
const LOAD_COLOURS = schemeYlOrRd[6]!.slice(1);
const KINDS = Object.keys(PLACE_KINDS);

const legendOf = <Key extends string>(titles: Record<Key, string>, colours: Record<Key, string>) =>
  (Object.keys(titles) as Key[]).map((key) => ({ label: titles[key], colour: colours[key] }));

/** Classes of agents, and the class of each in a frame. */
export interface Palette {
  legend: LegendItem[];
  classOf: (frame: Frame, agent: number) => number;
}

export const BY_MODE: Palette = {
  legend: legendOf(STATES, STATE_COLOURS),
  classOf: ({ states }, agent) => states[agent]!,
};

const MOTIVE_CODES = ACTIVITY_LEGEND.map(({ motive }) => Object.keys(MOTIVE_TITLES).indexOf(motive));
export const BY_NEED: Palette = {
  legend: legendOf(MOTIVE_TITLES, MOTIVE_COLOURS),
  classOf: ({ activities }, agent) => MOTIVE_CODES[activities[agent]!]!,
};

export function byAttribute({ labels, isOrdered, codes, hasRest }: Output<"mapColouring">): Palette {
  const colourOf = (index: number) =>
    isOrdered ? interpolateViridis((0.9 * index) / (labels.length - 1)) : DISTINCT[index]!;
  const legend = labels.map((label, index) => ({ label, colour: colourOf(index) }));
  return {
    legend: hasRest ? [...legend, { label: "Other or unknown", colour: GREY }] : legend,
    classOf: (_, agent) => codes[agent] ?? 0,
  };
}

/** In a run that lacks the story, it has reached nobody. */
export function byExposure(story: Story | undefined): Palette {
  const exposure = story && exposureOf(story);
  return { legend: EXPOSURE_LEGEND, classOf: ({ time }, agent) => exposure?.(agent, time) ?? 0 };
}

export const placeColour = (kind: string) => DISTINCT[KINDS.indexOf(kind)]!;
export const PLACE_LEGEND = KINDS.map((kind) => ({
  label: capitalized(kind),
  colour: placeColour(kind),
}));

export const loadColour = (share: number) =>
  LOAD_COLOURS[Math.min(LOAD_COLOURS.length - 1, Math.floor(share * LOAD_COLOURS.length))]!;
export const LOAD_LEGEND = LOAD_COLOURS.map((colour, index) => ({
  label: `from ${percent(index / LOAD_COLOURS.length)}`,
  colour,
}));

/** Agents to a step of the heat's scale. It stays the same through a run, so that hours can be compared. */
export const heatStep = (agents: number) => Math.ceil(agents / 1000);
export const heatLegend = (agents: number) =>
  HEAT_COLOURS.map((colour, index) => ({ label: `${1 + index * heatStep(agents)}+`, colour }));
