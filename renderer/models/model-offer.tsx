import { Alert, Button, Dialog, DialogActions, DialogContent } from "@mui/material";
import { useState } from "react";
import { isServerReference } from "../../engine/api/shared.ts";
import { ModelChooser, useModels, useReadyModels } from "./model-chooser.tsx";

/** The model that the user picked, or else the one suggested, the preferred one, or any that is ready. */
export function useModelChoice(suggested: string | undefined) {
  const listing = useModels().data;
  const models = useReadyModels();
  const [picked, pick] = useState<string>();
  const onThisComputer = models.find(([reference]) => !isServerReference(reference));
  const candidates = [picked, suggested, listing?.preferred, (onThisComputer ?? models[0])?.[0]];
  const model =
    candidates.find((candidate) => models.some(([reference]) => reference === candidate)) ?? undefined;
  return { model, models, pick, isMissing: listing !== undefined && model === undefined };
}

/** `need` says what wants a model, as in "An interview". */
export function ModelOffer({ isMissing, need }: { isMissing: boolean; need: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {isMissing && (
        <Alert
          severity="info"
          action={
            <Button color="inherit" size="small" onClick={() => setOpen(true)}>
              Get a model
            </Button>
          }
        >
          {need} needs a language model, and none is on this computer yet.
        </Alert>
      )}
      <Dialog
        open={isOpen && isMissing}
        onClose={() => setOpen(false)}
        maxWidth="md"
        fullWidth
        slotProps={{ paper: { "aria-label": "Get a model" } }}
      >
        <DialogContent>
          <ModelChooser />
        </DialogContent>
        <DialogActions>
          <Button onClick={() => setOpen(false)}>Close</Button>
        </DialogActions>
      </Dialog>
    </>
  );
}
