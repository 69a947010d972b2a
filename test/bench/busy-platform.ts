import { DEEDS } from "../../engine/systems/social/journals.ts";

/** 10,000 heavy users for 66 hours, with a story, a hot feed and a supervisor. Its outcomes count what they did. */
export const BUSY_PLATFORM = {
  title: "A busy platform",
  replicates: 1,
  durationDays: 2.75,
  population: { agents: 10_000 },
  network: { shape: "scale-free", contacts: 10, family: true, colleagues: 3, follows: 10 },
  systems: {
    social: {
      visitsPerDay: 12,
      exposure: { feed: "hot", length: 15 },
      supervisor: { judge: "rule", filter: "label", ban: "tie" },
    },
  },
  timeline: [{ id: "story", action: "social.release", atHour: 8, settings: { seeds: 10 } }],
  outcomes: [
    { id: "exposures", metric: "social.exposures" },
    ...Object.entries(DEEDS).map(([id, part]) => ({ id, metric: `social.activity:${part}` })),
  ],
};
