import { DAY, midnightBefore } from "../../kernel/calendar.ts";
import type { RecordedEvent } from "../../kernel/history.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import type { EventKind } from "../../kernel/system.ts";
import {
  learned,
  planned,
  refined,
  reflected,
  replied,
  talked,
  type Line,
} from "../../systems/cognition/events.ts";
import { warmthInWords } from "../../systems/cognition/variables.ts";
import type { OpenRun } from "../open-run.ts";

const CONVERSATIONS_SHOWN = 100;

function eventsOf<Data>(run: OpenRun, kind: EventKind<Data>, agent: number, time: number) {
  return run.view.eventsOf(agent, [kind.id], time) as RecordedEvent<Data>[];
}

/** The plan in force on the day of a moment, and how it came about. */
export function planOf(run: OpenRun, agent: number, asOf: number | undefined) {
  run.requireAgent(agent);
  const time = run.moment(asOf);
  const midnight = midnightBefore(time);
  const ofToday = <Data>(kind: EventKind<Data>) =>
    eventsOf(run, kind, agent, time).filter((event) => event.time >= midnight);
  const [versions, details] = [ofToday(planned), ofToday(refined)];
  const promises = eventsOf(run, replied, agent, time).filter(({ data }) => data.accepted);
  return {
    day: midnight / DAY + 1,
    blocks: (versions.at(-1)?.data.blocks ?? []).map(([starts, ends, purpose]) => ({
      starts,
      ends,
      purpose,
      detail: details.findLast((event) => starts <= event.time && event.time < ends)?.data.detail ?? null,
    })),
    versions: versions.map((event) => ({ time: event.time, cause: event.data.cause })),
    promises: [
      ...new Map(promises.map(({ data }) => [data.occasion, `${data.title}, ${data.when}`])).values(),
    ].slice(-5),
  };
}

/** What a line meant, whatever its wording. */
export function gistOf({ move, about, stance, accepted }: Line): string {
  const deed = {
    chat: "makes small talk",
    news: `tells of ${about}`,
    topic: `gives a view on ${about} (${stance?.toFixed(1)} of 10)`,
    along: `asks to go together to ${about}`,
    meeting: "suggests meeting again",
  }[move];
  return (
    deed + (accepted === undefined ? "" : accepted ? " (invitation accepted)" : " (invitation declined)")
  );
}

/** How a fact came to an agent, from its source onward. */
function chainOf(run: OpenRun, fact: string, agent: number, time: number) {
  const links = [];
  for (let holder = agent; holder !== OUTSIDER;) {
    const event = eventsOf(run, learned, holder, time).find(({ data }) => data.fact === fact)!;
    links.push({
      agent: holder,
      name: run.stage.cast.people.name(holder),
      time: event.time,
      how: event.data.how,
      place: event.data.place,
    });
    holder = event.other;
  }
  return links.reverse();
}

/** Whom an agent has talked to, what was said, and what they know from whom. */
export function relationsOf(run: OpenRun, agent: number, asOf: number | undefined) {
  run.requireAgent(agent);
  const time = run.moment(asOf);
  const { people, network } = run.stage.cast;
  const contacts = network.contactsOf(agent);
  const talks = eventsOf(run, talked, agent, time);
  const insights = eventsOf(run, reflected, agent, time).filter(({ other }) => other !== OUTSIDER);
  const byOther = Map.groupBy(talks, ({ other }) => other);
  const housemates = people.households[people.householdOf(agent)]!.filter((other) => other !== agent);
  const relationships = [...new Set([...byOther.keys(), ...housemates, ...contacts])].map((other) => {
    const [talk, insight] = [byOther.get(other)?.at(-1), insights.findLast((event) => event.other === other)];
    const warmth =
      (insight && insight.time >= (talk?.time ?? 0) ? insight.data.verdict : talk?.data.warmth) ?? null;
    return {
      agent: other,
      name: people.name(other),
      tie: housemates.includes(other) ? "Household" : contacts.includes(other) ? "Contact" : "Met in the run",
      warmth,
      inWords: warmth === null ? null : warmthInWords(warmth),
      conversations: byOther.get(other)?.length ?? 0,
    };
  });
  return {
    relationships: relationships.sort((a, b) => b.conversations - a.conversations),
    facts: eventsOf(run, learned, agent, time).map(({ data: { fact, title } }) => ({
      fact,
      title,
      chain: chainOf(run, fact, agent, time),
    })),
    totalConversations: talks.length,
    conversations: talks
      .slice(-CONVERSATIONS_SHOWN)
      .reverse()
      .map(({ time: at, other, data }) => ({
        time: at,
        name: people.name(other),
        place: data.place,
        lines: data.lines.map((line) => ({
          name: people.name(line.speaker),
          gist: gistOf(line),
          text: line.text ?? null,
        })),
      })),
  };
}
