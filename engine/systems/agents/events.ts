import { z } from "zod";
import { dayAndTime } from "../../kernel/calendar.ts";
import { labelOf, OUTSIDER } from "../../kernel/people.ts";
import { EMOTIONS, MOST_IMPORTANT, type Impact } from "../../kernel/self/impact.ts";
import { eventKind, type Signal } from "../../kernel/system.ts";

/** What a goal can ask of an agent in a way that rules, too, can follow. */
export const AIMS = {
  words: "Only what the words say",
  gathering: "Host a gathering at home",
  meet: "Seek company",
  outing: "Go out for pleasure",
  errand: "Run errands",
  pastime: "Stay at home",
};

const struck = {
  text: z.string().describe("Its wording"),
  importance: z.number().describe("From 1 to 10"),
  emotion: z.enum(["none", ...EMOTIONS]).describe("What it stirs"),
};

/** An emotion rises by half as many points as its cause is important. */
export function impactOf(
  { importance, emotion }: { importance: number; emotion: string },
  about?: string,
): Impact {
  return { importance, about, stirs: emotion === "none" ? {} : { [emotion]: importance / 2 } };
}

/** A piece of news, which keeps its id as it passes from one agent to the next. */
export interface Fact {
  id: string;
  /** What agents call it. */
  title: string;
  text: string;
  importance: number;
  emotion: z.output<typeof struck.emotion>;
  /** The character in whose name it was told. */
  source?: number;
  /** What it argues, if anything. */
  argues?: { topic: string; stance: number };
  gathering?: { host: number; starts: number; ends: number };
}

/** Sent before anyone is told, and even if nobody is. */
export const factArose: Signal<Fact> = { id: "agents.factArose" };

export const told = eventKind({
  id: "agents.told",
  description: "An intervention told the agent something, in the name of the other agent if there is one.",
  shape: {
    ...struck,
    fact: z.string().describe("The id of the timeline's entry, by which the news is traced"),
    title: z.string().describe("What agents call it"),
    isSource: z.boolean().describe("Whether it is the agent's own announcement"),
  },
  memory: ({ time, other, data }, _, people) =>
    `${dayAndTime(time)}: ${data.isSource ? "you announced" : other === OUTSIDER ? "you heard" : `${people.name(other)} told you`}: "${data.text}"`,
  impact: ({ data }) => impactOf(data, data.title),
});

export const planted = eventKind({
  id: "agents.planted",
  description: "An intervention gave the agent a memory.",
  shape: struck,
  memory: ({ data }) => data.text,
  impact: ({ data }) => impactOf(data),
});

export const aimed = eventKind({
  id: "agents.aimed",
  description: "An intervention gave the agent a goal.",
  shape: {
    text: struck.text,
    aim: z.enum(Object.keys(AIMS) as (keyof typeof AIMS)[]).describe("What rules make of it"),
    fact: z.string().nullable().describe("The id by which a gathering is traced"),
    title: z.string().nullable().describe("What agents call the gathering"),
  },
  memory: ({ data }) => `Your goal: ${data.text}`,
  impact: ({ data }) => ({ importance: MOST_IMPORTANT, stirs: { joy: 2 }, about: data.title ?? undefined }),
  isLasting: true,
});

export const traitChanged = eventKind({
  id: "agents.traitChanged",
  description: "An intervention changed one of the agent's traits.",
  shape: {
    column: z.string().describe("The population's column"),
    value: z.union([z.string(), z.number()]).describe("Its new value"),
  },
  memory({ time, data }, _, people) {
    const column = people.column(data.column)!;
    return `${dayAndTime(time)}: your life changed. ${column.title}: ${labelOf(column, data.value)}.`;
  },
  impact: () => ({ importance: 5, stirs: { surprise: 2 } }),
  trait: ({ data }) => [data.column, data.value],
});

/** The system that owns the variable reacts to this. */
export const stateSet = eventKind({
  id: "agents.stateSet",
  description: "An intervention set one of the agent's variables.",
  shape: { variable: z.string().describe("Its id"), value: z.number().describe("Its new value") },
});
