import { Button, Dialog, DialogActions, DialogContent, DialogContentText, DialogTitle } from "@mui/material";
import { useState, type ReactNode } from "react";

interface Props {
  question: string;
  consequence: string;
  confirmLabel: string;
  onConfirm: () => void;
  /** Draws the button that opens the question. */
  children: (open: () => void) => ReactNode;
}

/** Asks before something that cannot be undone. */
export function Confirm({ question, consequence, confirmLabel, onConfirm, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  const confirm = () => {
    setOpen(false);
    onConfirm();
  };
  return (
    <>
      {children(() => setOpen(true))}
      <Dialog open={isOpen} onClose={() => setOpen(false)} maxWidth="xs">
        <DialogTitle>{question}</DialogTitle>
        <DialogContent>
          <DialogContentText>{consequence}</DialogContentText>
        </DialogContent>
        <DialogActions>
          <Button onClick={() => setOpen(false)}>Keep it</Button>
          <Button color="error" variant="contained" onClick={confirm}>
            {confirmLabel}
          </Button>
        </DialogActions>
      </Dialog>
    </>
  );
}
