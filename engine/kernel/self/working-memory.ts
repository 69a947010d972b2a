import type { RecordedEvent } from "../history.ts";

/**
 * Adds an event to what an agent has in mind, which is their latest memorable events, oldest first.
 *
 * A full memory lets its older half go at once. Dropping one event at a time would change the start
 * of the list in every prompt, and the model could then reuse none of what it has read. It happens
 * only as a new moment begins, so that nothing is forgotten before the agent has acted on it.
 */
export function keepInMind(recent: RecordedEvent[], event: RecordedEvent, capacity: number): void {
  if (recent.length > capacity && recent.at(-1)!.time < event.time) {
    recent.splice(0, recent.length - Math.ceil(capacity / 2));
  }
  recent.push(event);
}
