import { createBirpc } from "birpc";
import { callsFor, type EngineCalls } from "../api/api.ts";
import { Engine } from "../api/engine.ts";
import type { Vault } from "../connections/secrets.ts";
import { settle, type Settled } from "../errors.ts";
import { servePage } from "./page-link.ts";
import { watchStudies, type StudyWatcher } from "./study-watch.ts";

/** The part of Electron's ports that is used here, since the engine does not import Electron. */
interface Port {
  on(event: "message", listener: (message: { data: unknown; ports: Port[] }) => void): void;
  on(event: "close", listener: () => void): void;
  postMessage(message: unknown): void;
  start(): void;
}

export interface UtilityCalls extends EngineCalls {
  /** Fails with the reason why the workspace cannot be opened. */
  open(): Promise<Settled<void>>;
  /** Leaves out the studies that the workspace does not have. */
  titlesOf(studies: string[]): { id: string; title: string }[];
  /** Brings every study to a checkpoint, and leaves it ready to resume. */
  interrupt(): Promise<void>;
  close(): Promise<void>;
}

export interface DesktopCalls extends Vault, StudyWatcher {}

const { parentPort } = process as unknown as { parentPort: Port };
const workspace = process.argv.at(-1)!;

// Opened by the first call, so that a workspace that cannot be opened becomes a message in the window.
let engine: Engine | undefined;

function open(): Engine {
  if (engine !== undefined) return engine;
  engine = new Engine({ workspace, vault: desktop });
  watchStudies(engine, desktop);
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

function titlesOf(studies: string[]) {
  const stored = open().workspace;
  return studies
    .filter((id) => stored.hasStudy(id))
    .map((id) => ({ id, title: stored.study(id).document.title }));
}

const calls: UtilityCalls = {
  ...callsFor("host", open),
  open: () => settle(() => void open()),
  titlesOf,
  interrupt: async () => engine?.queue.stopAll(),
  close: async () => engine?.close(),
};
const desktop: DesktopCalls = createBirpc<DesktopCalls, UtilityCalls>(calls, {
  eventNames: ["studiesAtWork", "studyEnded"],
  post: (message) => parentPort.postMessage(message),
  on: (receive) =>
    parentPort.on("message", ({ data, ports: [port] }) => (port ? attachPage(port) : receive(data))),
  // The keyring may ask the user to unlock it.
  timeout: -1,
});
