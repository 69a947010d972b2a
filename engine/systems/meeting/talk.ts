import { OUTSIDER } from "../../kernel/people.ts";
import { pick } from "../../kernel/random.ts";
import type { Step } from "../../kernel/system.ts";
import { spoke, type ACTS } from "./events.ts";
import { agendaOf, type Parameters, type Role } from "./parameters.ts";
import { speak, whatToRaise, type Situation } from "./questions.ts";
import {
  chairOf,
  factsInMind,
  hearersOf,
  roleOf,
  votersAt,
  type Meeting,
  type Member,
  type Table,
} from "./table.ts";

/** A model reads each option in every place, so a member considers this many facts at a time, the new ones first. */
const MOST_OFFERED = 6;

export interface Seat {
  table: Table;
  member: Member;
}

export interface Utterance extends Seat {
  act: (typeof ACTS)[number];
  facts: number[];
  about: string;
  calledOn?: Member;
}

export function situationOf(parameters: Parameters, member: Member, round: number): Situation {
  const { role, favours, knows, view, heard } = member;
  const instruction = agendaOf(parameters)[round - 1]?.instruction ?? "";
  return {
    role,
    favours,
    knows,
    view,
    instruction,
    inMind: factsInMind(member),
    lines: heard.map(({ line }) => line),
  };
}

/** What is meant reaches listeners beside the wording, so a fact arrives whatever a model makes of it. */
function lineOf(
  { world, parameters }: Meeting,
  { member, facts }: Utterance,
  view: number | null,
  text: string,
): string {
  const role = roleOf(parameters, member);
  return [
    `${world.people.name(member.agent)} (${role.id}${view === null ? "" : `, for "${parameters.options[view - 1]}"`}):`,
    ...facts.map((fact) => parameters.facts[fact]!.text),
    ...(text === "" ? [] : [`"${text}"`]),
  ].join(" ");
}

/** All groups speak at once. Returns each wording, or `null` where it failed, and then nothing was said. */
export function* utter(meeting: Meeting, round: number, utterances: Utterance[]): Step<(string | null)[]> {
  const { world, parameters } = meeting;
  const cases = utterances.map(({ member, act, about }) => ({
    agent: member.agent,
    features: { ...situationOf(parameters, member, round), act, about },
  }));
  const texts = yield* world.say(speak, parameters, cases);
  for (const [index, utterance] of utterances.entries()) {
    const { table, member, act, facts, calledOn } = utterance;
    const text = texts[index] ?? null;
    if (text === null) continue;
    const view = act === "view" || act === "fact" ? member.view : null;
    const hearers =
      act === "closing"
        ? table.members.filter((other) => other !== member)
        : hearersOf(parameters, table, member);
    world.record(spoke, member.agent, calledOn?.agent ?? OUTSIDER, {
      group: table.group,
      round,
      act,
      view,
      facts: facts.map((fact) => parameters.facts[fact]!.id),
      hearers: hearers.map(({ agent }) => agent),
      text,
    });
    if (act === "closing") continue;
    member.remarks += 1;
    for (const fact of facts) table.raised.add(fact);
    const remark = { speaker: member.agent, view, facts, line: lineOf(meeting, utterance, view, text) };
    for (const { heard } of [member, ...hearers]) {
      heard.push(remark);
      heard.splice(0, heard.length - parameters.memory);
    }
  }
  return texts;
}

function factsToOffer({ world }: Meeting, member: Member) {
  const heard = new Set(member.heard.flatMap(({ facts }) => facts));
  const said = new Set(member.heard.flatMap(({ speaker, facts }) => (speaker === member.agent ? facts : [])));
  const unsaid = factsInMind(member).filter((fact) => !said.has(fact));
  return world
    .random("meeting.offer", member.agent)
    .sample(unsaid.length, unsaid.length)
    .map((index) => ({ fact: unsaid[index]!, isHeard: heard.has(unsaid[index]!) }))
    .sort((a, b) => Number(a.isHeard) - Number(b.isHeard))
    .slice(0, MOST_OFFERED);
}

