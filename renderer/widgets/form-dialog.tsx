import { Alert, Box, Button, Dialog, DialogActions, DialogContent, DialogTitle, Stack } from "@mui/material";
import { useRef, type ReactNode } from "react";
import { Hint } from "./layout.tsx";

interface Props {
  title: string;
  explanation: string;
  action: string;
  isReady: boolean;
  /** What is wrong with the form, which may be scrolled out of sight. */
  problem?: string;
  state: { isPending: boolean; error: Error | null };
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** Escape closes it until something has been typed. Then only Cancel does, since a stray key would lose that. */
export function FormDialog({
  title,
  explanation,
  action,
  isReady,
  problem,
  state,
  onSubmit,
  onClose,
  children,
}: Props) {
  const isTypedIn = useRef(false);
  return (
    <Dialog
      open
      maxWidth="md"
      fullWidth
      onInput={() => (isTypedIn.current = true)}
      onClose={(_, reason) =>
        reason === "escapeKeyDown" && !isTypedIn.current && !state.isPending && onClose()
      }
    >
      <DialogTitle>{title}</DialogTitle>
      <DialogContent>
        <Stack spacing={2}>
          <Hint>{explanation}</Hint>
          {children}
        </Stack>
      </DialogContent>
      {state.error && (
        <Alert severity="error" sx={{ mx: 3, mt: 1, flexShrink: 0 }}>
          {state.error.message}
        </Alert>
      )}
      <DialogActions>
        <Box sx={{ flex: 1, pl: 2, typography: "body2", color: "error.main" }}>{problem}</Box>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="contained" disabled={!isReady} loading={state.isPending} onClick={onSubmit}>
          {action}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
