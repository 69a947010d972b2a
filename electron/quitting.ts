import { app, dialog, powerMonitor, session, type Event } from "electron";
import { log } from "./log.ts";
import type { Supervisor } from "./supervisor.ts";
import type { MainWindow } from "./window.ts";

/** Asks before quitting stops a study, and lets the engine checkpoint before the app exits. */
export class Quitting {
  readonly #engine: Supervisor;
  readonly #window: MainWindow;
  #stage: "none" | "asking" | "decided" = "none";

  constructor(engine: Supervisor, window: MainWindow) {
    this.#engine = engine;
    this.#window = window;
    app.on("before-quit", (event) => this.#check(event));
    app.once("will-quit", (event) => {
      event.preventDefault();
      log("info", "Quitting");
      session.defaultSession.flushStorageData();
      void engine.close().finally(() => app.exit());
    });

    // On macOS the app and its studies outlast the window.
    const closingQuits = process.platform !== "darwin";
    if (closingQuits) window.on("closing", (event) => this.#check(event));
    app.on("window-all-closed", () => closingQuits && app.quit());

    // Nobody is there to be asked.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => this.#quit());
    powerMonitor.on("shutdown", () => this.#quit());
    window.on("sessionEnding", () => this.#quit());
  }

  get isDecided(): boolean {
    return this.#stage === "decided";
  }

  #quit(): void {
    this.#stage = "decided";
    app.quit();
  }

  #check(event: Event): void {
    if (this.#engine.unfinished.length === 0) this.#stage = "decided";
    if (this.isDecided) return;
    event.preventDefault();
    if (this.#stage === "none") void this.#ask();
  }

  async #ask(): Promise<void> {
    const studies = this.#engine.unfinished;
    this.#stage = "asking";
    const { response } = await dialog.showMessageBox(this.#window.show(), {
      type: "question",
      message:
        studies.length === 1
          ? `Quit while “${studies[0]!.title}” is running?`
          : `Quit while ${studies.length} studies are running?`,
      detail:
        "The work so far is saved. Resuming after the next launch gives the same result as an unbroken run.",
      buttons: ["Quit", "Keep running"],
      defaultId: 1,
      cancelId: 1,
      noLink: true,
    });
    // Electron drops a quit that is asked for while it is still calling off the last one.
    if (response === 0) setImmediate(() => this.#quit());
    else if (!this.isDecided) this.#stage = "none";
  }
}
