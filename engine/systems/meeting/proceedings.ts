import { MINUTE } from "../../kernel/calendar.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import { total } from "../../kernel/shares.ts";
import type { Step } from "../../kernel/system.ts";
import { decide } from "./decision.ts";
import { concluded, polled, seated } from "./events.ts";
import { measureDecisions, measureTalk, measureViews } from "./metrics.ts";
import { agendaOf, type Parameters } from "./parameters.ts";
import { whichAnswer } from "./questions.ts";
import { chairOf, factsInMind, roleOf, votersAt, type Meeting, type Member, type Table } from "./table.ts";
import { discuss, situationOf, utter, type Utterance } from "./talk.ts";

const EXPERTS_WEIGHT = 2;

export const roundSeconds = ({ roundMinutes }: Parameters) => Math.round(MINUTE * roundMinutes);

/** For each answer, its share among the latest views that the member remembers hearing from others. */
function backingFor(parameters: Parameters, { members }: Table, { agent, heard }: Member): number[] {
  const weights = parameters.options.map(() => 0);
  for (const other of members) {
    const view = heard.findLast((remark) => remark.speaker === other.agent && remark.view !== null)?.view;
    if (view && other.agent !== agent)
      weights[view - 1]! += roleOf(parameters, other).kind === "expert" ? EXPERTS_WEIGHT : 1;
  }
  const sum = total(weights) || 1;
  return weights.map((weight) => weight / sum);
}

/** A member's view always meets the same draw, so that it changes for what they have heard and not by chance. */
function* poll(meeting: Meeting, round: number, whoAt: (table: Table) => Member[]): Step {
  const { world, parameters, state } = meeting;
  if (parameters.options.length === 0) return;
  const cases = state.tables.flatMap((table) =>
    whoAt(table).map((member) => ({
      table,
      member,
      agent: member.agent,
      round: 0,
      features: { ...situationOf(parameters, member, round), backing: backingFor(parameters, table, member) },
    })),
  );
  const answers = yield* world.choose(whichAnswer, parameters, cases);
  for (const [index, { table, member }] of cases.entries()) {
    const answer = answers[index] ?? null;
    member.view = answer === null ? null : answer + 1;
    if (round === 0) member.first = member.view;
    world.record(polled, member.agent, OUTSIDER, { group: table.group, round, view: member.view });
  }
}

function* takeStock(meeting: Meeting, round: number): Step {
  const { parameters } = meeting;
  yield* poll(meeting, round, (table) => votersAt(parameters, table));
  if (parameters.options.length > 0) measureViews(meeting);
  measureTalk(meeting);
}

export function* start(meeting: Meeting): Step {
  const { world, parameters, state } = meeting;
  for (const { group, members } of state.tables) {
    for (const member of members) {
      const knows = member.knows.map((fact) => parameters.facts[fact]!.id).join(" ");
      world.record(seated, member.agent, OUTSIDER, {
        group,
        role: roleOf(parameters, member).id,
        knows,
        favours: member.favours,
      });
    }
  }
  yield* takeStock(meeting, 0);
  meeting.queue(roundSeconds(parameters), "holdRound", 1);
}

/** The summariser closes the meeting, or else the chair. */
function closingOf(parameters: Parameters, table: Table, decision: number | null): Utterance {
  const member =
    table.members.find((each) => roleOf(parameters, each).kind === "summariser") ??
    chairOf(parameters, table);
  const verdict =
    decision === null
      ? "The group has reached no decision. "
      : `The group has chosen "${parameters.options[decision - 1]}". `;
  return { table, member, act: "closing", facts: [], about: parameters.options.length > 0 ? verdict : "" };
}

function* conclude(meeting: Meeting, round: number): Step {
  const { world, parameters, state } = meeting;
  const chairWithNoVote = (table: Table) =>
    [chairOf(parameters, table)].filter((chair) => !votersAt(parameters, table).includes(chair));
  if (parameters.decision === "chair") yield* poll(meeting, round, chairWithNoVote);
  const decisions = state.tables.map((table) =>
    decide(
      parameters.decision,
      votersAt(parameters, table).map(({ view }) => view),
      chairOf(parameters, table).view,
    ),
  );
  const closings = yield* utter(
    meeting,
    round,
    state.tables.map((table, index) => closingOf(parameters, table, decisions[index]!)),
  );
  for (const [index, { group, members }] of state.tables.entries()) {
    for (const member of members) {
      world.record(concluded, member.agent, OUTSIDER, {
        group,
        first: member.first,
        last: member.view,
        decision: decisions[index]!,
        facts: factsInMind(member).map((fact) => parameters.facts[fact]!.id),
        closing: closings[index] ?? "",
      });
    }
  }
  measureDecisions(meeting, decisions);
}

export function* holdRound(meeting: Meeting, round: number): Step {
  const { world, parameters } = meeting;
  yield* discuss(meeting, round);
  yield* takeStock(meeting, round);
  if (round === agendaOf(parameters).length) yield* conclude(meeting, round);
  else meeting.queue(world.now + roundSeconds(parameters), "holdRound", round + 1);
}
