import Mustache from "mustache";
import wording from "../../assets/prompts/en.json" with { type: "json" };
import type { RecordedEvent } from "../kernel/history.ts";
import { labelOf, OUTSIDER, type People } from "../kernel/people.ts";
import type { ActiveSystem } from "../kernel/simulation.ts";

/** Prompts are plain text, so nothing is escaped, and a value is never read as a template. */
export function fill(template: string, values: object): string {
  return Mustache.render(template, values, undefined, { escape: String });
}

/** Puts a run's people and events into words, for prompts and for the reader alike. */
export class Narrator {
  readonly #people: People;
  readonly #personaTemplate: string;
  readonly #memoryWriters = new Map<string, (event: RecordedEvent) => string>();

  constructor(people: People, personaTemplate: string, systems: ActiveSystem[]) {
    this.#people = people;
    this.#personaTemplate = personaTemplate;
    for (const { system, parameters } of systems) {
      for (const kind of system.events) {
        if (kind.memory === undefined) continue;
        this.#memoryWriters.set(kind.id, (event) => kind.memory!(event, parameters, people));
      }
    }
  }

  get memorableTypes(): string[] {
    return [...this.#memoryWriters.keys()];
  }

  /** The template sees each column's label, under `is` whether its code is other than 0, and all of them as `facts`. */
  persona(agent: number): string {
    const labels: Record<string, string | null> = {};
    const is: Record<string, boolean> = {};
    for (const column of this.#people.columns) {
      const value = this.#people.attribute(agent, column.id);
      labels[column.id] = labelOf(column, value);
      is[column.id] = Boolean(value);
    }
    const personal = this.#people.columns.filter(
      ({ id, role = "age" }) => role === "age" && labels[id] !== null,
    );
    const facts = personal.map(({ id, title }) => ({ title, label: labels[id] }));
    return fill(this.#personaTemplate, { ...labels, is, facts, name: this.#people.name(agent) });
  }

  memory(event: RecordedEvent): string {
    return this.#memoryWriters.get(event.type)!(event);
  }

  /** The part of a prompt that only grows from one question to the next. */
  context(agent: number, memories: readonly RecordedEvent[]): string {
    if (agent === OUTSIDER) return "";
    if (memories.length === 0) return this.persona(agent);
    const lines = memories.map((event) => `- ${this.memory(event)}`);
    return [this.persona(agent), "", wording.memories, ...lines].join("\n");
  }
}
