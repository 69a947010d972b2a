import { LineLayer, ScatterplotLayer } from "@deck.gl/layers";
import { rgba, type Rgba } from "../map/colours.ts";
import type { Graph } from "./use-layout.ts";

/** More would be a grey mass, and slow to draw. */
export const MOST_TIES_DRAWN = 3000;
/** Each shows on a dark page and on the white of an export. */
export const LINE_COLOURS = { telling: "#d55e00", cut: "#00a5a5", own: "#767d87" };

export type Pair = [from: number, to: number];

const pointOf = (positions: Float32Array, node: number): [number, number] => [
  positions[2 * node]!,
  positions[2 * node + 1]!,
];

/** Nodes shrink as their number grows. */
const radiusFor = (nodes: number) => Math.min(7, Math.max(1.8, 70 / Math.sqrt(nodes)));

export const pairOf = ({ ends }: Graph, tie: number): Pair => [ends[2 * tie]!, ends[2 * tie + 1]!];

export function lineLayer(id: string, positions: Float32Array, pairs: Pair[], colour: Rgba, width = 1) {
  return new LineLayer<Pair>({
    id,
    data: pairs,
    getSourcePosition: ([from]) => pointOf(positions, from),
    getTargetPosition: ([, to]) => pointOf(positions, to),
    getColor: colour,
    getWidth: width,
    updateTriggers: { getSourcePosition: positions, getTargetPosition: positions },
  });
}

export function nodeLayer(positions: Float32Array, colourOf: (node: number) => Rgba) {
  const length = positions.length / 2;
  return new ScatterplotLayer({
    id: "nodes",
    data: { length, attributes: { getPosition: { value: positions, size: 2 } } },
    getFillColor: (_, { index }) => colourOf(index),
    radiusUnits: "pixels",
    getRadius: radiusFor(length),
    pickable: true,
  });
}

export function ringLayer(id: string, positions: Float32Array, nodes: number[], colour: string, gap: number) {
  return new ScatterplotLayer<number>({
    id,
    data: nodes,
    getPosition: (node) => pointOf(positions, node),
    filled: false,
    stroked: true,
    getLineColor: rgba(colour),
    getLineWidth: 1.5,
    lineWidthUnits: "pixels",
    radiusUnits: "pixels",
    getRadius: radiusFor(positions.length / 2) + gap,
  });
}
