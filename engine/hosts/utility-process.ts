import { createBirpc } from "birpc";
import { callsFor, type EngineCalls } from "../api/api.ts";
import { Engine } from "../api/engine.ts";
import type { Vault } from "../connections/secrets.ts";
import { servePage } from "./page-link.ts";

/** The part of Electron's ports that is used here, since the engine does not import Electron. */
interface Port {
  on(event: "message", listener: (message: { data: unknown; ports: Port[] }) => void): void;
  on(event: "close", listener: () => void): void;
  postMessage(message: unknown): void;
  start(): void;
}

export interface UtilityCalls extends EngineCalls {
  close(): Promise<void>;
}

const { parentPort } = process as unknown as { parentPort: Port };
const workspace = process.argv.at(-1)!;

// Opened by the first call, so that a workspace that cannot be opened becomes a message in the window.
let engine: Engine | undefined;

function open(): Engine {
  if (engine !== undefined) return engine;
  engine = new Engine({ workspace, vault });
  engine.bridge.startAsSaved();
  return engine;
}

function attachPage(port: Port): void {
  const link = servePage(open, {
    post: (message) => port.postMessage(message),
    on: (receive) => port.on("message", ({ data }) => receive(data)),
  });
  port.on("close", () => link.close());
  port.start();
}

const calls: UtilityCalls = { ...callsFor("host", open), close: async () => engine?.close() };
const vault: Vault = createBirpc<Vault, UtilityCalls>(calls, {
  post: (message) => parentPort.postMessage(message),
  on: (receive) =>
    parentPort.on("message", ({ data, ports: [port] }) => (port ? attachPage(port) : receive(data))),
  // The keyring may ask the user to unlock it.
  timeout: -1,
});
