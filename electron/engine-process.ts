import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { createBirpc, type BirpcReturn } from "birpc";
import { MessageChannelMain, utilityProcess, type UtilityProcess, type WebContents } from "electron";
import type { Api } from "../engine/api/api.ts";
import type { Vault } from "../engine/connections/secrets.ts";
import { PopulaceError, unwrap } from "../engine/errors.ts";
import type { UtilityCalls } from "../engine/hosts/utility-process.ts";
import type { EnginePortMessage } from "./bridge.ts";
import { vault } from "./vault.ts";

const RESTART_MILLISECONDS = 500;
const CLOSE_MILLISECONDS = 5000;

interface Running {
  child: UtilityProcess;
  calls: BirpcReturn<UtilityCalls, Vault>;
}

/** The engine's utility process. llama.cpp can end it without warning, so it is started again when it exits. */
export class EngineProcess {
  readonly #workspace: string;
  readonly #pages = new Set<WebContents>();
  #running: Running;
  #isClosing = false;

  constructor(workspace: string) {
    this.#workspace = workspace;
    this.#running = this.#start();
  }

  #start(): Running {
    const child = utilityProcess.fork(join(import.meta.dirname, "utility-process.js"), [this.#workspace], {
      serviceName: "Populace engine",
      // A package's fuses remove NODE_EXTRA_CA_CERTS, so a lab's own authority is trusted through the system.
      env: { ...process.env, NODE_USE_SYSTEM_CA: "1" },
    });
    const calls = createBirpc<UtilityCalls, Vault>(vault, {
      post: (message) => child.postMessage(message),
      on: (receive) => void child.on("message", receive),
      timeout: -1,
    });
    child.once("exit", () => {
      calls.$close(
        new PopulaceError(
          "engine-stopped",
          "The engine stopped unexpectedly. It may have run out of memory.",
        ),
      );
      setTimeout(() => this.#restart(), RESTART_MILLISECONDS);
    });
    return { child, calls };
  }

  #restart(): void {
    if (this.#isClosing) return;
    this.#running = this.#start();
    for (const page of this.#pages) this.connect(page, true);
  }

  /** Gives the page its own line to the engine, which does not pass through this process. */
  connect(page: WebContents, restarted = false): void {
    if (page.isDestroyed()) return void this.#pages.delete(page);
    this.#pages.add(page);
    const { port1, port2 } = new MessageChannelMain();
    this.#running.child.postMessage(null, [port1]);
    page.postMessage("engine-port", { type: "engine-port", restarted } satisfies EnginePortMessage, [port2]);
  }

  readonly api: Api = async (name, input) => unwrap(await this.#running.calls.call(name, input)) as never;

  async close(): Promise<void> {
    this.#isClosing = true;
    const { child, calls } = this.#running;
    await Promise.race([calls.close().catch(() => undefined), delay(CLOSE_MILLISECONDS)]);
    child.kill();
  }
}
