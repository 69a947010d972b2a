import { z } from "zod";
import { eventKind, type EventKind } from "../../kernel/system.ts";
import type { Parameters } from "./parameters.ts";

const group = z.int().describe("The group, from 0");
const round = z.int().describe("From 1. Views before any talk have 0");
const view = (meaning: string) => z.int().nullable().describe(`${meaning}, counting answers from 1`);

export const seated = eventKind({
  id: "meeting.seated",
  description: "The agent took a seat in a group.",
  shape: {
    group,
    role: z.string().describe("Their role"),
    knows: z.string().describe("The ids of the facts that they came with"),
    favours: view("The answer from which they gain, if any"),
  },
  describesAgent: true,
});

export const ACTS = ["view", "fact", "call", "summary", "closing"] as const;

/** A member's memory of the talk is a setting of the meeting, so remarks do not enter the general memory. */
export const spoke = eventKind({
  id: "meeting.spoke",
  description: "The agent made a remark. The other is whom a moderator called on.",
  shape: {
    group,
    round,
    act: z.enum(ACTS).describe("Giving a view, raising a fact, calling on someone, summing up, or closing"),
    view: view("The view that it stands for"),
    facts: z.array(z.string()).describe("The ids of the facts that it carries"),
    hearers: z.array(z.int()).describe("The agents who heard it"),
    text: z.string().describe("The wording. Empty under rules"),
  },
});

export const polled = eventKind({
  id: "meeting.polled",
  description: "The agent gave their view in private. The last is their vote.",
  shape: { group, round, view: view("Their view, or nothing if the answer failed") },
});

const conclusion = z.object({
  group,
  first: view("Their view before any talk"),
  last: view("Their vote"),
  decision: view("The group's decision, if it reached one"),
  facts: z.array(z.string()).describe("The ids of the facts that they had in mind at the end"),
  closing: z.string().describe("The closing statement. Empty under rules"),
});

export const concluded: EventKind<z.output<typeof conclusion>, Parameters> = {
  id: "meeting.concluded",
  description: "The agent's group ended its meeting.",
  data: conclusion,
  memory: ({ data: { first, last, decision, facts, closing } }, parameters) => {
    const answer = (number: number) => `"${parameters.options[number - 1]}"`;
    const known = parameters.facts.filter(({ id }) => facts.includes(id)).map(({ text }) => text);
    return [
      `You were in a group that met on this: ${parameters.task}`,
      first !== null && `At first you favoured ${answer(first)}.`,
      known.length > 0 && `By the end you knew: ${known.join(" ")}`,
      last !== null && `You voted for ${answer(last)}.`,
      parameters.options.length > 0 &&
        (decision === null ? "The group reached no decision." : `The group chose ${answer(decision)}.`),
      closing !== "" && `It closed with: "${closing}"`,
    ]
      .filter(Boolean)
      .join(" ");
  },
  impact: ({ data: { last, decision } }) => ({
    importance: 6,
    stirs: last === null ? undefined : last === decision ? { joy: 2 } : { anger: 1, sadness: 1 },
    about: "the meeting",
  }),
};