function* takeTurns(meeting: Meeting, round: number, seats: Seat[], isCalledOn: boolean): Step {
  const { world, parameters } = meeting;
  const cases = seats.map((seat) => {
    const offered = factsToOffer(meeting, seat.member);
    const options: (Utterance | null)[] = [
      ...offered.map(({ fact }): Utterance => ({
        ...seat,
        act: "fact",
        facts: [fact],
        about: parameters.facts[fact]!.text,
      })),
      { ...seat, act: "view", facts: [], about: "" },
      ...(isCalledOn ? [] : [null]),
    ];
    return {
      agent: seat.member.agent,
      options,
      features: { ...situationOf(parameters, seat.member, round), offered, isCalledOn },
    };
  });
  const chosen = yield* world.chooseAmong(whatToRaise, parameters, cases);
  yield* utter(
    meeting,
    round,
    chosen.flatMap((utterance) => utterance ?? []),
  );
}

function speakersAt({ world, parameters }: Meeting, table: Table): Member[] {
  const voters = votersAt(parameters, table);
  const random = world.random("meeting.order", table.group);
  if (parameters.turnOrder === "seats") return voters;
  if (parameters.turnOrder === "shuffled")
    return random.sample(voters.length, voters.length).map((index) => voters[index]!);
  const talkativeness = voters.map(({ agent }) => world.trait("meeting.talkative", agent).exponential(1));
  return voters.map(() => voters[pick(talkativeness, random.next())]!);
}

/** For each seat of a kind, that seat in every group. */
function seatsOfKind({ parameters, state: { tables } }: Meeting, kind: Role["kind"]): Seat[][] {
  const places = [...tables[0]!.members.entries()].filter(
    ([, member]) => roleOf(parameters, member).kind === kind,
  );
  return places.map(([place]) => tables.map((table) => ({ table, member: table.members[place]! })));
}

/** The moderator passes on what reached them from the layer before, and calls on whoever has spoken least. */
function* moderate(meeting: Meeting, round: number, moderators: Seat[]): Step {
  const { world, parameters } = meeting;
  const calls = moderators.map(({ table, member }) => {
    const quietest = votersAt(parameters, table).reduce((least, voter) =>
      voter.remarks < least.remarks ? voter : least,
    );
    const facts = parameters.structure === "layered" ? factsHeardBy(member) : [];
    return {
      table,
      member,
      act: "call" as const,
      facts,
      about: world.people.name(quietest.agent),
      calledOn: quietest,
    };
  });
  const texts = yield* utter(meeting, round, calls);
  const called = calls
    .filter((_, index) => texts[index] !== null)
    .map(({ table, calledOn }) => ({ table, member: calledOn }));
  yield* takeTurns(meeting, round, called, true);
}

const factsHeardBy = (member: Member) => factsInMind({ ...member, knows: [] });

export function* discuss(meeting: Meeting, round: number): Step {
  const {
    parameters,
    state: { tables },
  } = meeting;
  for (const moderators of seatsOfKind(meeting, "moderator")) yield* moderate(meeting, round, moderators);
  const orders = tables.map((table) => speakersAt(meeting, table));
  for (const turn of orders[0]!.keys())
    yield* takeTurns(
      meeting,
      round,
      tables.map((table, index) => ({ table, member: orders[index]![turn]! })),
      false,
    );
  // Members hear nobody but a central chair, who therefore reports back.
  const chairs = tables.map((table) => ({ table, member: chairOf(parameters, table) }));
  for (const summarisers of [
    ...(parameters.structure === "central" ? [chairs] : []),
    ...seatsOfKind(meeting, "summariser"),
  ])
    yield* utter(
      meeting,
      round,
      summarisers.map((seat) => ({ ...seat, act: "summary", facts: factsHeardBy(seat.member), about: "" })),
    );
}
