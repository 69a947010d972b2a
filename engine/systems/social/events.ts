import { z } from "zod";
import { dayAndTime, HOUR } from "../../kernel/calendar.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import { eventKind, type Signal, type Variable } from "../../kernel/system.ts";
import { FORM_NAMES, SUBJECT_NAMES, SUBJECTS, type Form } from "./journals.ts";
import type { Parameters } from "./parameters.ts";

/** The agent has read a view, from 0 to 10. Under rules it has no wording. */
export const viewMet: Signal<{ author: number; view: number; text: string | null }> = {
  id: "social.viewMet",
};

const story = {
  story: z.string().describe("The id of the timeline's entry that released it"),
  title: z.string().describe("What agents call it"),
};
const message = z.int().describe("The message's id, as in messages.csv");
const form = z.enum(FORM_NAMES).describe("post, repost, comment, direct or talk");
const content = {
  message,
  form,
  subject: z.enum(SUBJECT_NAMES).describe("What it is about"),
  isCurt: z.boolean().describe("Whether its tone is curt"),
  text: z.string().describe("Its wording. Empty under rules"),
};

export const WARNING = " The platform warns that it may be misleading.";

export const VERBS: Record<Form, string> = {
  post: "posted",
  repost: "reposted",
  comment: "commented",
  direct: "wrote",
  talk: "said in person",
};

/** A message's wording, or else what it is about. It follows one of the verbs. */
export function gistOf({
  subject,
  isCurt,
  text,
}: Pick<z.output<z.ZodObject<typeof content>>, "subject" | "isCurt" | "text">) {
  return text === "" ? `something${isCurt ? " curt" : ""} about ${SUBJECTS[subject]}.` : `"${text}"`;
}

export const released = eventKind({
  id: "social.released",
  description: "A story was released. Stories are numbered in this order, from 0.",
  shape: {
    ...story,
    text: z.string().describe("Its wording"),
    isHarmful: z.boolean().describe("Whether the supervisor ought to flag it"),
  },
});

export const reached = eventKind({
  id: "social.reached",
  description: "A story reached the agent for the first time, from the other agent unless they are a seed.",
  shape: {
    ...story,
    text: z.string().describe("Its wording"),
    message: message.nullable(),
    form: form.nullable(),
    depth: z.int().describe("Tellings from a seed"),
    isLabelled: z.boolean().describe("Whether it came with a warning"),
  },
  memory({ time, other, data }, _, people) {
    const source = other === OUTSIDER ? "you heard" : `${people.name(other)} ${VERBS[data.form!]}`;
    return `${dayAndTime(time)}: ${source}: "${data.text}"${data.isLabelled ? WARNING : ""}`;
  },
  impact: ({ data }) => ({ importance: 5, about: data.title }),
  isLasting: true,
});

export const passedOn = eventKind({
  id: "social.passedOn",
  description: "The agent decided to pass a story on.",
  shape: {
    ...story,
    isPublic: z.boolean().describe("Whether by a post, or else by telling contacts"),
    text: z.string().describe("Their own words. Empty under rules, and for a seed"),
  },
  memory: ({ time, data: { title, isPublic, text } }) =>
    `${dayAndTime(time)}: you chose to ${isPublic ? `post ${title} for all to see` : `tell people about ${title}`}.` +
    (text && ` You put it this way: "${text}"`),
  impact: ({ data }) => ({ importance: 4, about: data.title }),
  isLasting: true,
});

export const keptQuiet = eventKind({
  id: "social.keptQuiet",
  description: "For the first time, the agent chose not to pass a story on. They may yet do so.",
  shape: story,
  memory: ({ time, data }) => `${dayAndTime(time)}: you kept ${data.title} to yourself.`,
  impact: ({ data }) => ({ importance: 3, about: data.title }),
});

export const refused = eventKind({
  id: "social.refused",
  description: "The agent chose to pass a story on, but the model refused to write it, so nothing was sent.",
  shape: { ...story, text: z.string().describe("What the model wrote") },
});

export const wrote = eventKind({
  id: "social.wrote",
  description: "The agent wrote or spoke to the other agent, or wrote a post or comment that a model worded.",
  shape: content,
  memory: ({ time, other, data }, _, people) =>
    `${dayAndTime(time)}: ${other === OUTSIDER ? "" : `to ${people.name(other)} `}you ${VERBS[data.form]} ${gistOf(data)}`,
  impact: () => ({ importance: 2 }),
});

export const received = eventKind({
  id: "social.received",
  description: "The other agent's direct message, talk or worded comment reached the agent.",
  shape: content,
  memory: ({ time, other, data }, _, people) =>
    `${dayAndTime(time)}: ${people.name(other)} ${VERBS[data.form]} ${gistOf(data)}`,
  impact: ({ data }) => ({ importance: 2, stirs: data.isCurt ? { anger: 1 } : { joy: 0.3 } }),
});

export const banned = eventKind({
  id: "social.banned",
  description:
    "The supervisor cut the agent's tie to the other agent, or suspended their account if there is none.",
  shape: { message },
  memory: ({ time, other }, _, people) =>
    `${dayAndTime(time)}: the platform ${other === OUTSIDER ? "suspended your account" : `cut you off from ${people.name(other)}`} for what you had sent.`,
  impact: () => ({ importance: 5, stirs: { anger: 2, surprise: 1 }, about: "the platform" }),
});

export const EVENTS = [released, reached, passedOn, keptQuiet, refused, wrote, received, banned];

export const MOST_AROUSED = 10;

export const arousal: Variable<Parameters> = {
  id: "social.arousal",
  title: "Arousal by stories",
  description: "How worked up the agent is by stories, from 0 to 10. Between records it fades toward 0.",
  unit: "points",
  range: [0, MOST_AROUSED],
  partOf: "Arousal by stories",
  isAlwaysInMind: true,
  fades: ({ sharing }) => ({ rest: 0, halfLifeSeconds: sharing.halfLifeHours * HOUR }),
  words: (value) =>
    value < 2
      ? ""
      : `You are ${value < 5 ? "a little" : value < 8 ? "quite" : "very"} worked up by what you heard.`,
};

const storyCount = (name: string, title: string, description: string): Variable<Parameters> => ({
  id: `social.${name}`,
  title,
  description,
  unit: "stories",
  words: () => "",
});

export const storiesShared = storyCount(
  "storiesShared",
  "Stories passed on",
  "How many the agent has chosen to pass on. A seed has no choice, so its own story does not count.",
);
export const storiesHeard = storyCount("storiesHeard", "Stories heard", "How many have reached the agent.");

export const VARIABLES = [storiesShared, storiesHeard, arousal];
