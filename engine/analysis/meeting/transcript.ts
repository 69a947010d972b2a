import { OUTSIDER, type People } from "../../kernel/people.ts";
import type { DataOf } from "../../kernel/system.ts";
import type { HistoryView } from "../../store/history-view.ts";
import type { Study } from "../../study/design/schema.ts";
import { concluded, polled, seated, spoke } from "../../systems/meeting/events.ts";
import { agendaOf, type Parameters } from "../../systems/meeting/parameters.ts";
import type { OpenRun } from "../open-run.ts";
import { AGENT, RUN, type Table } from "../export/tables.ts";

const meetingOf = (study: Study) => study.systems.meeting as Parameters | undefined;
const answerOf = ({ options }: Parameters, view: number | null) =>
  view === null ? null : options[view - 1]!;

function remarksIn(view: HistoryView, people: People, parameters: Parameters) {
  const roles = new Map(
    view.eventsOfType<DataOf<typeof seated>>([seated.id]).map(({ agent, data }) => [agent, data.role]),
  );
  const agenda = agendaOf(parameters);
  const facts = new Map(parameters.facts.map(({ id, text }) => [id, text]));
  return view.eventsOfType<DataOf<typeof spoke>>([spoke.id]).map(({ agent, other, data }) => ({
    group: data.group,
    stage: agenda[data.round - 1]!.id,
    round: data.round,
    agent,
    name: people.name(agent),
    role: roles.get(agent)!,
    act: data.act,
    calledOn: other === OUTSIDER ? null : people.name(other),
    view: answerOf(parameters, data.view),
    facts: data.facts.map((id) => ({ id, text: facts.get(id)! })),
    hearers: data.hearers,
    text: data.text,
  }));
}

export const TRANSCRIPTS_TABLE: Table = {
  name: "transcripts",
  columns: {
    ...RUN,
    group: "The group, from 0. Its remarks are in the order in which they were made",
    stage: "Id of the stage",
    round: "From 1, over all stages",
    ...AGENT,
    name: "Of the speaker",
    role: "Id of their role",
    act: "view, fact, call (by a moderator), summary or closing",
    calledOn: "The name of whom a moderator called on",
    view: "The answer that the speaker stood for",
    facts: "The ids of the facts that the remark carried",
    hearers: "The agents who heard it",
    text: "The wording. Empty under rules",
  },
  rows({ file, header }) {
    const parameters = meetingOf(header.study);
    const remarks = parameters ? remarksIn(file.view, file.cast(header).people, parameters) : [];
    return remarks
      .sort((a, b) => a.group - b.group)
      .map((remark) => ({
        ...remark,
        facts: remark.facts.map(({ id }) => id).join(" "),
        hearers: remark.hearers.join(" "),
      }));
  },
};

/** One group's meeting as far as it has got, or the last group's if there are fewer. Nothing, if the run has no meeting. */
export function transcriptOf({ stage, view }: OpenRun, wanted: number) {
  const parameters = meetingOf(stage.header.study);
  if (parameters === undefined) return null;
  const { people } = stage.cast;
  const seats = view.eventsOfType<DataOf<typeof seated>>([seated.id]);
  const groups = (seats.at(-1)?.data.group ?? -1) + 1;
  const group = Math.min(wanted, Math.max(0, groups - 1));
  const remarks = remarksIn(view, people, parameters).filter((remark) => remark.group === group);
  const polls = view
    .eventsOfType<DataOf<typeof polled>>([polled.id])
    .filter(({ data }) => data.group === group);
  const ending = view
    .eventsOfType<DataOf<typeof concluded>>([concluded.id])
    .find(({ data }) => data.group === group);
  const agenda = agendaOf(parameters);
  return {
    group,
    groups,
    task: parameters.task,
    hasAnswers: parameters.options.length > 0,
    rightAnswer: answerOf(parameters, (parameters.options.length > 0 && parameters.correct) || null),
    instructions: agenda.map(({ instruction }) => instruction),
    members: seats
      .filter(({ data }) => data.group === group)
      .map(({ agent, data }) => ({
        agent,
        name: people.name(agent),
        role: data.role,
        favours: answerOf(parameters, data.favours),
        remarks: remarks.filter((remark) => remark.agent === agent && remark.act !== "closing").length,
        /** Before any talk, and after each round. */
        views: Array.from({ length: agenda.length + 1 }, (_, round) =>
          answerOf(
            parameters,
            polls.find((poll) => poll.agent === agent && poll.data.round === round)?.data.view ?? null,
          ),
        ),
      })),
    remarks,
    isOver: ending !== undefined,
    decision: answerOf(parameters, ending?.data.decision ?? null),
  };
}
