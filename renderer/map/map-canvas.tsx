import type { LayersList, PickingInfo } from "@deck.gl/core";
import { MapLibreOverlay } from "@deck.gl/maplibre";
import AddIcon from "@mui/icons-material/Add";
import { Alert, Box, LinearProgress, Typography } from "@mui/material";
import { Map as MapLibre, NavigationControl, ScaleControl, setWorkerUrl } from "maplibre-gl";
import "maplibre-gl/dist/maplibre-gl.css";
import workerUrl from "maplibre-gl/dist/maplibre-gl-worker.mjs?worker&url";
import { useEffect, useEffectEvent, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { MAP_CREDIT, messageOf, type Bounds, type LonLat } from "../../engine/api/shared.ts";
import { RING_AROUND_CANVAS, useIsDark } from "../app/theme.ts";
import { styleOf, type Basemap } from "./basemap-style.ts";
import type { Camera } from "./camera.ts";
import { PICKING_RADIUS, tooltipOf } from "./picking.ts";

setWorkerUrl(workerUrl);

interface Props {
  label: string;
  basemap: Basemap;
  layers?: LayersList;
  /** What it shows at first, where that is not the whole city. */
  bounds?: Bounds;
  showsBuses?: boolean;
  /** Maps with the same camera move together. */
  camera?: Camera;
  /** The user is to pick a point: by a click, or by moving the map under a cross and pressing Enter. */
  isAiming?: boolean;
  /** Plain text for whatever is under the pointer. */
  describe?: (picked: PickingInfo) => string | undefined;
  onClick?: (at: LonLat, picked: PickingInfo | null) => void;
  children?: ReactNode;
}

function openMap(container: HTMLElement, bounds: Bounds): MapLibre {
  const map = new MapLibre({
    container,
    bounds,
    fitBoundsOptions: { padding: 12 },
    attributionControl: false,
    doubleClickZoom: false,
    fadeDuration: 0,
    // An export reads the canvas after it has been shown.
    canvasContextAttributes: { preserveDrawingBuffer: true },
  });
  return map
    .addControl(new NavigationControl({ visualizePitch: true }))
    .addControl(new ScaleControl(), "bottom-left");
}

/** A city's basemap by MapLibre, under layers by deck.gl. It fills its parent, which must be a flex box. */
export function MapCanvas({
  label,
  basemap,
  bounds = basemap.bounds,
  layers,
  showsBuses = false,
  camera,
  isAiming = false,
  describe,
  onClick,
  children,
}: Props) {
  const container = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<{ map: MapLibre; overlay: MapLibreOverlay } | Error>();
  const [isDrawn, setDrawn] = useState(false);
  const isDark = useIsDark();
  const { map, overlay } = opened instanceof Error ? {} : (opened ?? {});

  const click = useEffectEvent((at: LonLat, picked: PickingInfo | null) => onClick?.(at, picked));
  const open = useEffectEvent(() => {
    try {
      const made = {
        map: openMap(container.current!, bounds),
        overlay: new MapLibreOverlay({ pickingRadius: PICKING_RADIUS }),
      };
      made.map.addControl(made.overlay);
      made.map.on("styledataloading", () => setDrawn(false));
      made.map.on("idle", () => setDrawn(true));
      made.map.on("click", ({ lngLat, point: { x, y } }) =>
        click(lngLat.toArray(), made.overlay.pickObject({ x, y, radius: PICKING_RADIUS })),
      );
      setOpened(made);
      return () => made.map.remove();
    } catch (error) {
      return setOpened(new Error(messageOf(error)));
    }
  });
  useEffect(() => open(), [basemap.id]);
  useEffect(
    () => void map?.setStyle(styleOf(basemap, isDark, showsBuses), { diff: false }),
    [map, basemap, isDark, showsBuses],
  );
  useEffect(() => map && camera?.attach(map), [map, camera]);
  useEffect(() => {
    const getTooltip = (picked: PickingInfo) => tooltipOf(picked.picked ? describe?.(picked) : undefined);
    const onHover = ({ picked }: PickingInfo) =>
      map?.getCanvas().style.setProperty("cursor", isAiming ? "crosshair" : picked ? "pointer" : "");
    overlay?.setProps({ layers, getTooltip, onHover });
  }, [map, overlay, layers, describe, isAiming]);
  useEffect(() => {
    if (isAiming) map?.getCanvas().focus();
  }, [map, isAiming]);
  const pickCentre = (event: KeyboardEvent) => {
    if (!isAiming || event.key !== "Enter" || event.target !== map?.getCanvas()) return;
    // Or it would also press whatever takes the focus next.
    event.preventDefault();
    onClick?.(map.getCenter().toArray(), null);
  };

  return (
    <Box
      role="group"
      aria-label={label}
      aria-busy={!isDrawn}
      onKeyDown={pickCentre}
      sx={{
        position: "relative",
        flex: 1,
        minWidth: 0,
        border: 1,
        borderColor: "divider",
        borderRadius: 1,
        overflow: "hidden",
        ...RING_AROUND_CANVAS,
      }}
    >
      <div ref={container} style={{ position: "absolute", inset: 0 }} />
      {opened instanceof Error && (
        <Alert severity="error">The map needs WebGL 2, which could not be started: {opened.message}</Alert>
      )}
      {!isDrawn && map && (
        <LinearProgress
          aria-label="Drawing the map"
          sx={{ position: "absolute", zIndex: 3, inset: "0 0 auto" }}
        />
      )}
      {isAiming && (
        <AddIcon
          sx={{ position: "absolute", zIndex: 2, inset: 0, m: "auto", pointerEvents: "none" }}
          fontSize="large"
        />
      )}
      {children}
      <Typography
        variant="caption"
        sx={{
          position: "absolute",
          zIndex: 2,
          right: 0,
          bottom: 0,
          px: 0.75,
          bgcolor: "background.paper",
          color: "text.secondary",
          borderTopLeftRadius: 4,
        }}
      >
        {MAP_CREDIT}
      </Typography>
    </Box>
  );
}
