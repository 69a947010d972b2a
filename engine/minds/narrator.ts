import Mustache from "mustache";
import wording from "../../assets/prompts/en.json" with { type: "json" };
import { labelOf, type People, type Person } from "../kernel/people.ts";
import { MemorableKinds } from "../kernel/self/memorable-kinds.ts";
import type { Relevance } from "../kernel/self/relevance.ts";
import { rank, type Retrieved } from "../kernel/self/retrieval.ts";
import type { Self } from "../kernel/self/selves.ts";
import type { ActiveSystem } from "../kernel/system.ts";

/** Prompts are plain text, so nothing is escaped, and a value is never read as a template. */
export function fill(template: string, values: object): string {
  return Mustache.render(template, values, undefined, { escape: String });
}

export interface Occasion {
  time: number;
  /** What the agent is asked, which brings memories to mind. */
  cue: string;
  /** Says how the agent stands on every variable. */
  isAboutTheSelf: boolean;
}

/** Puts a run's people and events into words, for prompts and for the reader alike. */
export class Narrator {
  readonly kinds: MemorableKinds;
  readonly #columns: People["columns"];
  readonly #personaTemplate: string;

  constructor(people: People, personaTemplate: string, systems: ActiveSystem[]) {
    this.kinds = new MemorableKinds(people, systems);
    this.#columns = people.columns;
    this.#personaTemplate = personaTemplate;
  }

  /** The template sees each column's label, under `is` whether its code is other than 0, and all of them as `facts`. */
  persona({ name, attributes, character }: Person): string {
    const labels: Record<string, string | null> = {};
    const is: Record<string, boolean> = {};
    for (const [index, column] of this.#columns.entries()) {
      labels[column.id] = labelOf(column, attributes[index] ?? null);
      is[column.id] = Boolean(attributes[index]);
    }
    const personal = this.#columns.filter(({ id, role = "age" }) => role === "age" && labels[id] !== null);
    const facts = personal.map(({ id, title }) => ({ title, label: labels[id] }));
    if (character) return fill(wording.character, { name, description: character.persona, facts });
    return fill(this.#personaTemplate, { ...labels, is, facts, name });
  }

  /** The part of a prompt that only grows from one question to the next. */
  context({ person, recent }: Self): string {
    if (recent.length === 0) return this.persona(person);
    const lines = recent.map((event) => `- ${this.kinds.words(event)}`);
    return [this.persona(person), "", wording.memories, ...lines].join("\n");
  }

  /**
   * The part that changes with each question: the goals and retrieved memories that the context no longer
   * has, and how the agent feels. Bringing memories to mind for a prompt does not refresh them.
   */
  async stateOfMind(self: Self, { time, cue, isAboutTheSelf }: Occasion, relevance: Relevance) {
    const { stream, recent, lasting, states } = self;
    let retrieved: Retrieved[] = [];
    if (stream !== undefined && stream.settings.recalled > 0) {
      const { memories, settings } = stream;
      const [relevances] = await relevance(
        [cue],
        memories.map(({ event }) => this.kinds.words(event)),
      );
      retrieved = rank(memories, relevances!, time, settings).slice(0, settings.recalled);
    }
    const inMind = new Set([...lasting, ...retrieved.map(({ memory }) => memory.event)]);
    const older = [...inMind].filter((event) => !recent.includes(event)).sort((a, b) => a.time - b.time);
    const feelings = states
      .filter(({ isAlwaysInMind }) => isAlwaysInMind || isAboutTheSelf)
      .map(({ words }) => words);
    const lines = [
      ...(older.length > 0
        ? [wording.recalled, ...older.map((event) => `- ${this.kinds.words(event)}`), ""]
        : []),
      ...(feelings.length > 0 ? [feelings.join(" ")] : []),
    ];
    return { text: lines.map((line) => `${line}\n`).join(""), retrieved };
  }
}
