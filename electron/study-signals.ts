import { Notification, powerSaveBlocker } from "electron";
import type { EndedStudy, StudyAtWork } from "../engine/hosts/study-watch.ts";
import { log, logFailure } from "./log.ts";
import type { Supervisor } from "./supervisor.ts";
import type { MainWindow } from "./window.ts";

const NO_PROGRESS_BAR = -1;

function keepAwake(engine: Supervisor): void {
  let blocker: number | undefined;
  engine.on("work", (studies) => {
    if (studies.length > 0) {
      // The display may still go dark.
      blocker ??= powerSaveBlocker.start("prevent-app-suspension");
    } else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  });
}

function showProgress(engine: Supervisor, window: MainWindow): void {
  engine.on("work", (studies) => {
    const total = studies.reduce((sum, { share }) => sum + share, 0);
    // Above 1, which rounding can reach, the bar would mean that progress is unknown.
    window.current?.setProgressBar(
      studies.length > 0 ? Math.min(1, total / studies.length) : NO_PROGRESS_BAR,
    );
  });
}

function announceEnds(engine: Supervisor, window: MainWindow): void {
  /** A notification that has been collected as garbage no longer answers a click. */
  const shown = new Map<string, Notification>();
  const announce = ({ id, title }: StudyAtWork | EndedStudy, body: string) => {
    if (window.current?.isFocused() || !Notification.isSupported()) return;
    const notification = new Notification({ title: title || "Untitled study", body });
    notification.on("click", () => window.go(`/studies/${id}`));
    shown.get(id)?.close();
    shown.set(id, notification);
    notification.show();
  };
  engine.on("ended", (study) => {
    if (study.state === "done") announce(study, "The study is done.");
    else if (study.cause !== null) announce(study, `The study has paused. ${study.cause.message}`);
  });
  engine.on("abandoned", (study) => announce(study, "The study has stopped, since the engine kept failing."));
}

function logStudies(engine: Supervisor): void {
  let before = new Set<string>();
  engine.on("work", (studies) => {
    for (const { id, share } of studies)
      if (!before.has(id)) log("info", `Study ${id} started at ${Math.round(100 * share)}%`);
    before = new Set(studies.map(({ id }) => id));
  });
  engine.on("ended", ({ id, state, cause }) => {
    if (cause === null) log("info", `Study ${id} ended: ${state === "active" ? "interrupted" : state}`);
    else logFailure(`Study ${id} ended: ${state}`, cause);
  });
  engine.on("abandoned", ({ id }) =>
    log("error", `Study ${id} is not resumed, since the engine keeps dying`),
  );
}

/** What the desktop does about running studies, outside the page. */
export function signalStudies(engine: Supervisor, window: MainWindow): void {
  keepAwake(engine);
  showProgress(engine, window);
  announceEnds(engine, window);
  logStudies(engine);
}
