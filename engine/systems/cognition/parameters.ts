import type { z } from "zod";
import { count, entries, entryId, group, quantity, text, toggle } from "../../kernel/parameters.ts";
import { MOST_IMPORTANT } from "../../kernel/self/impact.ts";

export const SCALE_MAX = 10;
export const NEUTRAL = SCALE_MAX / 2;

const PATH_LIMIT = 4096;
const MOST_TOPICS = 20;

const part = (title: string, description: string) => toggle({ title, description, default: true });
const points = (title: string, description: string, initial: number, advanced = true) =>
  quantity({ title, description, unit: "points", min: 0, max: SCALE_MAX, default: initial, advanced });
const hours = (title: string, description: string, initial: number) =>
  quantity({ title, description, unit: "hours", min: 0.25, max: 10_000, default: initial, advanced: true });
const whole = (title: string, description: string, min: number, max: number, initial: number) =>
  count({ title, description, min, max, default: initial, advanced: true });
const weight = (title: string, description: string, initial: number) =>
  quantity({ title, description, min: 0, max: 50, default: initial, advanced: true });
const ruleWeight = (title: string, description: string, initial: number) =>
  quantity({ title, description, min: 0, max: 50, default: initial, readBy: "rules", advanced: true });

const parts = group("Parts", "Each can be switched off, here or in an arm.", {
  emotions: part("Emotions", "Six emotions respond to events and needs, fade, and weigh on decisions."),
  thoughts: part("Thoughts", "The agent judges each notable event, and keeps a thought about it."),
  retrieval: part("Retrieval", "Older memories come to mind when they bear on the moment."),
  reflection: part("Reflection", "The agent draws insights from memories, and acts on them."),
  planning: part("Planning", "The agent plans the day, and keeps appointments. It needs the city."),
  observation: part("Observation", "The agent notices who and what is around. It needs the city."),
  conversation: part("Conversation", "Agents at one place talk. It needs the city."),
});

const emotions = group("Emotions", "From 0 to 10.", {
  baseline: quantity({
    title: "Baseline",
    description: "The level to which every emotion fades.",
    unit: "points",
    min: 0,
    max: 9,
    default: 1,
    advanced: true,
  }),
  halfLifeHours: hours("Half-life", "The time in which half of the distance to the baseline is lost.", 3),
  notableFrom: whole(
    "Notable from",
    "An event of this importance gets a thought, and revises the plan.",
    1,
    MOST_IMPORTANT,
    6,
  ),
});

const memory = group("Memory", "Retrieval adds recency, importance and relevance, each scaled from 0 to 1.", {
  embedder: text({
    title: "Relevance by",
    description: "Shared words need no download. An embedding model also finds what is said in other words.",
    names: "embedder",
    whenEmpty: "Shared words",
    limit: PATH_LIMIT,
    default: "",
  }),
  capacity: whole(
    "Memories kept",
    "Past this, the fifth that is least recent and important is forgotten.",
    20,
    5000,
    150,
  ),
  recalled: count({
    title: "Memories recalled",
    description: "How many are retrieved for a prompt, besides the latest ones.",
    min: 1,
    max: 50,
    default: 3,
    readBy: "model",
    advanced: true,
  }),
  hourlyDecay: quantity({
    title: "Decay of recency",
    description: "Recency is this to the power of the hours since the memory last came to mind.",
    min: 0.5,
    max: 1,
    default: 0.995,
    advanced: true,
  }),
  recencyWeight: weight("Weight of recency", "In the score of a memory.", 1),
  importanceWeight: weight("Weight of importance", "In the score of a memory.", 1),
  relevanceWeight: weight("Weight of relevance", "In the score of a memory.", 1),
});

const reflection = group("Reflection", "After Park et al. (2023).", {
  threshold: whole(
    "Reflect after",
    "The summed importance of new memories that sets it off.",
    10,
    100_000,
    150,
  ),
  window: whole("Records considered", "The latest memories, from which the questions come.", 5, 5000, 100),
  questions: whole("Questions", "The subjects that one reflection asks about.", 1, 10, 3),
  insights: whole("Most insights", "From one reflection.", 1, 20, 5),
  evidence: whole("Evidence", "The memories retrieved for each question.", 1, 30, 5),
});

const planning = group(
  "Planning",
  "Each free block of the day is weighed by the Theory of Planned Behavior.",
  {
    attitudeWeight: ruleWeight("Weight of attitude", "How much wanting something counts.", 4),
    normWeight: ruleWeight("Weight of the norm", "How much it counts that something suits the hour.", 5),
    controlWeight: ruleWeight("Weight of control", "How much it counts that something seems feasible.", 5),
  },
);

const talk = group("Conversation", "Who talks, and about what.", {
  lookEveryHours: hours("Look around every", "And on arrival. At a gathering it is four times as often.", 2),
  pauseHours: hours("Pause between talks", "Before the same two talk again.", 6),
  freshHours: hours(
    "News stays in mind for",
    "After that it is passed on only if retrieval brings it back.",
    6,
  ),
  mostExchanges: whole("Most exchanges", "An exchange is a line from each side.", 1, 30, 8),
  mostKnown: whole(
    "Impressions kept",
    "Past this, the person least recently talked to is forgotten.",
    5,
    500,
    50,
  ),
  lineTokens: count({
    title: "Longest line",
    description: "Of a conversation, a thought or an insight.",
    unit: "tokens",
    min: 8,
    max: 400,
    default: 40,
    readBy: "model",
    advanced: true,
  }),
  sociability: ruleWeight(
    "Sociability",
    "The odds of talking to someone known, against keeping to oneself.",
    0.6,
  ),
  strangerFactor: ruleWeight("Toward strangers", "Multiplies those odds.", 0.5),
  newsFactor: ruleWeight("With news", "Multiplies those odds, and the odds of news against small talk.", 4),
  persuasion: quantity({
    title: "Persuasion",
    description: "The share of the gap that a view closes when it comes from someone fully liked.",
    min: 0,
    max: 1,
    default: 0.3,
    readBy: "rules",
    advanced: true,
  }),
});

const topics = entries(
  {
    title: "Topics",
    description: "Agents hold an attitude to each, from 0 to 10, and talk about it.",
    noun: "topic",
    most: MOST_TOPICS,
  },
  {
    id: entryId("Names it in exports."),
    text: text({
      title: "Topic",
      description: "What one can be for or against.",
      readBy: "model",
      default: "a new bus line",
    }),
    start: points("Mean at the start", "0 is against, and 10 for.", NEUTRAL, false),
    spread: points("Spread at the start", "Attitudes are drawn evenly within this of the mean.", 4, false),
  },
);

export const parameters = group("Cognition", "Agents feel, remember, reflect, plan, observe and talk.", {
  tickMinutes: count({
    title: "Tick",
    description: "Agents think and talk at the first tick after something has happened.",
    unit: "minutes",
    min: 1,
    max: 240,
    default: 15,
    advanced: true,
  }),
  topics,
  parts,
  memory,
  emotions,
  reflection,
  planning,
  talk,
});

export type Parameters = z.output<typeof parameters>;
