import type { Input, Output } from "../engine/api/api.ts";
import type { Settled } from "../engine/errors.ts";

export type TableFormat = NonNullable<Input<"exportStudy">["format"]>;
export type SavedKind = Input<"writeStudyFile">["kind"] | "pdf";

/** The one address that the page can open in a new window. */
export const CHROMIUM_NOTICES_URL = "app://populace/chromium-notices";

/** What the window can ask of the desktop. The page never names a path: the user picks it in a dialog. */
export interface DesktopBridge {
  /** Asks for a port to the engine, which arrives as an `EnginePortMessage`, and again after each restart. */
  connect(): void;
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

export interface EnginePortMessage {
  type: "engine-port";
  restarted: boolean;
}
