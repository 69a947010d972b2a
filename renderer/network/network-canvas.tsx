import { Deck, OrthographicView, type LayersList, type PickingInfo } from "@deck.gl/core";
import CenterIcon from "@mui/icons-material/CenterFocusStrong";
import { Alert, Box, IconButton } from "@mui/material";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { RING_AROUND_CANVAS } from "../app/theme.ts";
import { PICKING_RADIUS, tooltipOf } from "../map/picking.ts";

const MARGIN_PIXELS = 20;

interface Props {
  layers: LayersList;
  isBusy: boolean;
  /** Smooth lines cost too much time in a large drawing. */
  isSmooth: boolean;
  describe: (node: number) => string;
  onChoose: (node: number) => void;
  children: ReactNode;
}

/** Shows the square from −1 to 1. */
function wholeView({ clientWidth, clientHeight }: HTMLElement) {
  const zoom = Math.log2(Math.max(1, Math.min(clientWidth, clientHeight) / 2 - MARGIN_PIXELS));
  // deck.gl goes back to an initial view only if it differs from the last.
  return {
    target: [0, 0, 0] as [number, number, number],
    zoom,
    minZoom: zoom - 1,
    maxZoom: zoom + 8,
    asked: performance.now(),
  };
}

/** A plane that can be dragged and zoomed. It fills its parent, which must be a flex box. */
export function NetworkCanvas({ layers, isBusy, isSmooth, describe, onChoose, children }: Props) {
  const container = useRef<HTMLDivElement>(null);
  const [deck, setDeck] = useState<Deck<OrthographicView>>();
  const [error, setError] = useState<Error>();
  useEffect(() => {
    const made: Deck<OrthographicView> = new Deck({
      parent: container.current,
      views: new OrthographicView(),
      initialViewState: wholeView(container.current!),
      controller: { doubleClickZoom: false },
      pickingRadius: PICKING_RADIUS,
      // An export reads the canvas after it has been shown.
      deviceProps: { webgl: { preserveDrawingBuffer: true, antialias: isSmooth } },
      getCursor: ({ isHovering, isDragging }) => (isDragging ? "grabbing" : isHovering ? "pointer" : "grab"),
      onLoad: () => setDeck(made),
      onError: setError,
    });
    return () => made.finalize();
  }, [isSmooth]);
  useEffect(() => {
    deck?.setProps({
      layers,
      getTooltip: ({ picked, index }: PickingInfo) => tooltipOf(picked ? describe(index) : undefined),
      onClick({ picked, index }: PickingInfo) {
        if (picked) onChoose(index);
      },
    });
  }, [deck, layers, describe, onChoose]);

  return (
    <Box
      role="group"
      aria-label="Drawing of the network"
      aria-busy={isBusy || !deck}
      sx={{
        position: "relative",
        flex: 1,
        minWidth: 0,
        border: 1,
        borderColor: "divider",
        borderRadius: 1,
        overflow: "hidden",
        ...RING_AROUND_CANVAS,
        bgcolor: "background.paper",
      }}
    >
      <div ref={container} style={{ position: "absolute", inset: 0 }} />
      {error && <Alert severity="error">The drawing needs WebGL 2, which failed: {error.message}</Alert>}
      {children}
      <IconButton
        aria-label="Show the whole network"
        title="Show the whole network"
        size="small"
        onClick={() => deck?.setProps({ initialViewState: wholeView(container.current!) })}
        sx={{ position: "absolute", top: 8, right: 8 }}
      >
        <CenterIcon />
      </IconButton>
    </Box>
  );
}
