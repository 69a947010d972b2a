import { join } from "node:path";
import { createBirpc, type BirpcReturn } from "birpc";
import { MessageChannelMain, utilityProcess, type UtilityProcess, type WebContents } from "electron";
import { engineStopped } from "../engine/errors.ts";
import type { StudyWatcher } from "../engine/hosts/study-watch.ts";
import type { DesktopCalls, UtilityCalls } from "../engine/hosts/utility-process.ts";
import { log } from "./log.ts";
import { post } from "./page-calls.ts";
import { vault } from "./vault.ts";

/** One life of the engine's utility process. */
export class EngineProcess {
  readonly startedAt = performance.now();
  readonly calls: BirpcReturn<UtilityCalls, DesktopCalls>;
  readonly #child: UtilityProcess;

  constructor(workspace: string, watcher: StudyWatcher, onExit: () => void) {
    const child = utilityProcess.fork(join(import.meta.dirname, "utility-process.js"), [workspace], {
      serviceName: "Populace engine",
      // A package's fuses remove NODE_EXTRA_CA_CERTS, so a lab's own authority is trusted through the system.
      env: { ...process.env, NODE_USE_SYSTEM_CA: "1" },
      stdio: ["ignore", "inherit", "pipe"],
    });
    this.#child = child;
    this.calls = createBirpc<UtilityCalls, DesktopCalls>(
      { ...vault, ...watcher },
      {
        post: (message) => child.postMessage(message),
        on: (receive) => void child.on("message", receive),
        timeout: -1,
      },
    );
    child.stderr?.setEncoding("utf8").on("data", (text: string) => log("warn", `Engine: ${text.trimEnd()}`));
    child.once("spawn", () => log("info", `Engine started as process ${child.pid}`));
    // The report that comes with this holds the whole environment, so it is left out.
    child.on("error", (type, location) => log("error", `Engine: ${type} in ${location}`));
    child.once("exit", (code) => {
      log("info", `Engine exited with code ${code}`);
      this.calls.$close(engineStopped());
      onExit();
    });
  }

  /** Gives the page its own line to the engine, which does not pass through this process. */
  connect(page: WebContents): void {
    const { port1, port2 } = new MessageChannelMain();
    this.#child.postMessage(null, [port1]);
    post(page, { type: "engine-port" }, [port2]);
  }

  kill(): void {
    this.#child.kill();
  }
}
