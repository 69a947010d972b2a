import type { RecordedEvent } from "../history.ts";
import { firstWhere } from "../search.ts";
import type { Impact } from "./impact.ts";
import { rank, type Memory, type RetrievalSettings } from "./retrieval.ts";

/** Forgetting in batches ranks the memories once in a while, and not for each new one. */
const SHARE_KEPT_WHEN_FULL = 0.8;

/** An agent's long-term memory. It follows from their events alone, so history can rebuild it as of any moment. */
export class MemoryStream {
  readonly settings: RetrievalSettings;
  #memories: Memory[] = [];
  #formed = 0;

  constructor(settings: RetrievalSettings) {
    this.settings = settings;
  }

  /** Those not forgotten, oldest first. */
  get memories(): readonly Memory[] {
    return this.#memories;
  }

  find(id: number): Memory | undefined {
    const memories = this.#memories;
    const memory = memories[firstWhere(memories.length, (index) => memories[index]!.id >= id)];
    return memory?.id === id ? memory : undefined;
  }

  add(event: RecordedEvent, { importance, drawsOn = [], perceives }: Impact): Memory {
    for (const id of drawsOn) {
      const source = this.find(id);
      if (source) source.accessedAt = event.time;
    }
    const perceived = perceives === undefined ? undefined : this.find(perceives);
    if (perceived) perceived.importance = importance;

    if (this.#memories.length >= this.settings.capacity) this.#forget(event.time);
    const memory = { id: this.#formed++, event, importance, accessedAt: event.time };
    this.#memories.push(memory);
    return memory;
  }

  /** What is least likely to come to mind, whatever the cue, goes. */
  #forget(now: number): void {
    const noCue = this.#memories.map(() => 0);
    this.#memories = rank(this.#memories, noCue, now, this.settings)
      .slice(0, Math.floor(SHARE_KEPT_WHEN_FULL * this.settings.capacity))
      .map(({ memory }) => memory)
      .sort((a, b) => a.id - b.id);
  }
}
