import { DAY } from "../../kernel/calendar.ts";
import type { RecordedEvent } from "../../kernel/history.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import type { Self } from "../../kernel/self/selves.ts";
import type { Biography } from "../../systems/crowd/biography.ts";
import { spokeOut, stood, wasTold } from "../../systems/crowd/events.ts";
import type { OpenRun } from "../open-run.ts";
import { roundsBy } from "./played.ts";

/** What a run would have recorded of the node in so many rounds, in order. */
function* eventsIn(biography: Biography, agent: number, rounds: number): Iterable<RecordedEvent> {
  const event = ({ id }: { id: string }, round: number, stance: number, other = OUTSIDER) => ({
    time: round * DAY,
    type: id,
    agent,
    other,
    data: { stance },
  });
  const [heard, spoke] = [Map.groupBy(biography.heard, ({ round }) => round), new Set(biography.spoke)];
  let stance = biography.startingStance;
  yield event(stood, 0, stance);
  for (let round = 1; round <= rounds; round++) {
    if (spoke.has(round)) yield event(spokeOut, round, stance);
    for (const { speaker, told, ended } of heard.get(round) ?? []) {
      yield event(wasTold, round, told, speaker);
      if (ended !== stance) yield event(stood, round, ended);
      stance = ended;
    }
  }
}

/** An agent of a crowd as of a moment. However much they have heard since, they know where they stand. */
export function selfFrom(run: OpenRun, agent: number, biography: Biography, time: number): Self {
  const { header, cast } = run.stage;
  const events = [...eventsIn(biography, agent, roundsBy(time))];
  return {
    person: cast.people.members[run.personOf(agent)]!,
    recent: events.slice(Math.max(0, events.length - header.study.mind.memories)),
    lasting: [events.findLast(({ type }) => type === stood.id)!],
    stream: undefined,
    states: [],
  };
}
