import { z } from "zod";
import { clockTime, dayAndTime } from "../../kernel/calendar.ts";
import { sentence } from "../../kernel/people.ts";
import { EMOTIONS, type Stirs } from "../../kernel/self/impact.ts";
import { eventKind, type Signal } from "../../kernel/system.ts";
import { impactOf } from "../agents/events.ts";
import { NEUTRAL } from "./parameters.ts";
import { FEELINGS, warmthInWords } from "./variables.ts";

/** Other systems read emotions with `world.excess(EMOTION.fear, agent)`. */
export { EMOTION } from "./variables.ts";

/** Any system may send this, for what moves an agent in a way that its event alone does not tell. */
export const stirred: Signal<Stirs> = { id: "cognition.stirred" };

/** What a free block of the day can be for. The names are those of the city's activities. */
export const PURSUITS = ["pastime", "errand", "outing", "meet"] as const;
export type Pursuit = (typeof PURSUITS)[number];

/** What the agent means to do in the block that now begins. */
export const intended: Signal<{ pursuit: Pursuit; until: number; site?: number; friend?: number }> = {
  id: "cognition.intended",
};

export interface Appointment {
  id: string;
  title: string;
  site: number;
  starts: number;
  ends: number;
  /** Otherwise the agent only knows of it, and may drop in if they happen to be free. */
  isPlanned: boolean;
}

/** The agent's next appointment has changed. */
export const appointed: Signal<Appointment | null> = { id: "cognition.appointed" };

const place = z.string().describe("Where");
const emotion = z.enum(["none", ...EMOTIONS]);
const memoryIds = z.array(z.int());
const list = new Intl.ListFormat("en");

export const perceived = eventKind({
  id: "cognition.perceived",
  description: "What the agent made of a notable event.",
  shape: {
    memory: z.int().describe("The event's place among the agent's memories, from 0"),
    about: z.string().describe("What it concerns"),
    importance: z.number().describe("From 1 to 10"),
    emotion: emotion.describe("What it stirred"),
    text: z.string().describe("The thought. Empty under rules"),
  },
  memory: ({ data: { about, emotion: felt, text } }) =>
    (felt === "none"
      ? `You gave some thought to ${sentence(about)}`
      : `Thinking of ${about}, you felt ${FEELINGS[felt]}.`) + (text && ` You thought: "${text}"`),
  impact: ({ data }) => ({ ...impactOf(data, data.about), perceives: data.memory }),
});

export const observed = eventKind({
  id: "cognition.observed",
  description: "The agent looked around.",
  shape: {
    place,
    seen: z.array(z.int()).describe("JSON: the agents whom they noticed"),
    present: z.int().describe("How many others were there"),
    gathering: z.string().nullable().describe("The gathering that was going on"),
  },
  memory({ time, data: { place: where, seen, present, gathering } }, _, people) {
    const others = present > seen.length ? [`${present - seen.length} more`] : [];
    const whom = list.format([...seen.map((agent) => people.name(agent)), ...others]);
    return `${dayAndTime(time)}: at ${where} you saw ${sentence(gathering === null ? whom : `${whom}, at ${gathering}`)}`;
  },
  impact: ({ data }) => ({
    importance: data.gathering === null ? 2 : 4,
    about: data.gathering ?? data.place,
  }),
});

export const MOVES = ["chat", "news", "topic", "along", "meeting"] as const;

const line = z.object({
  speaker: z.int(),
  move: z.enum(MOVES),
  /** The id of the fact, topic or meeting. */
  id: z.string().optional(),
  about: z.string().optional(),
  stance: z.number().optional(),
  /** The listener's answer to an invitation. */
  accepted: z.boolean().optional(),
  text: z.string().optional(),
});
export type Line = z.output<typeof line>;

export const talked = eventKind({
  id: "cognition.talked",
  description: "The agent talked with the other face to face. Each side has a record.",
  shape: {
    place,
    lines: z
      .array(line)
      .describe("JSON: each line's speaker and content, with its wording if a model wrote it"),
    isFirst: z.boolean().describe("Whether they had been strangers"),
    warmth: z.number().describe("The agent's impression of the other afterwards, from 0 to 10"),
    warmed: z.number().describe("How much that changed"),
    drawsOn: memoryIds.describe("JSON: the agent's memories of the news that they passed on"),
  },
  memory({ time, other, data }, _, people) {
    const subjects = [...new Set(data.lines.flatMap(({ about }) => about ?? []))];
    const about = subjects.length > 0 ? ` about ${list.format(subjects)}` : "";
    const verb = data.isFirst ? "met and talked with" : "talked with";
    return `${dayAndTime(time)}: at ${data.place} you ${verb} ${sentence(people.name(other) + about)} You ${warmthInWords(data.warmth)} them.`;
  },
  impact: ({ data: { isFirst, warmed, drawsOn } }) => ({
    importance: isFirst ? 5 : 3,
    stirs: warmed >= 0 ? { joy: 0.5 + warmed } : { disgust: -warmed, anger: -warmed / 2 },
    drawsOn,
  }),
});

