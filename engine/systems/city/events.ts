import { z } from "zod";
import type { Movement } from "../../geo/course.ts";
import { dayAndTime, MINUTE } from "../../kernel/calendar.ts";
import { sentence } from "../../kernel/people.ts";
import type { Impact } from "../../kernel/self/impact.ts";
import { eventKind, type EventKind, type Signal } from "../../kernel/system.ts";
import { ACTIVITIES, ACTIVITY, NEEDS, type Activity, type Need } from "./life/activities.ts";

/** Other systems read how well a need is met with `world.level(NEED.hunger, agent)`. */
export const NEED = Object.fromEntries(NEEDS.map((need) => [need, { id: `city.${need}` }])) as Record<
  Need,
  { id: string }
>;

export const MODES = ["walk", "drive", "bus", "taxi"] as const;
export type Mode = (typeof MODES)[number];
export const MODE_TITLES: Record<Mode, string> = {
  walk: "On foot",
  drive: "By car",
  bus: "By bus",
  taxi: "By taxi",
};

export interface Leg extends Movement {
  mode: Mode;
}

const wholeNumbers = z.array(z.int());
const point = z.tuple([z.int(), z.int()]);
/** A list takes a third of the room of an object, and legs are most of a run file. */
const storedLeg = z.tuple([z.enum(MODES), z.int(), point, point, wholeNumbers, wholeNumbers]);
type StoredLeg = z.output<typeof storedLeg>;

export const storeLeg = ({ mode, start, from, to, links, seconds }: Leg): StoredLeg => [
  mode,
  start,
  from,
  to,
  links,
  seconds,
];
export const readLeg = ([mode, start, from, to, links, seconds]: StoredLeg): Leg => ({
  mode,
  start,
  from,
  to,
  links,
  seconds,
});

const stamp = (time: number) => `${dayAndTime(time)}:`;
const activity = z.enum(ACTIVITIES);

function kind<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  memory: (data: z.output<z.ZodObject<Shape>>, time: number) => string,
  impact: (data: z.output<z.ZodObject<Shape>>) => Impact,
) {
  return eventKind({
    id: `city.${name}`,
    description,
    shape,
    memory: ({ data, time }) => memory(data, time),
    impact: ({ data }) => impact(data),
  });
}

/** The agent is at a site, and has begun something there. Sites below the number of the map's places are those places. */
export const placed: Signal<{
  site: number;
  name: string;
  isHome: boolean;
  activity: Activity;
  appointment?: string;
}> = {
  id: "city.placed",
};

/** At each midnight: the start and end of the agent's shift today and tomorrow, or zeros. */
export const rostered: Signal<[starts: number, ends: number][]> = { id: "city.rostered" };

/** What an activity does to someone with emotions. Any other is a routine. */
const PLEASURES: Partial<Record<Activity, Impact["stirs"]>> = {
  outing: { joy: 1.5 },
  meet: { joy: 1 },
  wait: { anger: 0.5 },
  shelter: { fear: 1, sadness: 2 },
};
/** A trip that waiting and traffic lengthen by this much is annoying. */
const ANNOYING_DELAY_SECONDS = 10 * MINUTE;

const settling = kind(
  "settled",
  "The agent was given a home at the start.",
  {
    longitude: z.number().describe("Of the home"),
    latitude: z.number().describe("Of the home"),
    district: z.string().describe("The district of the home"),
    workplace: z.string().nullable().describe("Where the agent works or studies"),
    hasCar: z.boolean().describe("Whether the household has a car"),
    members: z.int().describe("Members of the household"),
  },
  ({ district, workplace, hasCar, members }) =>
    `You live in ${district}, ${members === 1 ? "alone" : `in a household of ${members}`}, with ${hasCar ? "a" : "no"} car.` +
    (workplace === null ? "" : ` On weekdays you are due at ${workplace}.`),
  () => ({ importance: 5 }),
);

export const settled: typeof settling = { ...settling, describesAgent: true };

export const began = kind(
  "began",
  "The agent began an activity.",
  { activity: activity.describe("What they do"), place: z.string().describe("Where") },
  (data, time) => `${stamp(time)} you ${ACTIVITY[data.activity].past} at ${sentence(data.place)}`,
  (data) => {
    const stirs = PLEASURES[data.activity];
    return { importance: stirs ? 3 : 1, stirs, about: data.place === "home" ? undefined : data.place };
  },
);

