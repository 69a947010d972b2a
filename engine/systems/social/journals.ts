import type { Journal } from "../../kernel/journal.ts";

/**
 * The codes in the journals are places in these tables, so new entries go at the end. A cell with nothing to say
 * holds `NONE`, and views and strengths are in hundredths.
 */
export const NONE = -1;

export const FORMS = {
  post: "Post",
  repost: "Repost",
  comment: "Comment",
  direct: "Direct message",
  talk: "In person",
};
export type Form = keyof typeof FORMS;

/** Each completes “about …”. */
export const SUBJECTS = {
  day: "the day",
  hunger: "being hungry",
  energy: "being tired",
  safety: "feeling unsafe",
  social: "feeling lonely",
  sadness: "feeling sad",
  joy: "feeling happy",
  fear: "being afraid",
  disgust: "being disgusted",
  anger: "being angry",
  surprise: "a surprise",
  thought: "a recent thought",
  view: "an opinion",
  story: "a story",
  answer: "an earlier message",
};
export type Subject = keyof typeof SUBJECTS;

/** Writing a message is the act that has the name of its form. */
export const DEEDS = {
  post: "Posts",
  repost: "Reposts",
  comment: "Comments",
  direct: "Direct messages",
  talk: "Talks in person",
  like: "Likes",
  dislike: "Dislikes",
  follow: "Follows",
  unfollow: "Unfollows",
};
export const MEASURES = {
  flag: "Flagged",
  label: "Labelled",
  remove: "Removed",
  cut: "Ties cut",
  suspend: "Suspended",
};
export type Act = keyof typeof DEEDS | keyof typeof MEASURES | "exposure";

export const ACT_NAMES = ["exposure", ...Object.keys(DEEDS), ...Object.keys(MEASURES)] as Act[];
export const FORM_NAMES = Object.keys(FORMS) as Form[];
export const SUBJECT_NAMES = Object.keys(SUBJECTS) as Subject[];

const codesOf = <Name extends string>(names: Name[]) =>
  Object.fromEntries(names.map((name, code) => [name, code])) as Record<Name, number>;

export const ACT = codesOf(ACT_NAMES);
export const FORM = codesOf(FORM_NAMES);
export const SUBJECT = codesOf(SUBJECT_NAMES);

/** Act, agent, other, message, the view as it was read, and the tie's strength if the act changed it. */
export const interactions: Journal = { id: "social.interactions", width: 6 };

/** Form, author, recipient, parent, subject, story, view, and 1 if it is curt. A message's id is the number of its row. */
export const messages: Journal = { id: "social.messages", width: 8 };

export const toCell = (value: number | null) => (value === null ? NONE : Math.round(100 * value));
export const fromCell = (cell: number) => (cell === NONE ? null : cell / 100);
