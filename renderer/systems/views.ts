import { lazy, type ComponentType } from "react";
import type { Output } from "../../engine/api/shared.ts";
import type { Clock } from "../study/clock.ts";
import type { AgentChoice, Results, Status } from "../study/results.ts";
import { CityView } from "./city/city-view.tsx";
import { DayTab } from "./city/day-tab.tsx";
import { OpinionView } from "./opinion/opinion-view.tsx";

export interface SystemTabProps {
  status: Status;
  results: Results;
  clock: Clock;
  chosen: AgentChoice | null;
  onChoose: (choice: AgentChoice | null) => void;
}

export interface AgentTabProps {
  choice: AgentChoice;
  detail: Output<"agent">;
}

interface SystemViews {
  dashboard: ComponentType<{ results: Results }>;
  /** A tab of the study's screen, which fills the window and sets the moment of the agent's panel. */
  studyTab?: { title: string; View: ComponentType<SystemTabProps> };
  agentTab?: { title: string; View: ComponentType<AgentTabProps> };
}

/** By system id. A system needs no view of its own: every metric can be charted over time without one. */
export const SYSTEM_VIEWS: Record<string, SystemViews> = {
  opinion: { dashboard: OpinionView },
  city: {
    dashboard: CityView,
    studyTab: { title: "Map", View: lazy(() => import("./city/map/map-tab.tsx")) },
    agentTab: { title: "Day", View: DayTab },
  },
};
