import type { Scope } from "../../kernel/system.ts";
import type { World } from "../../kernel/world.ts";
import type { Fact } from "../agents/events.ts";
import type { Appointment, Pursuit } from "./events.ts";
import { newImpressions, type Impressions, type StoredImpressions } from "./impressions.ts";
import type { Parameters } from "./parameters.ts";
import { BLOCKS } from "./plans/blocks.ts";

export const ABSENT = -1;
export const HAUNTS_KEPT = 3;
const SOCIABLE_KINDS = ["food", "park", "leisure"];

/** What one agent has to do with one fact. */
export interface Knowledge {
  since: number;
  /** The id of the memory in which they learned it. */
  memory: number;
  /** The latest of those whom they know to know it. */
  sharedWith: number[];
  /** The rest is for gatherings. */
  reply?: "accepted" | "declined";
  companion?: number;
  hasCome?: boolean;
}

export interface State {
  facts: Map<string, Fact>;
  /** By agent, then by fact. */
  knowledge: Map<number, Map<string, Knowledge>>;
  /** By agent, soonest first. */
  appointments: Map<number, (Appointment & { hasCome?: boolean })[]>;
  /** By agent: what their insights concluded, from 0 to 10, by subject. */
  verdicts: Map<number, Map<string, number>>;
  goals: Map<number, Pursuit>;
  impressions: StoredImpressions;

  /** As anyone but a resident would name each site. */
  siteNames: Map<number, string>;
  /** By agent, down to `importanceSinceReflection`. `ABSENT` while they travel or sleep. */
  site: Int32Array;
  home: Int32Array;
  /** 1 while they are at work or school. */
  isOnDuty: Uint8Array;
  looksAt: Float64Array;
  /** The last public places at which they looked around, latest first. */
  haunts: Int32Array;
  /** The start and end of today's shift, and of tomorrow's. */
  shifts: Float64Array;
  /** For each block of the plan, an index into `PURPOSES`. */
  plan: Uint8Array;
  plannedDay: Int32Array;
  /** The block that the agent last turned to, counted over the whole run. */
  blockInHand: Int32Array;
  importanceSinceReflection: Float32Array;

  /** What waits for the next tick. */
  notable: { agent: number; memory: number }[];
  arguments: { agent: number; topic: string; stance: number; from: number }[];
  bulletins: { agent: number; fact: string }[];
  /** By agent, the cause. */
  revisions: Map<number, string>;
  reflecting: Set<number>;
  isTickQueued: boolean;
  totals: Record<"conversations" | "insights" | "meetingsArranged" | "meetingsKept", number>;
}

export interface Cognition extends Scope<Parameters, State> {
  impressions: Impressions;
}

export function initialState({ people: { size } }: World, { talk }: Parameters): State {
  const absent = (length: number) => new Int32Array(length).fill(ABSENT);
  return {
    facts: new Map(),
    knowledge: new Map(),
    appointments: new Map(),
    verdicts: new Map(),
    goals: new Map(),
    impressions: newImpressions(size, talk.mostKnown),
    siteNames: new Map(),
    site: absent(size),
    home: absent(size),
    isOnDuty: new Uint8Array(size),
    looksAt: new Float64Array(size),
    haunts: absent(size * HAUNTS_KEPT),
    shifts: new Float64Array(4 * size),
    plan: new Uint8Array(size * BLOCKS.length),
    plannedDay: absent(size),
    blockInHand: absent(size),
    importanceSinceReflection: new Float32Array(size),
    notable: [],
    arguments: [],
    bulletins: [],
    revisions: new Map(),
    reflecting: new Set(),
    isTickQueued: false,
    totals: { conversations: 0, insights: 0, meetingsArranged: 0, meetingsKept: 0 },
  };
}

/** As this agent would say it. */
export function placeName({ state }: Cognition, agent: number, site: number): string {
  return site === state.home[agent] ? "home" : state.siteNames.get(site)!;
}

/** Whether the site is a place where people go to spend time with others. */
export function isSociable({ world }: Cognition, site: number): boolean {
  return SOCIABLE_KINDS.includes(world.map!.places[site]?.kind ?? "");
}
