import { isMutual } from "../../kernel/network.ts";
import { MEASURES } from "../../systems/social/journals.ts";
import { AGENT, RUN, TIME, type Table } from "../export/tables.ts";
import { cascadesIn } from "./cascades.ts";
import { interactionsIn, messagesIn, storiesIn, wordingsIn } from "./journals.ts";

const STORY = { story: "Id of the timeline's entry that released the story" };

export const TIES_TABLE: Table = {
  name: "ties",
  columns: {
    ...RUN,
    ...AGENT,
    other:
      "Index of an agent they are tied to at the start. A follow is listed from the follower, and other ties from both ends",
    kind: "family, friend, colleague or follower",
    strength: "At the start, from 0 to 100",
  },
  *rows({ file, header }) {
    const { network } = file.cast(header);
    for (const tie of network.ties) {
      const { a, b, kind, strength } = tie;
      yield { agent: a, other: b, kind, strength };
      if (isMutual(tie)) yield { agent: b, other: a, kind, strength };
    }
  },
};

export const SOCIAL_TABLES: Table[] = [
  {
    name: "messages",
    columns: {
      ...RUN,
      ...TIME,
      message: "Id of the message within its run, from 0",
      form: "post, repost, comment, direct, or talk (in person)",
      author: "Index of the agent who sent it",
      to: "Index of the agent to whom. Empty for a post or repost",
      parent: "Id of the message that it answers, repeats or passes on",
      subject: "day, a need, an emotion, thought, view, story or answer",
      ...STORY,
      view: "The view that it stands for, from 0 to 10, if any",
      curt: "Whether its tone is curt",
      moderation: "What the supervisor did about it, with spaces between: flag, label, remove, cut, suspend",
      text: "Its wording, apart from the story's. Empty under rules",
    },
    *rows({ file: { view }, header }) {
      const [stories, wordings] = [storiesIn(view), wordingsIn(view, header)];
      const measures = Map.groupBy(
        interactionsIn(view, { where: (act) => act in MEASURES }),
        ({ message }) => message,
      );
      for (const { id, story, isCurt, ...message } of messagesIn(view)) {
        yield {
          ...message,
          message: id,
          story: stories[story ?? -1]?.story,
          curt: isCurt,
          moderation: measures
            .get(id)
            ?.map(({ act }) => act)
            .join(" "),
          text: wordings.get(id),
        };
      }
    },
  },
  {
    name: "interactions",
    columns: {
      ...RUN,
      ...TIME,
      act: "exposure, a form of message, like, dislike, follow, unfollow, or the supervisor's flag, label, remove, cut or suspend. Rows are in the order in which they happened",
      agent: "Index of the agent who was exposed, acted, or was moderated",
      other:
        "Index of the author of what they saw or reacted to, the recipient, or the other end of a cut tie",
      message: "Id of the message, as in messages.csv",
      view: "For an exposure to a view: that view as it was read",
      strength: "The strength of their tie afterwards, if the act changed it",
    },
    rows: ({ file }) => interactionsIn(file.view),
  },
  {
    name: "cascades",
    columns: {
      ...RUN,
      ...STORY,
      ...AGENT,
      time: "The simulated second at which it first reached them",
      from: "The agent from whom. Empty for a seed",
      form: "The form of that message",
      message: "Its id",
      depth: "Tellings from a seed",
      told: "How many others first heard it from them",
      fate: "heard, keptQuiet, passedOn, or refused (by the model)",
      decidedAt: "The simulated second of that decision",
      quietAt: "The simulated second at which they first chose to keep it to themselves",
      words: "Their own words, or the model's refusal",
    },
    rows: ({ file }) => [...cascadesIn(file.view).values()].flat(),
  },
];
