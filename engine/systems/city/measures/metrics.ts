import { metricsNamed, type Metric } from "../../../kernel/metric.ts";
import { MODE_TITLES } from "../events.ts";
import { MOTIFS } from "./motifs.ts";

/** Ranges of kilometres, each up to its limit. */
function bands(limits: number[]) {
  const titles = [...limits.map((limit, at) => `${limits[at - 1] ?? 0}–${limit}`), `${limits.at(-1)}+`];
  return { titles, of: (kilometres: number) => titles.at(limits.findIndex((limit) => kilometres < limit))! };
}

export const DISTANCE_BANDS = bands([0.5, 1, 2, 3, 5, 10]);
export const MOST_TRIPS_COUNTED = 8;
export const TRIP_COUNTS = [
  ...Array.from({ length: MOST_TRIPS_COUNTED }, (_, trips) => String(trips)),
  `${MOST_TRIPS_COUNTED}+`,
];
export const PERCENTILES = [10, 25, 50, 75, 90];
export const CAR_OWNERSHIP = ["No car", "Car"] as const;
const HOURS = Array.from({ length: 24 }, (_, hour) => String(hour));

const metric = metricsNamed("city");

const ACTIVE = "Share of agents who were away from home at some time in the past hour";
const ofTrips = (name: string, title: string, what: string, by: Metric["by"]) =>
  metric(name, title, "share", `Share of all trips so far, ${what}.`, by && { ...by, whole: "trips" });
const ofDays = (name: string, title: string, what: string, by: Metric["by"]) =>
  metric(name, title, "share", `Share of all agents' days so far, ${what}.`, by && { ...by, whole: "days" });

export const LIFE = {
  activity: metric("activity", "Activity level", "share", `${ACTIVE}.`),
  activityByArea: metric(
    "activityByArea",
    "Activity level by area",
    "share",
    `${ACTIVE}, by the district of the home.`,
    { title: "District" },
  ),
  severity: metric(
    "severity",
    "Severity of the weather",
    "0 to 1",
    "1 is wind of 120 km/h, or rain of 50 mm an hour.",
  ),
  wentOut: metric(
    "wentOut",
    "Went out that day",
    "share",
    "Share of agents who made a trip in the day just ended.",
  ),
  visits: metric(
    "visits",
    "Daily visits",
    "per agent",
    "Trips to places other than homes in the day just ended.",
  ),
  tripsPerPerson: metric("tripsPerPerson", "Trips per person", "per day", "The mean over all days so far."),
  tripKilometres: metric("tripKilometres", "Mean trip length", "km", "From door to door, along the streets."),
  tripMinutes: metric("tripMinutes", "Mean trip time", "minutes", "From door to door, with waiting."),
  delayMinutes: metric(
    "delayMinutes",
    "Mean delay",
    "minutes",
    "Time lost to traffic and weather, per trip in a vehicle.",
  ),
  spending: metric("spending", "Spending on travel", "$ per day", "Fares and car costs per agent."),
  gyration: metric(
    "gyration",
    "Radius of gyration",
    "km",
    "The mean over agents' days of how far the day's stops lie from their centre.",
  ),
  tripCounts: ofDays("tripCounts", "Trips in a day", "by the number of trips", {
    title: "Trips",
    parts: TRIP_COUNTS,
  }),
  departures: ofTrips("departures", "Departures by hour", "by the hour of leaving", {
    title: "Hour of the day",
    parts: HOURS,
  }),
  modeShare: ofTrips("modeShare", "Mode share", "by main mode", {
    title: "Mode",
    parts: Object.values(MODE_TITLES),
  }),
  tripLengthPercentiles: metric(
    "tripLengthPercentiles",
    "Trip length",
    "km",
    "Percentiles of all trips so far, to 50 m.",
    { title: "Percentile", parts: PERCENTILES.map((each) => `${each}th`) },
  ),
  gyrations: ofDays("gyrations", "Spread of a day's stops", "by radius of gyration", {
    title: "Radius of gyration (km)",
    parts: DISTANCE_BANDS.titles,
  }),
  motifs: ofDays("motifs", "Daily motifs", "by the pattern of trips between home (H) and other places", {
    title: "Motif",
    parts: MOTIFS,
  }),
};

function withBreakdowns(name: string, title: string, unit: string, description: string) {
  return {
    all: metric(name, title, unit, description),
    byZone: metric(`${name}ByZone`, `${title} by zone`, unit, description, { title: "Zone" }),
    byCar: metric(`${name}ByCar`, `${title} by car ownership`, unit, description, {
      title: "Household",
      parts: CAR_OWNERSHIP,
    }),
  };
}

export const EVACUATED = metric(
  "evacuated",
  "Evacuated",
  "share",
  "Share of agents under an order who have reached a shelter or an exit.",
);
export const EVACUATION = {
  compliance: withBreakdowns(
    "compliance",
    "Compliance",
    "share",
    "Share of agents under an order whose household decided to leave.",
  ),
  clearance: withBreakdowns(
    "clearance",
    "Time to clear 90%",
    "hours",
    "From the order until nine in ten of those who left were safe.",
  ),
  leftBehind: withBreakdowns(
    "leftBehind",
    "Left behind",
    "share",
    "Share of agents under an order who were not at a shelter or exit when the danger came, or the run ended.",
  ),
};

export const METRICS = [
  ...Object.values(LIFE),
  EVACUATED,
  ...Object.values(EVACUATION).flatMap((each) => Object.values(each)),
];
