import type { RecordedEvent } from "./history.ts";
import { OUTSIDER } from "./people.ts";

/**
 * What each agent has in mind: the latest memorable events, oldest first. The full stream is the
 * agent's events in the run file.
 */
export class WorkingMemory {
  readonly #byAgent: RecordedEvent[][];
  readonly #capacity: number;
  readonly #memorable: Set<string>;

  constructor(agents: number, capacity: number, kinds: { id: string; memory?: unknown }[]) {
    this.#byAgent = Array.from({ length: agents }, () => []);
    this.#capacity = capacity;
    this.#memorable = new Set(kinds.filter((kind) => kind.memory !== undefined).map(({ id }) => id));
  }

  of(agent: number): readonly RecordedEvent[] {
    return this.#byAgent[agent] ?? [];
  }

  /**
   * A full memory lets its older half go at once. Dropping one event at a time would change the start
   * of the list in every prompt, and the model could then reuse none of what it has read. It happens
   * only as a new moment begins, so that nothing is forgotten before the agent has acted on it.
   */
  notice(event: RecordedEvent): void {
    if (event.agent === OUTSIDER || !this.#memorable.has(event.type)) return;
    const memories = this.#byAgent[event.agent]!;
    if (memories.length > this.#capacity && memories.at(-1)!.time < event.time) {
      memories.splice(0, memories.length - Math.ceil(this.#capacity / 2));
    }
    memories.push(event);
  }
}