export const heardNews = eventKind({
  id: "cognition.heardNews",
  description: "The other agent passed on news that the agent had not known.",
  shape: {
    fact: z.string().describe("Its id"),
    title: z.string().describe("What agents call it"),
    text: z.string().describe("What it says, which no retelling changes"),
    importance: z.number().describe("From 1 to 10"),
    emotion: emotion.describe("What it stirs"),
  },
  memory: ({ time, other, data }, _, people) =>
    `${dayAndTime(time)}: ${people.name(other)} told you: "${data.text}"`,
  impact: ({ data }) => impactOf(data, data.title),
});

export const learned = eventKind({
  id: "cognition.learned",
  description: "A fact reached the agent for the first time, from the other agent if there is one.",
  shape: {
    fact: z.string().describe("Its id"),
    title: z.string().describe("What agents call it"),
    how: z
      .enum(["goal", "source", "told", "conversation", "bulletin", "sight"])
      .describe(
        "By a goal, as its source, by an intervention, a conversation, an organisation's bulletin or sight",
      ),
    place: z.string().nullable().describe("Where, if the agent was at a place"),
  },
});

export const replied = eventKind({
  id: "cognition.replied",
  description: "An invitation was answered. The other agent is whoever invited, or was invited.",
  shape: {
    occasion: z.string().describe("The id of the gathering's fact, or of the meeting"),
    title: z.string().describe("What the agent calls it"),
    when: z.string().describe("Its weekday and time"),
    role: z
      .enum(["guest", "companion", "refused"])
      .describe("Whether they were invited, go with the other, or were turned down"),
    accepted: z.boolean().describe("Whether it is in their plan"),
  },
  memory({ time, other, data: { title, when, role, accepted } }, _, people) {
    const deed = {
      guest: `you decided ${accepted ? "" : "not "}to go to ${title}`,
      companion: `you and ${people.name(other)} agreed to go together to ${title}`,
      refused: `${people.name(other)} would not come to ${title}`,
    }[role];
    return `${dayAndTime(time)}: ${deed} on ${when}.`;
  },
  impact: ({ data: { title, role, accepted } }) => ({
    importance: accepted ? 5 : 3,
    about: title,
    stirs: role === "refused" ? { sadness: 1.5 } : { joy: Number(accepted) },
  }),
});

export const attended = eventKind({
  id: "cognition.attended",
  description: "The agent arrived for a gathering or a meeting.",
  shape: {
    occasion: z.string().describe("The id of the gathering's fact, or of the meeting"),
    title: z.string().describe("What the agent calls it"),
    wasPlanned: z.boolean().describe("Whether it was in their plan"),
  },
  memory: ({ time, data }) => `${dayAndTime(time)}: you were at ${data.title}.`,
  impact: ({ data }) => ({ importance: 5, about: data.title, stirs: { joy: 2 } }),
});

export const planned = eventKind({
  id: "cognition.planned",
  description: "The agent drafted or revised the plan for the day.",
  shape: {
    cause: z.string().nullable().describe("What led to a revision. Empty for a draft"),
    blocks: z
      .array(z.tuple([z.int(), z.int(), z.string()]))
      .describe("JSON: each block's start, end and purpose"),
  },
  memory({ time, data: { cause, blocks } }) {
    const ahead = blocks.filter(([, ends]) => ends > time);
    const changes = ahead.filter(([, , what], index) => what !== ahead[index - 1]?.[2]);
    const deed = cause === null ? "you planned your day" : `because of ${cause}, you changed your plan`;
    return `${dayAndTime(time)}: ${deed}: ${changes.map(([starts, , what]) => `${clockTime(starts)} ${what}`).join("; ")}.`;
  },
  impact: ({ data }) => ({ importance: 3, about: data.cause ?? undefined }),
});

export const refined = eventKind({
  id: "cognition.refined",
  description: "As a block of the plan began, the agent settled where or with whom to spend it.",
  shape: {
    starts: z.int().describe("The simulated second at which the block starts"),
    detail: z.string().describe("What they settled"),
  },
  memory: ({ time, data }) => `${dayAndTime(time)}: you made up your mind to ${sentence(data.detail)}`,
});

export const reflected = eventKind({
  id: "cognition.reflected",
  description: "The agent reached an insight, about the other agent if there is one.",
  shape: {
    question: z.string().describe("What they asked themselves"),
    about: z.string().describe("The insight's subject"),
    verdict: z.number().describe("How they feel about it, from 0 to 10"),
    text: z.string().describe("The insight's wording. Empty under rules"),
    drawsOn: memoryIds.describe("JSON: the memories that it rests on"),
  },
  memory: ({ time, data: { about, verdict, text } }) =>
    `${dayAndTime(time)}: you realised that you ${warmthInWords(verdict)} ${text ? `${about}: "${text}"` : sentence(about)}`,
  impact: ({ other, data: { about, verdict, drawsOn } }) => ({
    importance: Math.round(NEUTRAL + Math.abs(verdict - NEUTRAL) / 2),
    about: other < 0 ? about : undefined,
    drawsOn,
  }),
});

export const EVENTS = [
  perceived,
  observed,
  talked,
  heardNews,
  learned,
  replied,
  attended,
  planned,
  refined,
  reflected,
];
