import { Alert, Snackbar } from "@mui/material";
import { useSyncExternalStore } from "react";
import { createStore } from "./store.ts";

const SUCCESS_MILLISECONDS = 6000;

const notice = createStore<{ severity: "success" | "error"; text: string } | null>(null);

export function notify(severity: "success" | "error", text: string): void {
  notice.set({ severity, text });
}

/** An error stays until it is dismissed. */
export function Notices() {
  const shown = useSyncExternalStore(notice.subscribe, notice.get);
  if (shown === null) return null;
  return (
    <Snackbar
      open
      key={shown.text}
      anchorOrigin={{ vertical: "bottom", horizontal: "center" }}
      autoHideDuration={shown.severity === "success" ? SUCCESS_MILLISECONDS : null}
      onClose={(_, reason) => reason !== "clickaway" && notice.set(null)}
    >
      <Alert
        severity={shown.severity}
        variant="filled"
        onClose={() => notice.set(null)}
        sx={{ maxWidth: 720 }}
      >
        {shown.text}
      </Alert>
    </Snackbar>
  );
}
