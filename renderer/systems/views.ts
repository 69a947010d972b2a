import type { ComponentType } from "react";
import type { Results } from "../study/results.ts";
import { OpinionView } from "./opinion/opinion-view.tsx";

/** By system id. A system needs no view of its own: every metric can be charted over time without one. */
export const SYSTEM_VIEWS: Record<string, ComponentType<{ results: Results }>> = { opinion: OpinionView };
