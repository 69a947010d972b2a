import { lazy, type ComponentType } from "react";
import type { Output } from "../../engine/api/shared.ts";
import { WaveCharts } from "../fieldwork/wave-charts.tsx";
import type { Clock } from "../study/clock.ts";
import type { AgentChoice, Results, Status } from "../study/results.ts";
import { CityView } from "./city/city-view.tsx";
import { DayTab } from "./city/day-tab.tsx";
import { CognitionView } from "./cognition/cognition-view.tsx";
import { PeopleTab } from "./cognition/people-tab.tsx";
import { PlanTab } from "./cognition/plan-tab.tsx";
import { SpreadTab } from "./cognition/spread-tab.tsx";
import { CommonsView } from "./commons/commons-view.tsx";
import { CrowdView } from "./crowd/crowd-view.tsx";
import { StoryTab } from "./crowd/story-tab.tsx";
import { EconomyView } from "./economy/economy-view.tsx";
import { GamesView } from "./games/games-view.tsx";
import { PlayersTab } from "./games/players-tab.tsx";
import { MeetingView } from "./meeting/meeting-view.tsx";
import { TranscriptTab } from "./meeting/transcript-tab.tsx";
import { OpinionView } from "./opinion/opinion-view.tsx";
import { CascadeTab } from "./social/cascade-tab.tsx";
import { DiffusionView } from "./social/diffusion-view.tsx";
import { MessagesTab } from "./social/messages-tab.tsx";
import { TiesTab } from "./social/ties-tab.tsx";

export interface SystemTabProps {
  status: Status;
  results: Results;
  clock: Clock;
  /** Changes when a live study should be read again. */
  version: unknown;
  chosen: AgentChoice | null;
  onChoose: (choice: AgentChoice | null) => void;
}

export interface AgentTabProps {
  choice: AgentChoice;
  detail: Output<"agent">;
  /** Opens another agent of the same run. */
  onChoose: (agent: number) => void;
}

export interface StudyTab {
  title: string;
  View: ComponentType<SystemTabProps>;
  /** It fills the window, and sets the moment of the agent's panel. */
  hasClock?: boolean;
}

interface SystemViews {
  dashboard: ComponentType<{ results: Results }>;
  /** Its charts are many, so the effects come before them. */
  isLong?: boolean;
  studyTabs?: StudyTab[];
  agentTabs?: { title: string; View: ComponentType<AgentTabProps> }[];
}

const NETWORK = { title: "Network", View: lazy(() => import("../network/network-tab.tsx")), hasClock: true };

/**
 * By system id, in the order of their dashboards. A system needs no view of its own: every metric can be charted over
 * time without one.
 */
export const SYSTEM_VIEWS: Record<string, SystemViews> = {
  opinion: { dashboard: OpinionView, studyTabs: [NETWORK] },
  social: {
    dashboard: DiffusionView,
    isLong: true,
    studyTabs: [NETWORK, { title: "Cascade", View: CascadeTab }, { title: "Messages", View: MessagesTab }],
    agentTabs: [{ title: "Ties", View: TiesTab }],
  },
  economy: { dashboard: EconomyView, isLong: true },
  games: { dashboard: GamesView, isLong: true, studyTabs: [{ title: "Players", View: PlayersTab }] },
  meeting: {
    dashboard: MeetingView,
    isLong: true,
    studyTabs: [{ title: "Transcript", View: TranscriptTab }],
  },
  commons: { dashboard: CommonsView, isLong: true },
  crowd: { dashboard: CrowdView, agentTabs: [{ title: "In the crowd", View: StoryTab }] },
  survey: { dashboard: WaveCharts },
  cognition: {
    dashboard: CognitionView,
    studyTabs: [{ title: "Word of mouth", View: SpreadTab }],
    agentTabs: [
      { title: "Plan", View: PlanTab },
      { title: "People", View: PeopleTab },
    ],
  },
  city: {
    dashboard: CityView,
    isLong: true,
    studyTabs: [{ title: "Map", View: lazy(() => import("./city/map/map-tab.tsx")), hasClock: true }],
    agentTabs: [{ title: "Day", View: DayTab }],
  },
};
