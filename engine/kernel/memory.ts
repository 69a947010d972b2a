import type { RecordedEvent } from "./history.ts";

/**
 * What each agent has in mind: the latest memorable events, oldest first. The full stream is the
 * agent's events in the run file.
 */
export type WorkingMemory = RecordedEvent[][];

export function emptyMemory(agents: number): WorkingMemory {
  return Array.from({ length: agents }, () => []);
}

/**
 * A full memory lets its older half go at once. Dropping one event at a time would change the start
 * of the list in every prompt, and the model could then reuse none of what it has read.
 */
export function remember(memories: RecordedEvent[], event: RecordedEvent, capacity: number): void {
  memories.push(event);
  if (memories.length > capacity) memories.splice(0, memories.length - Math.ceil(capacity / 2));
}
