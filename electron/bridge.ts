import type { Input, Output } from "../engine/api/api.ts";
import type { Failure, Settled } from "../engine/errors.ts";

/** The one address that the page can open in a new window. */
export const CHROMIUM_NOTICES_URL = "app://populace/chromium-notices";

export const STUDY_ENDING = "populace";
export const BUNDLE_ENDING = "populace-bundle";
export const MODEL_ENDING = "gguf";

export const endingOf = (name: string) => /\.([^./\\]+)$/.exec(name)?.[1]!.toLowerCase() ?? "";

export type TableFormat = NonNullable<Input<"exportStudy">["format"]>;
export type SavedKind = Input<"writeStudyFile">["kind"] | "pdf";

/** What the menus ask of the page. Each is enabled only while some part of the page offers it. */
export const COMMANDS = [
  "new-study",
  "show-draft",
  "save-study-file",
  "export-csv",
  "export-parquet",
  "export-html",
  "export-pdf",
  "export-bundle",
  "run",
  "pause",
  "resume",
] as const;
export type Command = (typeof COMMANDS)[number];

/** What the menus need to know of the page. */
export interface PageView {
  study: string | null;
  commands: Command[];
}

export type EngineState =
  | { phase: "up" }
  | { phase: "restarting" }
  /** It stopped so often that it is left down until the user asks. */
  | { phase: "down" }
  | { phase: "refused"; failure: Failure };

/** What became of the studies, by title, that an engine was running when it died. */
export interface Recovered {
  resumed: string[];
  abandoned: string[];
  failed: { title: string; message: string }[];
}

/** A file that the user named outside the page. Bundles and models are large, so the engine has read them in place. */
export type OpenedFile =
  | { kind: "bundle"; bundle: Output<"openBundleFile"> }
  | { kind: "model"; reference: string }
  | { kind: "other"; name: string; bytes: Uint8Array<ArrayBuffer> };

export interface Shortcut {
  menu: string;
  label: string;
  keys: string;
}

/** Posted to the page's window, in order. */
export type DesktopEvent =
  /** Carries a port to the engine. */
  | { type: "engine-port" }
  | { type: "engine-state"; state: EngineState }
  | { type: "engine-recovered"; recovered: Recovered }
  | { type: "studies-changed" }
  | { type: "command"; command: Command }
  | { type: "go"; path: string }
  | { type: "opening-files" }
  | { type: "files"; files: Settled<OpenedFile>[] }
  | { type: "shortcuts"; shortcuts: Shortcut[] }
  | { type: "notice"; severity: "success" | "error"; text: string };

/** What the window can ask of the desktop. The page never names a path: the user picks a file in a dialog, or drops it. */
export interface DesktopBridge {
  /** Asks for the engine's state and a port to it, which come again after each restart. */
  connect(): void;
  /** Until this is called, the other events are held back. */
  listen(): void;
  show(view: PageView): void;
  /** Writes `localStorage` to the disk now, which Chromium may otherwise put off. */
  flushStorage(): void;
  logError(text: string): void;
  retryEngine(): void;
  showWorkspace(): void;
  saveLog(): void;
  addDroppedModel(file: File): Promise<Settled<string>>;
  /** Each of these gives `null` if the dialog is dismissed. */
  openModel(): Promise<Settled<string | null>>;
  exportStudy(
    study: string,
    trips?: string,
    format?: TableFormat,
  ): Promise<Settled<Output<"exportStudy"> | null>>;
  saveStudy(study: string, kind: SavedKind, name: string): Promise<Settled<Output<"writeStudyFile"> | null>>;
  saveFile(name: string, bytes: Uint8Array): Promise<Settled<string | null>>;
}
