import { wordsOf } from "../../kernel/self/relevance.ts";
import { reflected } from "../../systems/cognition/events.ts";
import type { OpenRun } from "../open-run.ts";

export interface MemoryQuery {
  agent: number;
  time?: number;
  search: string;
  only: "all" | "perceptions" | "insights";
  offset: number;
  limit: number;
}

function matcher(search: string): (text: string) => boolean {
  const [phrase, stems] = [search.toLowerCase(), wordsOf(search)];
  return (text) => text.toLowerCase().includes(phrase) || (stems.size > 0 && stems.isSubsetOf(wordsOf(text)));
}

/** All that an agent has ever remembered up to a moment, newest first, with what each memory rests on. */
export function memoryPage(run: OpenRun, { agent, search, only, offset, limit, time: asOf }: MemoryQuery) {
  run.requireAgent(agent);
  const time = run.moment(asOf);
  const { kinds } = run.stage.narrator;
  const events = run.memoriesOf(agent, time);
  const stream = run.selvesOf([agent], time).streamOf(agent);
  const matches = matcher(search);
  const cited = (id: number) => ({ id, text: kinds.words(events[id]!) });
  const found = [...events.entries()].filter(([, event]) => {
    if (only === "insights" && event.type !== reflected.id) return false;
    if (only === "perceptions" && kinds.impact(event).perceives === undefined) return false;
    return search === "" || matches(kinds.words(event));
  });
  const memories = found
    .reverse()
    .slice(offset, offset + limit)
    .map(([id, event]) => {
      const { importance, perceives, drawsOn = [] } = kinds.impact(event);
      const kept = stream?.find(id);
      const isInsight = event.type === reflected.id;
      return {
        ...cited(id),
        time: event.time,
        importance: stream ? (kept?.importance ?? importance) : null,
        isForgotten: stream !== undefined && kept === undefined,
        question: isInsight ? reflected.data.parse(event.data).question : null,
        perceives: perceives === undefined ? null : cited(perceives),
        evidence: isInsight ? drawsOn.map(cited) : [],
      };
    });
  return { total: found.length, hasStream: stream !== undefined, memories };
}
