import type { Output } from "../../../../engine/api/shared.ts";
import type { LegendItem } from "../../../charts/figure.ts";
import { drawingLegend } from "../../../map/drawing-layers.ts";
import { ARC_COLOURS, heatLegend, LOAD_LEGEND, PLACE_LEGEND, type Palette } from "./palettes.ts";

export const LAYER_TITLES = {
  agents: "Agents",
  heat: "Activity heat",
  arcs: "Flows",
  load: "Street load",
  places: "Places",
};
export type LayerName = keyof typeof LAYER_TITLES;
export type MapRun = Output<"mapRun">;

export function colouringsOf({ columns }: MapRun): [string, string][] {
  return [
    [":mode", "Mode of travel"],
    [":need", "Need being met"],
    [":car", "Car (modelled)"],
    [":occupation", "Occupation (modelled)"],
    [":district", "Home district"],
    ...columns.map(({ id, title }): [string, string] => [id, title]),
  ];
}

export interface LegendGroup {
  title: string;
  items: LegendItem[];
}

export function legendOf(shown: LayerName[], run: MapRun, palette: Palette): LegendGroup[] {
  const groups: Record<LayerName, LegendGroup> = {
    agents: { title: "Agents", items: palette.legend },
    heat: { title: "Agents away from home, per hexagon", items: heatLegend(run.names.length) },
    arcs: {
      title: "Trips between districts in the past hour, wider for more",
      items: [
        { label: "From", colour: ARC_COLOURS.source },
        { label: "To", colour: ARC_COLOURS.target },
      ],
    },
    load: { title: "Share of capacity used in the past hour", items: LOAD_LEGEND },
    places: { title: "Places", items: PLACE_LEGEND },
  };
  const drawn = { title: "Drawn", items: drawingLegend(run.drawings) };
  return [...shown.map((name) => groups[name]), drawn].filter(({ items }) => items.length > 0);
}
