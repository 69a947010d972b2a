import type { MindSettings } from "../minds/settings.ts";

export type Method = MindSettings["reading"];

/** The ways of reading a choice, from the cheapest, which is the order in which they are preferred. */
export const METHOD_NAMES: Record<Method, string> = {
  probabilities: "label probabilities",
  constrained: "constrained sampling",
  stated: "stated distribution",
};

export const METHODS = Object.keys(METHOD_NAMES) as Method[];

/** Whether a call gives one draw, and not a distribution. */
export const isDrawn = (method: Method) => method === "constrained";
