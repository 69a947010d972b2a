import type { RecordedEvent } from "../../kernel/history.ts";
import type { People, Person } from "../../kernel/people.ts";
import { MemorableKinds } from "../../kernel/self/memorable-kinds.ts";
import type { Relevance } from "../../kernel/self/relevance.ts";
import { rank, type Retrieved } from "../../kernel/self/retrieval.ts";
import type { Self } from "../../kernel/self/selves.ts";
import type { ActiveSystem } from "../../kernel/system.ts";
import { Personas, type PersonaPlan } from "./personas.ts";
import type { Phrasing } from "./phrasing.ts";

export interface Occasion {
  time: number;
  /** What the agent is asked, which brings memories to mind. */
  cue: string;
  /**
   * Says how the agent stands on every variable. Its cue is in the study's own words, so memories are
   * searched in the arm's language. Other cues are in English, and find the same memories in every language.
   */
  isAboutTheSelf: boolean;
}

/** Puts a run's people and events into words, for prompts and for the reader alike. */
export class Narrator {
  readonly kinds: MemorableKinds;
  readonly phrasing: Phrasing;
  readonly #personas: Personas;

  constructor(people: People, systems: ActiveSystem[], phrasing: Phrasing, plan: PersonaPlan) {
    this.kinds = new MemorableKinds(people, systems);
    this.phrasing = phrasing;
    this.#personas = new Personas(people, phrasing, plan);
  }

  persona(person: Person, changedTraits: readonly string[] = []): string {
    return this.#personas.describe(person, changedTraits);
  }

  shownTraits(person: Person, changedTraits: readonly string[] = []) {
    return this.#personas.shown(person, changedTraits);
  }

  /** The persona's variables, which a prompt that the user wrote may name too. */
  traits({ person, changedTraits = [] }: Self): object {
    return this.#personas.values(person, changedTraits, true);
  }

  /** A memory as a prompt has it. */
  memory(event: RecordedEvent): string {
    return this.phrasing.say("memory", this.kinds.words(event));
  }

  /** The part of a prompt that only grows from one question to the next. */
  context({ person, changedTraits, recent }: Self): string {
    const persona = this.persona(person, changedTraits);
    if (recent.length === 0) return persona;
    const lines = recent.map((event) => `- ${this.memory(event)}`);
    return [persona, "", this.phrasing.shared.memories, ...lines].join("\n");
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
        memories.map(({ event }) => (isAboutTheSelf ? this.memory(event) : this.kinds.words(event))),
      );
      retrieved = rank(memories, relevances!, time, settings).slice(0, settings.recalled);
    }
    const inMind = new Set([...lasting, ...retrieved.map(({ memory }) => memory.event)]);
    const older = [...inMind].filter((event) => !recent.includes(event)).sort((a, b) => a.time - b.time);
    const feelings = states
      .filter(({ isAlwaysInMind }) => isAlwaysInMind || isAboutTheSelf)
      .map(({ words }) => this.phrasing.say("state", words));
    const { recalled, betweenSentences } = this.phrasing.shared;
    const lines = [
      ...(older.length > 0 ? [recalled, ...older.map((event) => `- ${this.memory(event)}`), ""] : []),
      ...(feelings.length > 0 ? [feelings.join(betweenSentences)] : []),
    ];
    return { text: lines.map((line) => `${line}\n`).join(""), retrieved };
  }
}
