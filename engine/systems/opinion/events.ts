import { z } from "zod";
import { OUTSIDER } from "../../kernel/people.ts";
import type { EventKind, Variable } from "../../kernel/system.ts";
import type { Parameters } from "./parameters.ts";
import { SCALE_MAX, viewInWords } from "./scale.ts";

const message = z.object({
  view: z
    .number()
    .nullable()
    .describe("The view that the message stands for, from 0 to 10. Empty if off topic"),
  text: z.string().describe("The wording. Empty under rules"),
});

export type Message = z.output<typeof message>;

function gist({ view, text }: Message, parameters: Parameters): string {
  if (text !== "") return `wrote: "${text}"`;
  if (view === null) return "wrote about something unrelated.";
  return `wrote about ${parameters.topic}, and came across as ${viewInWords(view, parameters)}.`;
}

export const heard: EventKind<Message, Parameters> = {
  id: "opinion.heard",
  description: "The agent read a message from the other agent, or from a persuader if there is no other.",
  data: message,
  memory: ({ other, data }, parameters, people) =>
    `${other === OUTSIDER ? "A stranger" : people.name(other)} ${gist(data, parameters)}`,
  impact: ({ data }) => ({ importance: data.view === null ? 1 : 3 }),
};

export const wrote: EventKind<Message, Parameters> = {
  id: "opinion.wrote",
  description: "The agent wrote a message, which stands until their next turn.",
  data: message,
  memory: ({ data }, parameters) => `You ${gist(data, parameters)}`,
};

const change = z.object({ view: z.number().describe("The new view, from 0 to 10") });

export const moved: EventKind<z.output<typeof change>, Parameters> = {
  id: "opinion.moved",
  description: "The agent's view moved to another whole point of the scale.",
  data: change,
  memory: ({ data }, parameters) => `You became ${viewInWords(data.view, parameters)}.`,
  impact: () => ({ importance: 5, stirs: { surprise: 1 }, about: "changing your mind" }),
};

export const assigned: EventKind<z.output<typeof change>, Parameters> = {
  id: "opinion.assigned",
  description: "The view given to the agent at the start, before the baseline was measured.",
  data: change,
  memory: ({ data }, parameters) => `On ${parameters.topic}, you were ${viewInWords(data.view, parameters)}.`,
  impact: () => ({ importance: 5 }),
};

export const attitude: Variable<Parameters> = {
  id: "opinion.attitude",
  title: "Attitude",
  description:
    "The agent's view on the topic, from 0 (the low end) to 10 (the high end). At time 0, the baseline.",
  unit: "points",
  range: [0, SCALE_MAX],
  words: (value, parameters) => `On ${parameters.topic}, you are ${viewInWords(value, parameters)}.`,
};
