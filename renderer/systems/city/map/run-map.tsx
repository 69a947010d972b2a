import { Typography } from "@mui/material";
import { useEffect, useMemo } from "react";
import { ACTIVITY_LEGEND } from "../../../../engine/api/shared.ts";
import { useEngine } from "../../../api/queries.ts";
import { count, moment } from "../../../app/format.ts";
import { useIsDark } from "../../../app/theme.ts";
import type { Camera } from "../../../map/camera.ts";
import { drawingLayers } from "../../../map/drawing-layers.ts";
import { MapCanvas } from "../../../map/map-canvas.tsx";
import { useLaggingTime, type Clock } from "../../../study/clock.ts";
import { TableOverCanvas } from "../../../widgets/canvas-table.tsx";
import { Row, Swatch, Waiting } from "../../../widgets/layout.tsx";
import { Overlay } from "../../../widgets/overlay.tsx";
import { closeUpOf } from "./close-up.ts";
import {
  agentLayers,
  AGENTS,
  arcLayer,
  chosenLayers,
  describe,
  heatLayer,
  isMoving,
  loadLayer,
  placeLayer,
  positionOf,
} from "./layers.ts";
import { MapTable } from "./map-table.tsx";
import type { Palette } from "./palettes.ts";
import type { LayerName, MapRun } from "./settings.ts";
import { useFrame } from "./use-frame.ts";

const TRAIL_SECONDS = 150;

interface Props {
  run: MapRun;
  arm: { title: string; colour: string };
  clock: Clock;
  camera: Camera;
  shown: LayerName[];
  palette: Palette;
  chosen: number | undefined;
  isFollowing: boolean;
  isTable: boolean;
  onChoose: (agent: number) => void;
}

/** One run at the clock's time. */
export function RunMap(props: Props) {
  const { run, arm, clock, camera, shown, palette, chosen, isFollowing, isTable, onChoose } = props;
  const { run: id, latestTime } = run;
  const isDark = useIsDark();
  const time = useLaggingTime(clock)!;
  const { data: basemap, error } = useEngine(
    "runBasemap",
    { run: id },
    { isLasting: true, key: run.city.id },
  );
  const { frame, error: frameError } = useFrame(
    id,
    clock,
    shown.includes("agents") ? TRAIL_SECONDS : 0,
    latestTime,
  );
  const version = Math.min(time, latestTime);
  const flows = useEngine(
    "mapFlows",
    { run: id, time },
    { version, enabled: shown.includes("arcs") || shown.includes("load") },
  ).data;
  const day = useEngine(
    "agentDay",
    { run: id, agent: chosen ?? 0, time },
    { version, enabled: chosen !== undefined },
  ).data;
  const isChosenHere = frame !== undefined && chosen !== undefined && chosen < frame.states.length;

  useEffect(() => {
    if (isFollowing && isChosenHere) camera.centreOn(positionOf(frame, chosen));
  }, [camera, frame, chosen, isChosenHere, isFollowing]);
  const drawings = useMemo(() => drawingLayers(run.drawings), [run.drawings]);
  // The screen is drawn again at every report of progress, and the agents need not be.
  const agents = useMemo(() => frame && agentLayers(frame, palette), [frame, palette]);
  if (!basemap || !frame || error) return <Waiting error={error ?? frameError ?? null} />;

  const layers = [
    shown.includes("heat") && heatLayer(frame),
    shown.includes("load") && flows && loadLayer(flows.loads),
    shown.includes("places") && placeLayer(basemap.places),
    drawings,
    shown.includes("agents") && agents,
    shown.includes("arcs") && flows && arcLayer(flows.arcs),
    isChosenHere && chosenLayers(positionOf(frame, chosen), day?.legs ?? [], isDark ? "white" : "black"),
  ];
  const moving = frame.states.filter((_, agent) => isMoving(frame, agent)).length;
  const evacuated = frame.activities.filter(
    (code, agent) => ACTIVITY_LEGEND[code]!.name === "shelter" && !isMoving(frame, agent),
  ).length;
  const notes = [
    `${count(moving)} of ${count(frame.states.length)} travelling`,
    evacuated > 0 && `${count(evacuated)} evacuated`,
    frame.weather !== "fair" && `Weather: ${frame.weather}`,
    ...run.timeline
      .filter(({ time: since }) => since <= frame.time)
      .slice(-1)
      .map((entry) => `${entry.title} (${moment(entry.time)})`),
  ];
  const table = isTable && (
    <MapTable
      title={`${arm.title}, ${moment(frame.time)}`}
      names={run.names}
      places={basemap.places}
      {...{ frame, flows, shown, palette, onChoose }}
    />
  );
  return (
    <TableOverCanvas table={table}>
      <MapCanvas
        label={`Map of ${arm.title}`}
        basemap={basemap}
        bounds={closeUpOf(frame, basemap.bounds)}
        layers={layers}
        camera={camera}
        describe={(picked) => describe(picked, frame, run.names, palette)}
        onClick={(_, picked) => picked?.layer?.id === AGENTS && onChoose(picked.index)}
      >
        <Overlay time={frame.time} notes={notes}>
          <Row>
            <Swatch colour={arm.colour} />
            <Typography variant="body2" noWrap sx={{ fontVariantNumeric: "tabular-nums" }}>
              <b>{arm.title}</b> · {frame.weekday.slice(0, 3)} · {moment(frame.time)}
            </Typography>
          </Row>
        </Overlay>
      </MapCanvas>
    </TableOverCanvas>
  );
}
