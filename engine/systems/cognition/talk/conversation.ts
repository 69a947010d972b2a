import { HOUR } from "../../../kernel/calendar.ts";
import type { Step } from "../../../kernel/system.ts";
import { hundredths, spiritsOf } from "../emotions.ts";
import { talked, type Line } from "../events.ts";
import { knowledgeOf, newsFor, newsInMind, passOn } from "../facts.ts";
import { NEUTRAL } from "../parameters.ts";
import { placeName, type Cognition } from "../state.ts";
import { attitudeId } from "../variables.ts";
import { answerInvitations, type Invitation } from "./invitations.ts";
import { movesIn, type Conversation, type Move } from "./moves.ts";
import { whatToBringUp, whatToSay, whatYouThinkOfThem, whomToTalkTo, type Scene } from "./questions.ts";

/** Most pairs get on, and some never do. It is part of the pleasure of each conversation. */
const RAPPORT = [-0.5, 1] as const;
const PLEASURE_OF_A_YES = 0.5;

export interface Encounter {
  agent: number;
  /** Whom they could talk to. */
  others: number[];
}

function sceneFor(cognition: Cognition, { pair, site, sofar }: Conversation, agent: number): Scene {
  const other = pair[0] === agent ? pair[1] : pair[0];
  return {
    place: placeName(cognition, agent, site),
    name: cognition.world.people.name(other),
    warmth: cognition.impressions.warmth(agent, other) ?? null,
    sofar: [...sofar],
  };
}

/** Whoever is approached first talks to that person. `busy` has those who have talked on this tick. */
function* pairUp(cognition: Cognition, encounters: Encounter[], busy: Set<number>): Step<Conversation[]> {
  const { world, parameters, state, impressions } = cognition;
  const moment = world.calendar.describe(world.now);
  const cases = encounters.flatMap(({ agent, others }) => {
    const isReady = (other: number) =>
      !busy.has(other) && impressions.secondsSinceTalk(agent, other) >= parameters.talk.pauseHours * HOUR;
    const options = busy.has(agent) ? [] : others.filter(isReady);
    if (options.length === 0) return [];
    const people = options.map((other) => ({
      name: world.people.name(other),
      warmth: impressions.warmth(agent, other) ?? null,
      hasNews: newsFor(cognition, agent, other).length > 0,
    }));
    const place = placeName(cognition, agent, state.site[agent]!);
    return [{ agent, options, features: { moment, place, spirits: spiritsOf(cognition, agent), people } }];
  });
  const choices = yield* world.choose(whomToTalkTo, parameters, cases);

  const conversations: Conversation[] = [];
  for (const [index, { agent, options, features }] of cases.entries()) {
    const other = options[choices[index] ?? -1];
    if (other === undefined || busy.has(agent) || busy.has(other)) continue;
    busy.add(agent).add(other);
    conversations.push({
      pair: [agent, other],
      site: state.site[agent]!,
      lines: [],
      sofar: [],
      news: [
        yield* newsInMind(cognition, agent, other, features.place),
        yield* newsInMind(cognition, other, agent, features.place),
      ],
      wereStrangers: impressions.warmth(agent, other) === undefined,
    });
  }
  return conversations;
}

/** What a line does to its listener follows from its move alone. */
function deliver(cognition: Cognition, speaker: number, listener: number, { fact, id, stance }: Move): void {
  if (stance !== undefined)
    cognition.state.arguments.push({ agent: listener, topic: id!, stance, from: speaker });
  if (fact) passOn(cognition, speaker, listener, fact, "conversation");
}

