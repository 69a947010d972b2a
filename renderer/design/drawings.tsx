import MapIcon from "@mui/icons-material/MapOutlined";
import { Button } from "@mui/material";
import { lazy, Suspense, useState } from "react";
import { Waiting } from "../widgets/layout.tsx";
import type { DrawnInput } from "./drawing-editor.tsx";

const DrawingEditor = lazy(() => import("./drawing-editor.tsx"));

/** A map takes a moment to open, so it waits to be asked for while nothing is drawn or missing. */
export function Drawings({ inputs }: { inputs: DrawnInput[] }) {
  const [isOpen, setOpen] = useState(false);
  const isNeeded = inputs.some(
    ({ value, error }) => error !== undefined || (Array.isArray(value) && value.length > 0),
  );
  if (isNeeded && !isOpen) setOpen(true);
  return isOpen ? (
    <Suspense fallback={<Waiting error={null} />}>
      <DrawingEditor inputs={inputs} />
    </Suspense>
  ) : (
    <Button size="small" startIcon={<MapIcon />} sx={{ alignSelf: "start" }} onClick={() => setOpen(true)}>
      Draw on the map
    </Button>
  );
}
