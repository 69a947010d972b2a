import type { RecordedEvent } from "../history.ts";
import type { People } from "../people.ts";
import type { ActiveSystem, EventKind } from "../system.ts";
import { ROUTINE, type Impact } from "./impact.ts";

/** The events that the agents of one run can remember: how each reads, and what it means to them. */
export class MemorableKinds {
  readonly #kinds = new Map<string, { kind: EventKind; parameters: unknown }>();
  readonly #people: People;

  constructor(people: People, systems: ActiveSystem[]) {
    this.#people = people;
    for (const { system, parameters } of systems) {
      for (const kind of system.events) if (kind.memory) this.#kinds.set(kind.id, { kind, parameters });
    }
  }

  get types(): string[] {
    return [...this.#kinds.keys()];
  }

  find(type: string): EventKind | undefined {
    return this.#kinds.get(type)?.kind;
  }

  words(event: RecordedEvent): string {
    const { kind, parameters } = this.#kinds.get(event.type)!;
    return kind.memory!(event, parameters, this.#people);
  }

  impact(event: RecordedEvent): Impact {
    return this.#kinds.get(event.type)!.kind.impact?.(event) ?? ROUTINE;
  }
}
