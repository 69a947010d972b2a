import { DAY } from "../../kernel/calendar.ts";
import type { Outline, System } from "../../kernel/system.ts";
import { concluded, polled, seated, spoke } from "./events.ts";
import { METRICS, parts } from "./metrics.ts";
import { agendaOf, hasVote, parameters, seatsOf, type Parameters } from "./parameters.ts";
import { holdRound, roundSeconds, start } from "./proceedings.ts";
import { speak, whatToRaise, whichAnswer } from "./questions.ts";
import { initialState, type State } from "./table.ts";
import translations from "./translations.json" with { type: "json" };

function* problems(own: Parameters) {
  const { options, correct, roles, facts, stages } = own;
  const at = (path: string, message: string) => ({ path: `systems.meeting.${path}`, message });
  const seats = seatsOf(own);
  if (options.length === 1) yield at("options", "must have two lines or more, or none for an open task");
  if (new Set(options).size < options.length) yield at("options", "must not have the same line twice");
  if (seats.length < 2 || !seats.some(hasVote))
    yield at("roles", "must have two seats or more, and a participant or an expert");
  if (stages.length === 0) yield at("stages", "must have at least one stage");
  if (options.length === 0) return;
  const numbers = [
    ["correct", correct] as const,
    ...roles.map(({ id, favours }) => [`roles.${id}.favours`, favours] as const),
    ...facts.map(({ id, supports }) => [`facts.${id}.supports`, supports] as const),
  ];
  for (const [path, number] of numbers)
    if (number > options.length) yield at(path, `must be at most ${options.length}, the number of answers`);
}

function* warnings(own: Parameters, { endTime, persons }: Outline) {
  const seats = seatsOf(own);
  const needed = agendaOf(own).length * roundSeconds(own);
  if (needed > endTime)
    yield `The run ends before the groups decide. Their rounds need a duration of ${Math.ceil((100 * needed) / DAY) / 100} days.`;
  if (persons % seats.length > 0)
    yield `Groups have ${seats.length} seats, so ${persons % seats.length} of the ${persons} people take no part.`;
  if (own.options.length === 0)
    yield "With no answers nobody votes. Outcomes on views and decisions will be empty, and goals cannot be opposed.";
  if (own.structure === "layered" && new Set(seats).size <= 2)
    yield "With fewer than three roles, a layered group is the same as one of peers.";
  for (const { id, knownTo, role } of own.facts)
    if (knownTo === "role" && !seats.some((seat) => seat.id === role))
      yield `Nobody knows the fact “${id}”, since its role has no seat.`;
}

export const meeting: System<Parameters, State> = {
  id: "meeting",
  ignoresSchedule: true,
  otherExposure: ({ structure }) => ({ structure: structure === "peers" ? "central" : "peers" }),
  parameters,
  questions: [whichAnswer, whatToRaise, speak],
  translations,
  events: [seated, spoke, polled, concluded],
  metrics: METRICS,
  parts,
  variables: () => [],
  initialState,
  actions: { start, holdRound },
  interventions: {},
  fewestAgents: (own) => seatsOf(own).length,
  problems,
  warnings,
};
