import { layOut, type LayoutOrder } from "./layout.ts";

self.addEventListener("message", ({ data }: MessageEvent<LayoutOrder>) => {
  for (const layout of layOut(data)) self.postMessage(layout);
});
