import type { DesktopEvent } from "../../electron/bridge.ts";

/** Returns what stops the listening. */
export function onDesktopEvent(
  listener: (event: DesktopEvent, ports: readonly MessagePort[]) => void,
): () => void {
  const receive = ({ source, data, ports }: MessageEvent<DesktopEvent | null>) => {
    if (source === window && typeof data?.type === "string") listener(data, ports);
  };
  window.addEventListener("message", receive);
  return () => window.removeEventListener("message", receive);
}
