import { createContext, use } from "react";
import type { MouseHandlerDataParam } from "recharts";

/** A point of a chart. Without a time it is the metric's last, and without an arm the user chooses one. */
export interface Point {
  metric: string;
  time?: number;
  arm?: string;
  /** Where the point is a summary of the metric over the run. */
  outcome?: string;
}

/** Opens the agents and decisions behind a point. */
export const DrillContext = createContext<(point: Point) => void>(() => undefined);

export const useDrill = () => use(DrillContext);

/** Makes a chart open the point under the pointer. `pointAt` gets its index in the chart's data. */
export function clickable(drill: (point: Point) => void, pointAt: (index: number) => Point | undefined) {
  return {
    style: { cursor: "pointer" },
    onClick({ activeIndex }: MouseHandlerDataParam) {
      const point =
        activeIndex === null || activeIndex === undefined ? undefined : pointAt(Number(activeIndex));
      if (point) drill(point);
    },
  };
}
