import type { Layer } from "@deck.gl/core";
import { PolygonLayer, ScatterplotLayer, TextLayer } from "@deck.gl/layers";
import type { DrawnArea, DrawnSpot, LonLat } from "../../engine/api/shared.ts";
import { FONT } from "../app/theme.ts";
import { rgba } from "./colours.ts";

const COLOURS = ["#c23b54", "#17707a", "#8a6d3b"];

/** The shapes of one parameter that is drawn on the map. */
export interface Drawing {
  title: string;
  shapes: (DrawnArea | DrawnSpot)[];
}

export const drawingColour = (index: number) => COLOURS[index % COLOURS.length]!;

export function drawingLegend(drawings: Drawing[]) {
  return drawings.flatMap(({ title, shapes: [first] }, index) =>
    first ? [{ label: title, colour: drawingColour(index), isOutline: "outline" in first }] : [],
  );
}

function anchorOf(shape: DrawnArea | DrawnSpot): LonLat {
  if ("at" in shape) return shape.at;
  const mean = (axis: 0 | 1) =>
    shape.outline.reduce((sum, corner) => sum + corner[axis], 0) / shape.outline.length;
  return [mean(0), mean(1)];
}

export function drawingLayers(drawings: Drawing[]): Layer[] {
  return drawings.flatMap(({ title, shapes }, index) => {
    const colour = drawingColour(index);
    const outlined = { stroked: true, lineWidthUnits: "pixels", getLineWidth: 2 } as const;
    return [
      new PolygonLayer<DrawnArea>({
        id: `${title} areas`,
        data: shapes.filter((shape) => "outline" in shape),
        getPolygon: ({ outline }) => outline,
        getFillColor: rgba(colour, 0.08),
        getLineColor: rgba(colour),
        ...outlined,
      }),
      new ScatterplotLayer<DrawnSpot>({
        id: `${title} spots`,
        data: shapes.filter((shape) => "at" in shape),
        getPosition: ({ at }) => at,
        radiusUnits: "pixels",
        getRadius: 9,
        getFillColor: rgba(colour),
        getLineColor: rgba("white"),
        ...outlined,
      }),
      new TextLayer<DrawnArea | DrawnSpot>({
        id: `${title} names`,
        data: shapes,
        getPosition: anchorOf,
        getText: ({ name }) => name,
        getPixelOffset: [0, -20],
        getSize: 12,
        getColor: rgba("white"),
        background: true,
        getBackgroundColor: rgba(colour),
        backgroundPadding: [4, 2],
        characterSet: "auto",
        fontFamily: FONT,
        fontWeight: 600,
      }),
    ];
  });
}
