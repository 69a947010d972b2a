import { Alert, Button, Snackbar, Typography } from "@mui/material";
import { useSyncExternalStore } from "react";
import type { EngineState, Recovered } from "../../electron/bridge.ts";
import { engineState } from "../api/connection.ts";
import { Page, Row } from "../widgets/layout.tsx";
import { createStore } from "./store.ts";

const STOPPED = "The engine stopped unexpectedly, perhaps for lack of memory";

export const recovered = createStore<Recovered | null>(null);

export const useEngineState = () => useSyncExternalStore(engineState.subscribe, engineState.get);

function recoveryInWords({ resumed, abandoned, failed }: Recovered): string {
  return [
    `${STOPPED}, and has been restarted.`,
    ...resumed.map((title) => `“${title}” goes on from its last checkpoint.`),
    ...abandoned.map(
      (title) =>
        `“${title}” was not resumed, since the engine keeps stopping while it runs. Try fewer agents or a smaller model.`,
    ),
    ...failed.map(({ title, message }) => `“${title}” could not be resumed. ${message}`),
  ].join(" ");
}

/** Apart from the other notices, since the calls that the death broke off raise theirs at the same time. */
export function EngineNotice() {
  const { phase } = useEngineState();
  const outcome = useSyncExternalStore(recovered.subscribe, recovered.get);
  const isOver = phase === "up" && outcome !== null;
  if (phase !== "restarting" && !isOver) return null;
  const needsUser = isOver && outcome.abandoned.length + outcome.failed.length > 0;
  return (
    <Snackbar open anchorOrigin={{ vertical: "top", horizontal: "center" }}>
      <Alert
        severity={needsUser ? "error" : "warning"}
        onClose={isOver ? () => recovered.set(null) : undefined}
        sx={{ maxWidth: 640, boxShadow: 4 }}
      >
        {isOver ? recoveryInWords(outcome) : `${STOPPED}. Restarting it…`}
      </Alert>
    </Snackbar>
  );
}

function wordsFor(state: Extract<EngineState, { phase: "down" | "refused" }>) {
  if (state.phase === "down") {
    return {
      title: "The engine keeps stopping",
      cause: "It stopped again after each of several restarts.",
      advice:
        "Your studies are kept up to their last checkpoints. Close programs that use much memory, and try again. If that does not help, install Populace again, or attach a log to a bug report.",
    };
  }
  return {
    title: "The workspace cannot be opened",
    cause: state.failure.message,
    advice:
      state.failure.code === "newer-format"
        ? "Install the newer Populace to open it. To start with an empty workspace, give its folder another name and try again."
        : "Delete nothing: the folder may hold work that is newer than your backup.",
  };
}

/** Takes the place of every screen while there is no engine to ask. */
export function EngineTrouble({ state }: { state: Parameters<typeof wordsFor>[0] }) {
  const { title, cause, advice } = wordsFor(state);
  const desktop = window.desktop!;
  return (
    <Page title={title} maxWidth={760}>
      <Alert severity="error">{cause}</Alert>
      <Typography>{advice}</Typography>
      <Row>
        <Button variant="contained" onClick={() => desktop.retryEngine()}>
          Try again
        </Button>
        <Button onClick={() => desktop.showWorkspace()}>Show the workspace's folder</Button>
        <Button onClick={() => desktop.saveLog()}>Save a log…</Button>
      </Row>
    </Page>
  );
}
