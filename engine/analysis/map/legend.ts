import { MODE_TITLES } from "../../systems/city/events.ts";
import { ACTIVITIES, ACTIVITY, type Motive } from "../../systems/city/life/activities.ts";

export const MAP_CREDIT = "© OpenStreetMap contributors, ODbL";

/** What the codes in a frame stand for, in order. The window shares this file. */
export const STATES = {
  home: "At home",
  staying: "At a place",
  ...MODE_TITLES,
  waiting: "Waiting for a ride",
};

export const MOTIVE_TITLES: Record<Motive, string> = {
  hunger: "Hunger",
  energy: "Energy",
  safety: "Safety",
  commitment: "Work or school",
  social: "Company",
  growth: "Esteem and growth",
};

export const ACTIVITY_LEGEND = ACTIVITIES.map((name) => ({
  name,
  title: ACTIVITY[name].title,
  motive: ACTIVITY[name].motive,
}));
