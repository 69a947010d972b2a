import { HexagonLayer } from "@deck.gl/aggregation-layers";
import type { PickingInfo } from "@deck.gl/core";
import { ArcLayer, PathLayer, ScatterplotLayer } from "@deck.gl/layers";
import {
  ACTIVITY_LEGEND,
  PLACE_KINDS,
  STATES,
  type LonLat,
  type Output,
} from "../../../../engine/api/shared.ts";
import { count, percent, plural } from "../../../app/format.ts";
import type { Basemap } from "../../../map/basemap-style.ts";
import { rgba } from "../../../map/colours.ts";
import {
  ARC_COLOURS,
  HEAT_COLOURS,
  heatStep,
  loadColour,
  placeColour,
  STATE_COLOURS,
  type Palette,
} from "./palettes.ts";
import type { Frame } from "./use-frame.ts";

type Flows = Output<"mapFlows">;
type Arc = Flows["arcs"][number];
type Load = Flows["loads"][number];
type Place = Basemap["places"][number];

export const AGENTS = "agents";
const STATE_NAMES = Object.keys(STATES);
const [HOME, STAYING] = [STATE_NAMES.indexOf("home"), STATE_NAMES.indexOf("staying")];
const HEXAGON_METRES = 150;
/** Layers are drawn in their order, whatever their height. */
const FLAT = { parameters: { depthCompare: "always" } } as const;

export const positionOf = ({ positions }: Frame, agent: number): LonLat => [
  positions[2 * agent]!,
  positions[2 * agent + 1]!,
];
export const isMoving = ({ states }: Frame, agent: number) =>
  states[agent] !== HOME && states[agent] !== STAYING;

export function agentLayers(frame: Frame, { legend, classOf }: Palette) {
  const [solid, faint] = [1, 0.6].map((opacity) => legend.map(({ colour }) => rgba(colour, opacity)));
  const { trails } = frame;
  return [
    new PathLayer({
      id: "trails",
      data: {
        length: trails.agents.length,
        startIndices: trails.starts,
        attributes: { getPath: { value: trails.positions, size: 2 } },
      },
      _pathType: "open",
      getColor: (_, { index }) => faint![classOf(frame, trails.agents[index]!)]!,
      widthUnits: "pixels",
      getWidth: 2,
      ...FLAT,
    }),
    new ScatterplotLayer({
      id: AGENTS,
      data: { length: frame.states.length, attributes: { getPosition: { value: frame.positions, size: 2 } } },
      getFillColor: (_, { index }) => (isMoving(frame, index) ? solid : faint)![classOf(frame, index)]!,
      getRadius: 7,
      radiusMinPixels: 2.3,
      radiusMaxPixels: 7,
      // An outline in their own colour makes those who travel larger at any zoom.
      stroked: true,
      getLineColor: (_, { index }) => solid![classOf(frame, index)]!,
      getLineWidth: (_, { index }) => (isMoving(frame, index) ? 2.6 : 0),
      lineWidthUnits: "pixels",
      pickable: true,
      ...FLAT,
    }),
  ];
}

export function heatLayer(frame: Frame) {
  const out = [...frame.states.keys()].filter((agent) => frame.states[agent] !== HOME);
  return new HexagonLayer<LonLat>({
    id: "heat",
    data: out.map((agent) => positionOf(frame, agent)),
    getPosition: (at) => at,
    gpuAggregation: false,
    radius: HEXAGON_METRES,
    colorRange: HEAT_COLOURS.map((colour) => rgba(colour)),
    colorDomain: [1, 1 + HEAT_COLOURS.length * heatStep(frame.states.length)],
    material: false,
    opacity: 0.5,
    pickable: true,
    ...FLAT,
  });
}

export function arcLayer(arcs: Arc[]) {
  const most = arcs[0]?.trips ?? 1;
  return new ArcLayer<Arc>({
    id: "arcs",
    data: arcs,
    getSourcePosition: ({ source }) => source,
    getTargetPosition: ({ target }) => target,
    getSourceColor: rgba(ARC_COLOURS.source, 0.75),
    getTargetColor: rgba(ARC_COLOURS.target, 0.75),
    getWidth: ({ trips }) => 0.5 + (8 * trips) / most,
    // Laid on their side, arcs show from above, and the two directions part.
    getTilt: 80,
    getHeight: 0.3,
    pickable: true,
    ...FLAT,
  });
}

export function loadLayer(loads: Load[]) {
  return new PathLayer<Load>({
    id: "load",
    data: loads,
    getPath: ({ path }) => path,
    getColor: ({ vehicles, capacity }) => rgba(loadColour(vehicles / capacity)),
    getWidth: ({ vehicles, capacity }) => 1.5 + 4 * Math.min(1, vehicles / capacity),
    widthUnits: "pixels",
    pickable: true,
    ...FLAT,
  });
}

export function placeLayer(places: Place[]) {
  return new ScatterplotLayer<Place>({
    id: "places",
    data: places,
    getPosition: ({ at }) => at,
    getLineColor: ({ kind }) => rgba(placeColour(kind)),
    getFillColor: ({ kind }) => rgba(placeColour(kind), 0.25),
    stroked: true,
    lineWidthMinPixels: 1,
    radiusUnits: "pixels",
    getRadius: 3,
    pickable: true,
    ...FLAT,
  });
}

/** The chosen agent's way so far today, and a ring around them. */
export function chosenLayers(at: LonLat, legs: Output<"agentDay">["legs"], ink: string) {
  return [
    new PathLayer<(typeof legs)[number]>({
      id: "day",
      data: legs,
      getPath: ({ path }) => path,
      getColor: ({ mode }) => rgba(STATE_COLOURS[mode]),
      widthUnits: "pixels",
      getWidth: 5,
      capRounded: true,
      jointRounded: true,
      ...FLAT,
    }),
    new ScatterplotLayer<LonLat>({
      id: "chosen",
      data: [at],
      getPosition: (position) => position,
      getLineColor: rgba(ink),
      filled: false,
      stroked: true,
      lineWidthMinPixels: 2.5,
      radiusUnits: "pixels",
      getRadius: 10,
      ...FLAT,
    }),
  ];
}

export function describe(
  { layer, index, object }: PickingInfo,
  frame: Frame,
  names: string[],
  palette: Palette,
): string | undefined {
  switch (layer?.id) {
    case AGENTS: {
      const state = Object.values(STATES)[frame.states[index]!]!;
      const notes = new Set([
        state,
        ACTIVITY_LEGEND[frame.activities[index]!]!.title,
        palette.legend[palette.classOf(frame, index)]?.label,
      ]);
      return `${names[index]}\n${[...notes].join(" · ")}`;
    }
    case "heat":
      return `${plural((object as { count: number }).count, "agent")} away from home`;
    case "arcs": {
      const { from, to, trips } = object as Arc;
      return `${from} to ${to}\n${plural(trips, "trip")} in the past hour`;
    }
    case "load": {
      const { name, vehicles, capacity } = object as Load;
      return `${name || "Unnamed street"}\n${count(vehicles)} vehicles in the past hour, ${percent(vehicles / capacity)} of capacity`;
    }
    case "places": {
      const { name, kind } = object as Place;
      return [name, PLACE_KINDS[kind]].filter(Boolean).join("\n");
    }
    default:
      return undefined;
  }
}
