import { OUTSIDER } from "../../kernel/people.ts";
import type { Emotion } from "../../kernel/self/impact.ts";
import type { Scope } from "../../kernel/system.ts";
import type { World } from "../../kernel/world.ts";
import { ACT, ACT_NAMES, interactions, NONE, toCell, type Act, type Form, type Subject } from "./journals.ts";
import type { Parameters } from "./parameters.ts";

/** An agent remembers having seen as many posts as this many visits show. */
const VISITS_REMEMBERED = 8;

/** A message before it is sent. */
export interface Draft {
  form: Form;
  author: number;
  /** `OUTSIDER` for a post or repost. */
  to: number;
  /** The message that it answers, repeats or passes on. */
  parent: number;
  /** Who first wrote what it says. */
  origin: number;
  subject: Subject;
  /** Its place in `stories`. */
  story: number;
  /** On the opinion system's topic. */
  view: number | null;
  isCurt: boolean;
  /** How many replies in a row lead up to it. */
  replies: number;
  text: string;
}

export interface Message extends Draft {
  id: number;
  time: number;
  /** Only a post that went out has one. */
  serial: number;
  /** The wording of its story, if it has one. */
  storyText: string;
  /** Likes minus dislikes. */
  score: number;
  isLabelled: boolean;
  /** The next tie that it would travel on is cut instead. */
  cutsTie: boolean;
}

/** A message as one agent read it. */
export interface Sighting {
  agent: number;
  message: Message;
  view: number | null;
}

export const STANCE = { unaware: 0, heard: 1, keptQuiet: 2, passedOn: 3, refused: 4 };

export interface Story {
  id: string;
  title: string;
  text: string;
  intensity: number;
  emotion: Emotion;
  isHarmful: boolean;
  releasedAt: number;
  /** By agent. */
  stance: Uint8Array;
  depth: Int32Array;
  /** Those who have heard it, and not yet turned to it. */
  unfelt: Set<number>;
  /** How many agents it has reached at each depth. */
  generations: number[];
  /** How long it took to reach each agent but the seeds, in order. */
  delays: number[];
  /** The length of `delays` at the last measurement. */
  measured: number;
  /** Those who are telling their contacts, with the message by which they heard it. */
  tellers: Map<number, { parent: number; source: number; text: string; told: number[] }>;
}

export const POSTURE = { about: 0, home: 1, busy: 2, asleep: 3 };

export interface State {
  /** The posts and reposts that can still be shown, oldest first. */
  posts: Message[];
  /** Posts have serial numbers from 0, and this is that of the first in `posts`. */
  firstPost: number;
  /** By agent: what was sent to them since their last visit. */
  inboxes: Map<number, Message[]>;
  stories: Story[];
  nextId: number;
  /** For each agent, a ring of the posts last shown to them. Nothing up to the newest that has left it is shown again. */
  shown: { slots: number; serials: Int32Array; count: Uint32Array; horizon: Int32Array };
  strikes: Uint32Array;
  isSuspended: Uint8Array;
  /** With cognition on: what each agent last thought about, until they have spoken of it. */
  thoughts: Map<number, string>;
  /** With the city on. `NONE` while travelling. */
  site: Int32Array;
  posture: Uint8Array;
  /** By the code of the act. */
  totals: number[];
  errors: { falseAlarms: number; misses: number };
}

export interface Social extends Scope<Parameters, State> {
  /** The serial numbers of `posts`, by their author. */
  postsBy: number[][];
  /** For each of `posts`, its rank in a feed that is the same for every reader. */
  ranks: number[];
  /** Room for a feed to mark what its reader has been shown, and whom its search has met. */
  marks: { byPost: Uint32Array; byAgent: Uint32Array; latest: number };
  /** For each agent and subject, from 0 to 1. */
  tastes: Float32Array;
}

export function initialState({ people: { size } }: World, { exposure }: Parameters): State {
  const slots = VISITS_REMEMBERED * exposure.length;
  const none = (length: number) => new Int32Array(length).fill(NONE);
  return {
    posts: [],
    firstPost: 0,
    inboxes: new Map(),
    stories: [],
    nextId: 0,
    shown: { slots, serials: none(size * slots), count: new Uint32Array(size), horizon: none(size) },
    strikes: new Uint32Array(size),
    isSuspended: new Uint8Array(size),
    thoughts: new Map(),
    site: none(size),
    posture: new Uint8Array(size),
    totals: ACT_NAMES.map(() => 0),
    errors: { falseAlarms: 0, misses: 0 },
  };
}

export function draftOf(form: Form, author: number, subject: Subject, more: Partial<Draft> = {}): Draft {
  const { to = OUTSIDER, parent = NONE, origin = author, story = NONE, view = null } = more;
  const { isCurt = false, replies = 0, text = "" } = more;
  return { form, author, to, parent, origin, subject, story, view, isCurt, replies, text };
}

export function messageFrom(draft: Draft, id: number, time: number, stories: Story[]): Message {
  const { form, author, to, parent, origin, subject, story, view, isCurt, replies, text } = draft;
  const storyText = story === NONE ? "" : stories[story]!.text;
  // Spelled out, so that all messages have one shape in memory.
  return {
    form,
    author,
    to,
    parent,
    origin,
    subject,
    story,
    view,
    isCurt,
    replies,
    text,
    id,
    time,
    serial: NONE,
    storyText,
    score: 0,
    isLabelled: false,
    cutsTie: false,
  };
}

export const isPublic = ({ form }: Pick<Draft, "form">) => form === "post" || form === "repost";

export function note(
  { world, state }: Social,
  act: Act,
  agent: number,
  other: number,
  message: number,
  strength: number | null = null,
  view: number | null = null,
): void {
  state.totals[ACT[act]]! += 1;
  world.log(interactions, [ACT[act], agent, other, message, toCell(view), toCell(strength)]);
}
