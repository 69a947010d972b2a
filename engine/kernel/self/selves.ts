import type { RecordedEvent, StateRow } from "../history.ts";
import { OUTSIDER, type Attribute, type People, type Person } from "../people.ts";
import { variablesOf, type ActiveSystem } from "../system.ts";
import type { Impact } from "./impact.ts";
import { Levels } from "./levels.ts";
import { MemorableKinds } from "./memorable-kinds.ts";
import type { Memory, RetrievalSettings } from "./retrieval.ts";
import { MemoryStream } from "./stream.ts";
import { keepInMind } from "./working-memory.ts";

/** Of each kind. A new goal takes the place of the oldest beyond these. */
const MOST_LASTING = 3;

/** One agent at one moment: all that a prompt may say of them. */
export interface Self {
  person: Person;
  /** The ids of the columns that interventions have set, if any. */
  changedTraits?: readonly string[];
  /** The latest memories, oldest first. */
  recent: readonly RecordedEvent[];
  /** Memories that never leave the mind, such as goals. */
  lasting: readonly RecordedEvent[];
  /** Only where a system gives agents a long-term memory. */
  stream: MemoryStream | undefined;
  states: { words: string; isAlwaysInMind: boolean }[];
}

/** What has been recorded up to some moment. */
export interface Lived {
  /** In order. */
  events: Iterable<RecordedEvent>;
  /** At least the last value of each agent's variables, with later values after earlier ones. */
  states: Iterable<StateRow>;
}

/** The layer of people that all systems share: traits, memories and levels. All of it follows from history. */
export class Selves {
  /** With the traits as they are now. */
  readonly people: People;
  readonly kinds: MemorableKinds;
  readonly levels: Levels;
  /** Filled as agents first remember something, since a view of one agent has no use for the others. */
  readonly #recent: (RecordedEvent[] | undefined)[];
  readonly #lasting = new Map<number, RecordedEvent[]>();
  readonly #changedTraits = new Map<number, string[]>();
  readonly #streams: (MemoryStream | undefined)[];
  readonly #retrieval: RetrievalSettings | undefined;
  readonly #memoriesInMind: number;

  constructor(cast: People, systems: ActiveSystem[], memoriesInMind: number, lived?: Lived) {
    this.#retrieval = systems.map(({ system, parameters }) => system.retrieval?.(parameters)).find(Boolean);
    this.people = cast.copy();
    this.kinds = new MemorableKinds(cast, systems);
    this.levels = new Levels(cast.size, variablesOf(systems));
    this.#recent = cast.members.map(() => undefined);
    this.#streams = cast.members.map(() => undefined);
    this.#memoriesInMind = memoriesInMind;
    for (const event of lived?.events ?? []) this.notice(event);
    for (const [time, variable, agent, value] of lived?.states ?? [])
      this.levels.set(variable, agent, time, value);
  }

  /** Returns the long-term memory that the event becomes, if it becomes one. */
  notice(event: RecordedEvent): { memory: Memory; impact: Impact } | undefined {
    const { agent } = event;
    const kind = this.kinds.find(event.type);
    if (kind === undefined || agent === OUTSIDER) return undefined;
    keepInMind((this.#recent[agent] ??= []), event, this.#memoriesInMind);
    if (kind.trait) this.#change(agent, ...kind.trait(event));
    if (kind.isLasting) this.#keep(event);
    if (this.#retrieval === undefined) return undefined;
    const impact = this.kinds.impact(event);
    return { memory: this.streamOf(agent)!.add(event, impact), impact };
  }

  #change(agent: number, column: string, value: Attribute): void {
    this.people.setAttribute(agent, column, value);
    this.#changedTraits.set(agent, [...new Set(this.#changedTraits.get(agent)).add(column)]);
  }

  #keep(event: RecordedEvent): void {
    const lasting = [...(this.#lasting.get(event.agent) ?? []), event];
    const oldest = lasting.filter(({ type }) => type === event.type).at(-1 - MOST_LASTING);
    this.#lasting.set(
      event.agent,
      lasting.filter((each) => each !== oldest),
    );
  }

  streamOf(agent: number): MemoryStream | undefined {
    return this.#retrieval && (this.#streams[agent] ??= new MemoryStream(this.#retrieval));
  }

  of(agent: number, now: number): Self {
    const states = this.levels.variables.flatMap(({ variable, parameters }) => {
      const value = this.levels.at(variable.id, agent, now);
      const words = value === undefined ? "" : variable.words(value, parameters);
      return words === "" ? [] : [{ words, isAlwaysInMind: variable.isAlwaysInMind === true }];
    });
    return {
      person: this.people.members[agent]!,
      changedTraits: this.#changedTraits.get(agent),
      recent: this.#recent[agent] ?? [],
      lasting: this.#lasting.get(agent) ?? [],
      stream: this.streamOf(agent),
      states,
    };
  }
}
