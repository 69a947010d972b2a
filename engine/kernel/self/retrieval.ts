import { HOUR } from "../calendar.ts";
import type { RecordedEvent } from "../history.ts";

/** One record of an agent's long-term memory. */
export interface Memory {
  /** Its place among all of the agent's memorable events, from 0. */
  id: number;
  event: RecordedEvent;
  importance: number;
  /** When it was formed, or last came to mind. */
  accessedAt: number;
}

export interface RetrievalSettings {
  /** The most memories that an agent keeps. */
  capacity: number;
  /** How many come to mind for a question. */
  recalled: number;
  /** The share of its recency that a memory keeps from one hour to the next. */
  hourlyDecay: number;
  recencyWeight: number;
  importanceWeight: number;
  relevanceWeight: number;
}

/** The three parts are each scaled from 0 to 1 over the agent's memories. */
export interface Retrieved {
  memory: Memory;
  recency: number;
  importance: number;
  relevance: number;
  score: number;
}

/** Values that are all the same tell nothing apart, and become 0. */
function minMaxScaled(values: readonly number[]): number[] {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return values.map((value) => (high > low ? (value - low) / (high - low) : 0));
}

/** The memories by the score of Park et al. (2023), best first. Of two equals, the later comes first. */
export function rank(
  memories: readonly Memory[],
  relevances: readonly number[],
  now: number,
  settings: RetrievalSettings,
): Retrieved[] {
  const recencies = minMaxScaled(
    memories.map(({ accessedAt }) => settings.hourlyDecay ** ((now - accessedAt) / HOUR)),
  );
  const importances = minMaxScaled(memories.map(({ importance }) => importance));
  const scaledRelevances = minMaxScaled(relevances);
  return memories
    .map((memory, index) => {
      const [recency, importance, relevance] = [
        recencies[index]!,
        importances[index]!,
        scaledRelevances[index]!,
      ];
      const score =
        settings.recencyWeight * recency +
        settings.importanceWeight * importance +
        settings.relevanceWeight * relevance;
      return { memory, recency, importance, relevance, score };
    })
    .sort((a, b) => b.score - a.score || b.memory.id - a.memory.id);
}
