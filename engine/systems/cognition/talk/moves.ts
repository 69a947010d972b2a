import { DAY, HOUR } from "../../../kernel/calendar.ts";
import { MOST_IMPORTANT } from "../../../kernel/self/impact.ts";
import type { Fact } from "../../agents/events.ts";
import type { Appointment, Line } from "../events.ts";
import { appointmentFor, knowledgeOf } from "../facts.ts";
import { NEUTRAL } from "../parameters.ts";
import { shareFree } from "../plans/appointments.ts";
import { verdictOn } from "../reflection.ts";
import { isSociable, type Cognition } from "../state.ts";
import { attitudeId, stanceInWords } from "../variables.ts";

const NEWS_OFFERED = 3;
const TOPICS_OFFERED = 2;
/** Meetings are proposed to those whom one likes at least this much. */
const WARMTH_TO_MEET = 6;
const MEETING = { hour: 18.5, seconds: 1.5 * HOUR, noticeSeconds: 3 * HOUR };

export interface Conversation {
  /** The first speaks first. */
  pair: [number, number];
  site: number;
  lines: Line[];
  /** The lines as each prompt gives them. */
  sofar: string[];
  /** For each of the pair, the news that came to mind. */
  news: [Fact[], Fact[]];
  wereStrangers: boolean;
}

/** Something that a speaker could do next. What it means is here, and never read back from its wording. */
export interface Move extends Omit<Line, "speaker" | "move"> {
  move: Line["move"] | "leave";
  /** As an option, as the brief for its wording, and as a line for which there is none. */
  deed: string;
  brief: string;
  gist: string;
  keenness: number;
  fact?: Fact;
  invitesTo?: Appointment;
}

const CHAT: Move = {
  move: "chat",
  deed: "make small talk",
  brief: "make small talk.",
  gist: "makes small talk",
  keenness: 1,
};
const LEAVE: Move = { move: "leave", deed: "say goodbye", brief: "", gist: "", keenness: 1 };

function newsMove(cognition: Cognition, speaker: number, fact: Fact): Move {
  const { id, title, text, importance, gathering } = fact;
  const feeling = 1 + Math.abs(verdictOn(cognition, speaker, title) - NEUTRAL) / NEUTRAL;
  return {
    move: "news",
    id,
    about: title,
    fact,
    deed: `tell them about ${title}`,
    brief: `pass on this news: "${text}"`,
    gist: `tells of ${title}`,
    keenness: ((2 * importance) / MOST_IMPORTANT) * feeling,
    invitesTo:
      gathering && cognition.parameters.parts.planning ? appointmentFor(cognition, fact, true) : undefined,
  };
}

/** A guest with no companion yet may ask someone who, as far as they know, has heard of the gathering too. */
function alongMoves(cognition: Cognition, speaker: number, listener: number, keenness: number): Move[] {
  const { world, state } = cognition;
  return (state.appointments.get(speaker) ?? []).flatMap(({ id, title, starts, isPlanned }): Move[] => {
    const [fact, own] = [state.facts.get(id), knowledgeOf(cognition, speaker, id)];
    if (!fact || !own || !isPlanned || starts <= world.now || own.companion !== undefined) return [];
    if ([speaker, listener].includes(fact.gathering!.host) || !own.sharedWith.includes(listener)) return [];
    const deed = `ask them to go with you to ${title}`;
    const invitesTo = appointmentFor(cognition, fact, true);
    return [
      {
        move: "along",
        id,
        about: title,
        deed,
        brief: `${deed}.`,
        gist: `asks to go together to ${title}`,
        keenness,
        invitesTo,
      },
    ];
  });
}

/** The next evening that leaves some notice, here if this is a place for it, and else at the speaker's home. */
function meetingMoves(
  cognition: Cognition,
  { site }: Conversation,
  speaker: number,
  listener: number,
  keenness: number,
): Move[] {
  const { world, state } = cognition;
  if (world.people.householdOf(speaker) === world.people.householdOf(listener)) return [];
  const evening = Math.floor(world.now / DAY) * DAY + MEETING.hour * HOUR;
  const starts = evening >= world.now + MEETING.noticeSeconds ? evening : evening + DAY;
  const venue = isSociable(cognition, site) && !state.isOnDuty[speaker] ? site : state.home[speaker]!;
  const title = `a meeting at ${state.siteNames.get(venue)}`;
  const id = `meeting ${speaker} ${listener} ${starts}`;
  const invitesTo = { id, title, site: venue, starts, ends: starts + MEETING.seconds, isPlanned: true };
  if (shareFree(cognition, speaker, { ...invitesTo, id: "" }) < 1) return [];
  const brief = `suggest ${title} on ${world.calendar.describe(starts)}.`;
  const about = "meeting again";
  return [
    {
      move: "meeting",
      id,
      about,
      deed: "suggest meeting again",
      brief,
      gist: `suggests ${title}`,
      keenness,
      invitesTo,
    },
  ];
}

function topicMoves({ world, parameters }: Cognition, speaker: number): Move[] {
  const moves = parameters.topics.map(({ id, text }): Move => {
    const stance = world.level(attitudeId(id), speaker)!;
    const view = `${stanceInWords(stance)} ${text}`;
    const keenness = 1 / 2 + Math.abs(stance - NEUTRAL) / NEUTRAL;
    const deed = `give your view on ${text}`;
    return {
      move: "topic",
      id,
      about: text,
      stance,
      deed,
      brief: `say that you are ${view}.`,
      gist: `is ${view}`,
      keenness,
    };
  });
  return moves.sort((a, b) => b.keenness - a.keenness);
}

/** What the speaker whose turn it is could do. Nothing is raised twice, but each may give their view on a topic. */
export function movesIn(cognition: Cognition, conversation: Conversation): Move[] {
  const { pair, lines, news } = conversation;
  const turn = lines.length % 2;
  const [speaker, listener] = [pair[turn]!, pair[1 - turn]!];
  const isNew = ({ move, id }: Move) =>
    !lines.some(
      (line) =>
        line.move === move &&
        (move === "topic"
          ? line.id === id && line.speaker === speaker
          : move === "meeting" || line.id === id),
    );
  const warmth = cognition.impressions.warmthOrNeutral(speaker, listener);
  const invitations = cognition.parameters.parts.planning
    ? [
        ...alongMoves(cognition, speaker, listener, warmth / NEUTRAL),
        ...(warmth >= WARMTH_TO_MEET
          ? meetingMoves(cognition, conversation, speaker, listener, warmth / NEUTRAL)
          : []),
      ]
    : [];
  const tidings = news[turn]!.map((fact) => newsMove(cognition, speaker, fact)).filter(isNew);
  return [
    ...tidings.sort((a, b) => b.keenness - a.keenness).slice(0, NEWS_OFFERED),
    ...invitations.filter(isNew).slice(0, NEWS_OFFERED),
    ...topicMoves(cognition, speaker).filter(isNew).slice(0, TOPICS_OFFERED),
    CHAT,
    ...(lines.length > 0 ? [LEAVE] : []),
  ];
}