/** One line of each conversation. Returns those that go on. One whose choice or wording fails ends there. */
function* takeTurn(cognition: Cognition, conversations: Conversation[], turn: number): Step<Conversation[]> {
  const { world, parameters } = cognition;
  const cases = conversations.map((conversation) => {
    const agent = conversation.pair[turn % 2]!;
    const options = movesIn(cognition, conversation);
    const scene = sceneFor(cognition, conversation, agent);
    const moves = options.map(({ move, deed, keenness }) => ({ move, deed, keenness }));
    return { agent, conversation, scene, options, features: { ...scene, moves } };
  });
  const chosen = yield* world.chooseAmong(whatToBringUp, parameters, cases);
  const speaking = cases.flatMap(({ agent, conversation, scene }, index) => {
    const move = chosen[index];
    return move && move.move !== "leave"
      ? [{ agent, conversation, move, features: { ...scene, brief: move.brief } }]
      : [];
  });
  const texts = yield* world.say(whatToSay, parameters, speaking);

  const invitations: (Invitation & { conversation: Conversation })[] = [];
  const going = speaking.filter(({ agent, conversation, move }, index) => {
    const text = texts[index]!;
    if (text === null) return false;
    const listener = conversation.pair[1 - (turn % 2)]!;
    const { id, about, stance, invitesTo } = move;
    const line: Line = {
      speaker: agent,
      move: move.move as Line["move"],
      id,
      about,
      stance,
      text: text || undefined,
    };
    conversation.lines.push(line);
    conversation.sofar.push(world.people.name(agent) + (text === "" ? ` ${move.gist}.` : `: "${text}"`));
    deliver(cognition, agent, listener, move);
    if (invitesTo) invitations.push({ conversation, line, listener, to: invitesTo });
    return true;
  });
  yield* answerInvitations(cognition, invitations);
  for (const { conversation, line, listener } of invitations) {
    if (line.accepted !== undefined)
      conversation.sofar.push(`${world.people.name(listener)} says ${line.accepted ? "yes" : "no"}.`);
  }
  return going.map(({ conversation }) => conversation);
}

function pleasureOf(cognition: Cognition, { pair, lines }: Conversation, agent: number): number {
  const { world } = cognition;
  const couple = Math.min(...pair) * world.people.size + Math.max(...pair);
  let pleasure = world.trait("cognition.rapport", couple).between(...RAPPORT) + spiritsOf(cognition, agent);
  for (const { speaker, id, stance, accepted } of lines) {
    if (speaker === agent && accepted !== undefined)
      pleasure += accepted ? PLEASURE_OF_A_YES : -PLEASURE_OF_A_YES;
    if (speaker !== agent && stance !== undefined)
      pleasure += 1 / 2 - Math.abs(stance - world.level(attitudeId(id!), agent)!) / NEUTRAL;
  }
  return pleasure;
}

/** Each side forms an impression, and keeps a note. */
function* part(cognition: Cognition, conversations: Conversation[]): Step {
  const { world, parameters, state, impressions } = cognition;
  const cases = conversations.flatMap((conversation) =>
    conversation.pair.map((agent, side) => ({
      agent,
      other: conversation.pair[1 - side]!,
      conversation,
      features: {
        ...sceneFor(cognition, conversation, agent),
        usual: impressions.usualWarmth(agent, conversation.pair[1 - side]!) ?? NEUTRAL,
        pleasure: pleasureOf(cognition, conversation, agent),
      },
    })),
  );
  const ratings = yield* world.rate(whatYouThinkOfThem, parameters, cases);
  for (const [index, { agent, other, conversation, features }] of cases.entries()) {
    const { lines, wereStrangers } = conversation;
    const before = features.warmth ?? NEUTRAL;
    const warmth = impressions.set(agent, other, ratings[index] ?? before, { hasTalked: true });
    const told = lines.filter(({ speaker, move }) => speaker === agent && move === "news");
    world.record(talked, agent, other, {
      place: features.place,
      lines,
      isFirst: wereStrangers,
      warmth,
      warmed: hundredths(warmth - before),
      drawsOn: told.map(({ id }) => knowledgeOf(cognition, agent, id!)!.memory),
    });
  }
  state.totals.conversations += conversations.length;
}

/** All the conversations of a turn go on side by side, so that a model is asked in batches. */
export function* converse(cognition: Cognition, encounters: Encounter[], busy: Set<number>): Step {
  const all = yield* pairUp(cognition, encounters, busy);
  let going = all;
  for (let turn = 0; turn < 2 * cognition.parameters.talk.mostExchanges && going.length > 0; turn++) {
    going = yield* takeTurn(cognition, going, turn);
  }
  yield* part(
    cognition,
    all.filter(({ lines }) => lines.length > 0),
  );
}
