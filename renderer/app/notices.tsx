import { Alert, Snackbar } from "@mui/material";
import { useEffect, useSyncExternalStore } from "react";
import { useLocation } from "react-router";
import { createStore } from "./store.ts";

const SUCCESS_MILLISECONDS = 6000;

type Severity = "success" | "warning" | "error";

const notice = createStore<{ severity: Severity; text: string; shownAt: number } | null>(null);

export function notify(severity: Severity, text: string): void {
  notice.set({ severity, text, shownAt: performance.now() });
}

/** A warning or an error stays until it is dismissed, or the user has had time to read it and goes to another page. */
export function Notices() {
  const shown = useSyncExternalStore(notice.subscribe, notice.get);
  const { pathname } = useLocation();
  useEffect(() => {
    if (performance.now() - (notice.get()?.shownAt ?? Infinity) > SUCCESS_MILLISECONDS) notice.set(null);
  }, [pathname]);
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
