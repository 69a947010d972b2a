import { useState } from "react";
import {
  ACTIVITY_LEGEND,
  PLACE_KINDS,
  STATES,
  type LonLat,
  type Output,
} from "../../../../engine/api/shared.ts";
import { percent } from "../../../app/format.ts";
import { whole, words } from "../../../charts/columns.tsx";
import type { Basemap } from "../../../map/basemap-style.ts";
import { DrawnAgents } from "../../../widgets/canvas-table.tsx";
import { Heading } from "../../../widgets/layout.tsx";
import { RowTable } from "../../../widgets/row-table.tsx";
import { Select } from "../../../widgets/select.tsx";
import { positionOf } from "./layers.ts";
import { BY_MODE, type Palette } from "./palettes.ts";
import { LAYER_TITLES, type LayerName } from "./settings.ts";
import type { Frame } from "./use-frame.ts";

/** About ten metres. */
const DECIMALS = 4;
const POSITION = "Latitude, longitude (°)";
const inDegrees = ([longitude, latitude]: LonLat) =>
  `${latitude.toFixed(DECIMALS)}, ${longitude.toFixed(DECIMALS)}`;

interface Props {
  title: string;
  names: string[];
  frame: Frame;
  flows: Output<"mapFlows"> | undefined;
  places: Basemap["places"];
  shown: LayerName[];
  palette: Palette;
  onChoose: (agent: number) => void;
}

/** What the map shows, in words, a layer at a time. The heat is made of the agents' positions. */
export function MapTable({ title, names, frame, flows, places, shown, palette, onChoose }: Props) {
  const [picked, setPicked] = useState<string>();
  const layers = [...new Set<LayerName>(["agents", ...shown])].filter((name) => name !== "heat");
  const layer = layers.find((name) => name === picked) ?? "agents";
  const label = `${LAYER_TITLES[layer]}: ${title}`;
  const classOf = (agent: number) => palette.legend[palette.classOf(frame, agent)]?.label ?? "–";

  const tables = {
    agents: (
      <DrawnAgents
        label={label}
        names={names}
        classOf={classOf}
        columns={[
          { heading: "Activity", cell: (agent) => ACTIVITY_LEGEND[frame.activities[agent]!]?.title },
          { heading: "State", cell: (agent) => Object.values(STATES)[frame.states[agent]!] },
          ...(palette === BY_MODE ? [] : [{ heading: "Coloured as", cell: classOf }]),
          { heading: POSITION, isNumber: true, cell: (agent) => inDegrees(positionOf(frame, agent)) },
        ]}
        onChoose={onChoose}
      />
    ),
    arcs: (
      <RowTable
        label={label}
        rows={flows?.arcs ?? []}
        columns={[words("from", "From"), words("to", "To"), whole("trips", "Trips in the past hour")]}
      />
    ),
    load: (
      <RowTable
        label={label}
        rows={flows?.loads.toSorted((a, b) => b.vehicles / b.capacity - a.vehicles / a.capacity) ?? []}
        columns={[
          { heading: "Street", cell: ({ name }) => name || "Unnamed street" },
          whole("vehicles", "Vehicles in the past hour"),
          {
            heading: "Capacity used (%)",
            isNumber: true,
            cell: ({ vehicles, capacity }) => percent(vehicles / capacity),
          },
        ]}
      />
    ),
    places: (
      <RowTable
        label={label}
        rows={places}
        columns={[
          { heading: "Place", cell: ({ name }) => name || "Unnamed" },
          { heading: "Kind", cell: ({ kind }) => PLACE_KINDS[kind] },
          { heading: POSITION, isNumber: true, cell: ({ at }) => inDegrees(at) },
        ]}
      />
    ),
  };
  return (
    <>
      <Heading
        level="h2"
        title={title}
        actions={
          layers.length > 1 && (
            <Select
              label="Layer"
              value={layer}
              options={layers.map((name) => [name, LAYER_TITLES[name]])}
              onChange={setPicked}
              sx={{ width: 150 }}
            />
          )
        }
      />
      {tables[layer]}
    </>
  );
}
