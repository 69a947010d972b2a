import { Backdrop, Card, Typography } from "@mui/material";
import { useEffect, useEffectEvent, useState } from "react";
import { Hint } from "../widgets/layout.tsx";
import { openAny, useOpening } from "./opening.ts";

/** Takes files that are dropped anywhere on the window. */
export function FileDrop() {
  const [isOver, setOver] = useState(false);
  const opening = useOpening();
  const open = useEffectEvent((files: File[]) => opening.mutate(files.map((file) => () => openAny(file))));

  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", listener: (event: DragEvent) => void) =>
      window.addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          listener(event);
        },
        { signal: listening.signal },
      );
    on("dragover", () => setOver(true));
    // Passing from one element to another is also a leaving.
    on("dragleave", ({ relatedTarget }) => setOver(relatedTarget !== null));
    on("drop", ({ dataTransfer }) => {
      setOver(false);
      open([...dataTransfer!.files]);
    });
    return () => listening.abort();
  }, []);

  if (!isOver) return null;
  return (
    <Backdrop open sx={{ zIndex: "tooltip", pointerEvents: "none" }}>
      <Card sx={{ p: 4, textAlign: "center", border: 2, borderStyle: "dashed", borderColor: "primary.main" }}>
        <Typography variant="h2" gutterBottom>
          Drop to open
        </Typography>
        <Hint>A study, a bundle, a GGUF model, or data to import</Hint>
      </Card>
    </Backdrop>
  );
}
