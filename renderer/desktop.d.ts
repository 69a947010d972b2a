import type { DesktopBridge } from "../electron/bridge.ts";

declare global {
  interface Window {
    /** Absent in a browser. */
    desktop?: DesktopBridge;
  }
}
