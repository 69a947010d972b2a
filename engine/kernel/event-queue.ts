import TinyQueue from "tinyqueue";

/** Something that will happen. Plain data, so that a checkpoint can hold it. */
export interface QueuedEvent {
  /** Simulated seconds since the start. */
  time: number;
  /** Among events at one time, the lower number goes first. */
  priority: number;
  sequence: number;
  /** The id of the system, or of the timeline, that handles it. */
  owner: string;
  action: string;
  data: unknown;
}

export interface SavedQueue {
  events: QueuedEvent[];
  nextSequence: number;
}

/** Interventions land before the systems act, so that a tick at the same time sees them. Surveys see the result. */
export const PRIORITY = { start: 0, intervention: 10, byHand: 11, action: 20, measurement: 30 };

function inOrder(a: QueuedEvent, b: QueuedEvent): number {
  return a.time - b.time || a.priority - b.priority || a.sequence - b.sequence;
}

export class EventQueue {
  readonly #heap: TinyQueue<QueuedEvent>;
  #nextSequence: number;

  constructor(saved?: SavedQueue) {
    this.#heap = new TinyQueue([...(saved?.events ?? [])], inOrder);
    this.#nextSequence = saved?.nextSequence ?? 0;
  }

  get nextTime(): number {
    return this.#heap.peek()?.time ?? Infinity;
  }

  push(event: Omit<QueuedEvent, "sequence">): void {
    this.#heap.push({ ...event, sequence: this.#nextSequence++ });
  }

  pop(): QueuedEvent | undefined {
    return this.#heap.pop();
  }

  save(): SavedQueue {
    return { events: [...this.#heap.data], nextSequence: this.#nextSequence };
  }
}
