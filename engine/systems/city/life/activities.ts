import type { PlaceKind } from "../../../kernel/city-map.ts";

/** In Maslow's order, lowest first. */
export const NEEDS = ["hunger", "energy", "safety", "social"] as const;
export type Need = (typeof NEEDS)[number];

/** What moves someone to an activity. Commitments rank above safety, and esteem and growth fill the time left. */
export const MOTIVES = ["hunger", "energy", "safety", "commitment", "social", "growth"] as const;
export type Motive = (typeof MOTIVES)[number];

export type Venue = Exclude<PlaceKind, "school" | "work"> | "home" | "phone" | "here" | "friend";

interface Profile {
  title: string;
  motive: Motive;
  /** As an option, and as a memory. */
  option: string;
  past: string;
  /** Satisfaction gained in an hour. Needs that are not listed decay. */
  restores: Partial<Record<Need, number>>;
  /** Unset where the routine or an evacuation decides when it ends. */
  minutes?: [least: number, most: number];
  /** Unset where there is no choice of place. */
  venues?: Venue[];
}

const HELD = { hunger: 0, energy: 0, safety: 0, social: 0 };

const PROFILES = {
  sleep: {
    title: "Sleep",
    motive: "energy",
    option: "Sleep at home",
    past: "went to sleep",
    restores: { energy: 0.125, social: 0 },
  },
  eat: {
    title: "Meal",
    motive: "hunger",
    option: "Eat",
    past: "ate",
    restores: { hunger: 2, energy: 0.2 },
    minutes: [25, 50],
    venues: ["home", "here", "food"],
  },
  rest: {
    title: "Rest",
    motive: "energy",
    option: "Rest at home",
    past: "rested",
    restores: { energy: 0.3 },
    minutes: [60, 120],
  },
  hide: {
    title: "Keeping safe",
    motive: "safety",
    option: "Keep safe at home",
    past: "kept safe",
    restores: {},
    minutes: [90, 180],
  },
  work: { title: "Work", motive: "commitment", option: "Work", past: "worked", restores: { social: 0.1 } },
  study: {
    title: "School",
    motive: "commitment",
    option: "Attend classes",
    past: "attended classes",
    restores: { social: 0.1 },
  },
  meet: {
    title: "Company",
    motive: "social",
    option: "Seek company",
    past: "talked with people",
    restores: { social: 0.6 },
    minutes: [60, 150],
    venues: ["phone", "friend", "food", "park"],
  },
  errand: {
    title: "Errand",
    motive: "growth",
    option: "Run an errand",
    past: "ran an errand",
    restores: {},
    minutes: [15, 60],
    venues: ["shop", "service", "health"],
  },
  outing: {
    title: "Outing",
    motive: "growth",
    option: "Go out for pleasure",
    past: "spent free time",
    restores: { social: 0.1 },
    minutes: [45, 150],
    venues: ["park", "leisure", "worship"],
  },
  pastime: {
    title: "Time at home",
    motive: "growth",
    option: "Spend time at home",
    past: "spent time",
    restores: {},
    minutes: [90, 210],
  },
  wait: {
    title: "Waiting",
    motive: "growth",
    option: "Wait",
    past: "waited",
    restores: {},
    minutes: [30, 30],
  },
  gather: {
    title: "Getting ready to leave",
    motive: "safety",
    option: "Pack",
    past: "got ready to leave",
    restores: HELD,
  },
  shelter: {
    title: "Evacuated",
    motive: "safety",
    option: "Take refuge",
    past: "took refuge",
    restores: { ...HELD, safety: 0.5 },
  },
  attend: {
    title: "Gathering or meeting",
    motive: "commitment",
    option: "Go as arranged",
    past: "joined the company",
    restores: { social: 0.6, hunger: 0.2, energy: 0 },
  },
} satisfies Record<string, Profile>;

export type Activity = keyof typeof PROFILES;
export const ACTIVITY: Record<Activity, Profile> = PROFILES;
export const ACTIVITIES = Object.keys(PROFILES) as [Activity, ...Activity[]];