export const departed = kind(
  "departed",
  "The agent set off. The whole trip is settled at this moment.",
  {
    activity: activity.describe("What the trip is for"),
    place: z.string().describe("The destination"),
    mode: z.enum(MODES).describe("The main mode"),
    leaves: z.int().describe("Simulated second of leaving, or of calling the taxi"),
    arrives: z.int().describe("Simulated second of arrival"),
    metres: z.int().describe("Length from door to door"),
    waited: z.int().describe("Seconds of waiting for buses or a taxi"),
    delayed: z.int().describe("Seconds lost to traffic and weather"),
    cost: z.number().describe("Fares and car costs, in dollars"),
    vehicles: z.number().describe("How many cars the trip counts as in traffic"),
    legs: z.array(storedLeg).describe("JSON for the map. trips.geojson has the same lines in degrees"),
  },
  ({ place, mode, leaves, arrives }) => {
    const minutes = Math.max(1, Math.round((arrives - leaves) / MINUTE));
    return `${stamp(leaves)} you set off for ${place}, ${minutes} min ${MODE_TITLES[mode].toLowerCase()}.`;
  },
  ({ waited, delayed }) =>
    waited + delayed < ANNOYING_DELAY_SECONDS
      ? { importance: 1 }
      : { importance: 3, stirs: { anger: 1.5 }, about: "getting around" },
);

export const blocked = kind(
  "blocked",
  "A closure left no way to the agent's destination.",
  { place: z.string().describe("The destination") },
  ({ place }, time) => `${stamp(time)} closed streets kept you from reaching ${sentence(place)}`,
  () => ({ importance: 5, stirs: { anger: 2, surprise: 1 }, about: "the closures" }),
);

export const weatherTurned = kind(
  "weatherTurned",
  "The agent noticed a change in the weather, or in what it has closed.",
  { text: z.string().describe("What they noticed"), severity: z.number().describe("From 0 to 1") },
  ({ text }, time) => `${stamp(time)} the weather was now ${text}.`,
  ({ severity }) => ({
    importance: Math.round(2 + 7 * severity),
    stirs: { fear: 4 * severity },
    about: "the weather",
  }),
);

export const warned = kind(
  "warned",
  "A warning or an order to evacuate reached the agent.",
  { text: z.string().describe("Its wording") },
  ({ text }, time) => `${stamp(time)} the authorities announced: "${text}"`,
  () => ({ importance: 8, stirs: { fear: 3, surprise: 1 }, about: "the warning" }),
);

const VERDICT_WORDS = { leave: "leave", wait: "wait and see", stay: "stay" };
export const VERDICTS = ["leave", "wait", "stay"] as const;

export const conferred = kind(
  "conferred",
  "The agent's household decided on an order to evacuate.",
  {
    vote: z
      .enum(VERDICTS)
      .nullable()
      .describe("The agent's own vote. Empty for a child, or if the answer failed"),
    verdict: z.enum(VERDICTS).describe("The household's decision"),
  },
  ({ vote, verdict }, time) =>
    `${stamp(time)} your household decided to ${VERDICT_WORDS[verdict]}.` +
    (vote === null || vote === verdict ? "" : ` You had wanted to ${VERDICT_WORDS[vote]}.`),
  ({ vote, verdict }) => ({
    importance: verdict === "wait" ? 5 : 7,
    stirs: vote === null || vote === verdict ? { fear: 1 } : { fear: 1, anger: 2 },
    about: "the order to leave",
  }),
);

const fate = z.object({
  zone: z.string().describe("The evacuated zone of the agent's home"),
  complied: z.boolean().describe("Whether their household decided to leave"),
  safeAt: z.int().nullable().describe("Simulated second of reaching a shelter or exit"),
  leftBehind: z.boolean().describe("Whether they had reached none when the danger came"),
});

export const counted: EventKind<z.output<typeof fate>> = {
  id: "city.counted",
  description: "At the end, how an agent whose home lay under an order fared.",
  data: fate,
  describesAgent: true,
};
