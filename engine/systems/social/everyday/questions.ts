import { z } from "zod";
import { STRONGEST } from "../../../kernel/network.ts";
import type { ChoiceQuestion, SpeechQuestion } from "../../../kernel/question.ts";
import { gistOf, VERBS, WARNING } from "../events.ts";
import { FORM_NAMES, SUBJECT_NAMES } from "../journals.ts";
import type { Parameters } from "../parameters.ts";
import { relation, tieInWords } from "../ties.ts";

/** Even a calm agent who agrees is curt this often. */
const LEAST_CURTNESS = 0.05;

const message = z.object({
  form: z.enum(FORM_NAMES),
  subject: z.enum(SUBJECT_NAMES),
  isCurt: z.boolean(),
  isLabelled: z.boolean(),
  text: z.string(),
  storyText: z.string(),
});
const anger = z.number().describe("With cognition on, how far it is above the baseline, from 0 to 1");

/** Follows the sender's name. */
function quote(said: z.output<typeof message>): string {
  const words = said.storyText === "" ? gistOf(said) : `"${said.storyText}"`;
  return `${VERBS[said.form]} ${words}${said.isLabelled ? WARNING : ""}`;
}

function fromWhom(
  features: z.output<z.ZodObject<typeof relation>> & { message: z.output<typeof message> | null },
) {
  const { name, kind, strength, message: said } = features;
  return { name, tie: tieInWords(kind, strength), message: said ? quote(said) : "" };
}

/** Gives the first option whatever chance the others leave. */
function orElseNothing(chances: number[]): number[] {
  chances[0] = Math.max(0, 1 - chances.reduce((sum, chance) => sum + chance));
  return chances;
}

const INITIATIVES = { nothing: "Just read", post: "Write a post", contact: "Get in touch with someone" };

const visit = z.object({
  moment: z.string(),
  feeling: z.number().describe("The strongest emotion above its baseline, from 0 to 1"),
  loneliness: z.number().describe("With the city on, from 0 to 1"),
  initiatives: z.array(z.enum(["nothing", "post", "contact"])),
});

export const whatToDo: ChoiceQuestion<z.output<typeof visit>, Parameters> = {
  id: "social.initiative",
  title: "Do you say something?",
  form: "choice",
  features: visit,
  prompt: "It is {{moment}}, and you have your phone in your hand. What do you do?",
  words: ({ moment }) => ({ moment }),
  options: ({ initiatives }) => initiatives.map((each) => INITIATIVES[each]),
  ruleInWords:
    "Post, or get in touch, with the stated chances. Strong feeling up to triples the first, and loneliness the second.",
  rule({ feeling, loneliness, initiatives }, { everyday }) {
    const chances = {
      nothing: 0,
      post: everyday.post * (1 + 2 * feeling),
      contact: everyday.contact * (1 + 2 * loneliness),
    };
    return orElseNothing(initiatives.map((each) => chances[each]));
  },
};

const concerns = z.object({ concerns: z.array(z.object({ about: z.string(), urge: z.number() })) });

export const whatAbout: ChoiceQuestion<z.output<typeof concerns>, Parameters> = {
  id: "social.subject",
  title: "What about?",
  form: "choice",
  features: concerns,
  prompt: "You are about to say something. What is it about?",
  words: () => ({}),
  options: (features) => features.concerns.map(({ about }) => `About ${about}`),
  ruleInWords:
    "Speak of the day, an unmet need, an emotion, a fresh thought or one's opinion, each by how pressing it is.",
  rule: (features) => features.concerns.map(({ urge }) => urge),
};

const REACTIONS = ["scroll", "like", "dislike", "comment", "repost", "follow", "unfollow"] as const;
export type Reaction = (typeof REACTIONS)[number];

const post = z.object({
  ...relation,
  message,
  origin: z.string().describe("Who first wrote it"),
  interest: z.number().describe("From 0 to 1"),
  reactions: z.array(z.enum(REACTIONS)).readonly(),
});

function chanceOf(reaction: Reaction, interest: number, chances: Parameters["everyday"]): number {
  const [liking, distaste] = [2 * interest, 2 * (1 - interest)];
  switch (reaction) {
    case "scroll":
      return 0;
    case "like":
      return liking * chances.like;
    case "dislike":
      return distaste * chances.dislike;
    case "comment":
      return chances.comment;
    case "repost":
      return liking * chances.repost;
    case "follow":
      return liking * chances.follow;
    case "unfollow":
      return distaste * chances.unfollow;
  }
}

export const howToReact: ChoiceQuestion<z.output<typeof post>, Parameters> = {
  id: "social.reaction",
  title: "How do you react?",
  form: "choice",
  features: post,
  prompt: "In your feed {{name}}, {{tie}}, {{message}}\nWhat do you do?",
  words: fromWhom,
  options({ reactions, name, origin }) {
    const deeds = {
      scroll: "Scroll on",
      like: "Like it",
      dislike: "Dislike it",
      comment: "Comment on it",
      repost: "Repost it",
      follow: `Follow ${origin}`,
      unfollow: `Unfollow ${name}`,
    };
    return reactions.map((reaction) => deeds[reaction]);
  },
  ruleInWords:
    "React with the stated chances. Interest up to doubles liking, reposting and following, and its lack disliking and unfollowing.",
  rule: ({ interest, reactions }, { everyday }) =>
    orElseNothing(reactions.map((reaction) => chanceOf(reaction, interest, everyday))),
};

const letter = z.object({
  ...relation,
  message,
  anger,
  friction: z.number().describe("Disagreement or curtness, from 0 to 1"),
});

export const REPLIES = { none: 0, warm: 1, curt: 2 };

export const howToReply: ChoiceQuestion<z.output<typeof letter>, Parameters> = {
  id: "social.reply",
  title: "Do you reply?",
  form: "choice",
  features: letter,
  prompt: "In a direct message {{name}}, {{tie}}, {{message}}\nWhat do you do?",
  words: fromWhom,
  options: () => ["Leave it unanswered", "Reply warmly", "Reply curtly"],
  ruleInWords:
    "Reply as often as the tie is strong. Anger and friction make the reply curt, and more so on a weak tie.",
  rule({ strength, anger: temper, friction }) {
    const closeness = strength / STRONGEST;
    const curt = Math.min(1, LEAST_CURTNESS + (temper + friction) * (1 - closeness));
    return [1 - closeness, closeness * (1 - curt), closeness * curt];
  },
};

const brief = z.object({
  ...relation,
  form: z.enum(["post", "comment", "direct", "talk"]),
  about: z.string(),
  message: message.nullable().describe("What it answers, if anything"),
  isCurt: z.boolean(),
});

export const writeIt: SpeechQuestion<z.output<typeof brief>, Parameters> = {
  id: "social.message",
  title: "Write a message",
  form: "speech",
  features: brief,
  prompt: "{{#message}}{{name}}, {{tie}}, {{message}}\n{{/message}}{{task}}, in one or two short sentences.",
  words(features) {
    const { form, about, name, isCurt } = features;
    const words = fromWhom(features);
    const tasks = {
      post: `Write a post about ${about}`,
      comment: "Write your comment",
      direct: features.message
        ? `Write a ${isCurt ? "curt" : "warm"} reply`
        : `Write to ${name}, ${words.tie}, about ${about}`,
      talk: `Say something to ${name}, ${words.tie}, about ${about}`,
    };
    return { ...words, task: tasks[form] };
  },
  maxTokens: ({ messageTokens }) => messageTokens,
  ruleInWords: "Rules write no text: a message carries only its subject, tone and any view.",
  rule: () => "",
};
