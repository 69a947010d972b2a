import { join, resolve } from "node:path";
import { app, dialog, nativeTheme, powerMonitor } from "electron";
import { z } from "zod";
import { messageOf } from "../engine/errors.ts";
import { defaultWorkspaceFolder } from "../engine/installation.ts";
import { filesAmong } from "./arguments.ts";
import { offerDialogs } from "./dialogs.ts";
import { log, startLog } from "./log.ts";
import { offerMenus } from "./menu.ts";
import { openFiles } from "./opening.ts";
import { hear } from "./page-calls.ts";
import { registerScheme, secureSession } from "./page-session.ts";
import { Preferences } from "./preferences.ts";
import { Quitting } from "./quitting.ts";
import { signalStudies } from "./study-signals.ts";
import { Supervisor } from "./supervisor.ts";
import { MainWindow } from "./window.ts";

/** As in electron-builder.yml. Windows shows no notification without it. */
const APP_ID = "org.populace.app";

/** What the app is started for, which a second instance hands to the first. */
const errandSchema = z.object({ workspace: z.string(), files: z.array(z.string()) });
type Errand = z.output<typeof errandSchema>;

const filesIn = (given: string[]) => filesAmong(given, process.cwd(), app.getAppPath());
const ownErrand: Errand = {
  workspace: resolve(defaultWorkspaceFolder()),
  files: filesIn(process.argv.slice(1)),
};

function superviseEngine(engine: Supervisor, window: MainWindow): void {
  hear("connect", (_input, page) => engine.connect(page));
  hear("retry-engine", () => engine.retry());
  engine.on("recovered", (recovered) => window.tell({ type: "engine-recovered", recovered }));
  powerMonitor.on("suspend", () => {
    log("info", "The computer is going to sleep");
    engine.suspend();
  });
  powerMonitor.on("resume", () => {
    log("info", "The computer has woken");
    void engine.wake().then(() => window.tell({ type: "studies-changed" }));
  });
}

/** Returns what takes an errand. */
function start(): (errand: Errand) => void {
  // The engine takes longest to start, so it goes first.
  const engine = new Supervisor(ownErrand.workspace);
  const preferences = new Preferences(join(app.getPath("userData"), "window.json"), (error) =>
    log("warn", `The window cannot be remembered: ${messageOf(error)}`),
  );
  nativeTheme.themeSource = preferences.values.theme;
  secureSession();
  const window = new MainWindow(preferences);
  offerMenus(window, engine, preferences);
  window.show();

  superviseEngine(engine, window);
  signalStudies(engine, window);
  offerDialogs(engine.api);
  hear("flush-storage", (_input, page) => page.session.flushStorageData());
  hear("log-error", (text) => log("error", `Page: ${String(text)}`));
  const quitting = new Quitting(engine, window);
  app.on("activate", () => quitting.isDecided || window.show());
  void openFiles(ownErrand.files, window, engine.api);

  return ({ workspace, files }) => {
    if (quitting.isDecided) {
      const options = process.argv.slice(1).filter((argument) => filesIn([argument]).length === 0);
      return app.relaunch({ args: [...options, ...files] });
    }
    window.show();
    if (workspace === engine.workspace) return void openFiles(files, window, engine.api);
    const text = `Populace is already open on another workspace. Quit it to open ${workspace}.`;
    window.tell({ type: "notice", severity: "error", text });
  };
}

if (app.requestSingleInstanceLock(ownErrand)) {
  startLog();
  registerScheme();
  if (process.platform === "win32") app.setAppUserModelId(APP_ID);
  // Not awaited: Electron becomes ready only after this module has finished.
  const started = app.whenReady().then(start);
  started.catch((error: unknown) => {
    log("error", `The app cannot start: ${messageOf(error)}`);
    dialog.showErrorBox("Populace cannot start", messageOf(error));
    app.exit(1);
  });
  app.on("second-instance", (_event, _arguments, _folder, errand) => {
    void started.then((take) => take(errandSchema.parse(errand)));
  });
  // macOS names the files of a launch in this way, before the app is ready.
  app.on("open-file", (event, path) => {
    event.preventDefault();
    void started.then((take) => take({ ...ownErrand, files: [path] }));
  });
} else {
  app.exit();
}
