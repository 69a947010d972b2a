import { useEffect, useEffectEvent, useState } from "react";
import type { Output } from "../../engine/api/shared.ts";
import type { LayoutOrder } from "./layout.ts";

export type Graph = Output<"graph">;

/** Lays out a run's ties as they were at the start, once, so that nodes stay put while the run plays. */
export function useLayout(run: string, graph: Graph) {
  const [layout, setLayout] = useState<{ positions: Float32Array; isFinal: boolean } | Error>();
  const order = useEffectEvent((): LayoutOrder => ({
    nodes: graph.names.length,
    ends: graph.ends.filter((_, at) => graph.formedAt[at >> 1] === 0),
  }));
  useEffect(() => {
    const worker = new Worker(new URL("layout-worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<typeof layout>) => setLayout(data));
    worker.addEventListener("error", ({ message }) =>
      setLayout(new Error(`The network could not be laid out: ${message}`)),
    );
    worker.postMessage(order());
    return () => worker.terminate();
  }, [run]);
  return layout;
}
