import type { z } from "zod";
import type { RecordedEvent } from "./history.ts";
import type { Metric } from "./metric.ts";
import type { People } from "./people.ts";
import type { Answer, Question } from "./question.ts";
import type { TimelineEntry } from "./timeline.ts";
import type { World } from "./world.ts";

/**
 * Work that may wait for a mind: write `const answers = yield* world.rate(…)`. It is a generator
 * and not a promise so that, under rules, it runs straight through.
 */
export type Step<Result = void> = Generator<Promise<Answer[]>, Result, Answer[]>;

/** A number about each agent, whose changes are kept. */
export interface Variable<Parameters = unknown> {
  id: string;
  title: string;
  description: string;
  unit: string;
  range?: [low: number, high: number];
  /** It changes gradually between its records, and not in steps. */
  isGradual?: boolean;
  /** The value as a sentence addressed to the agent, for interviews. */
  words(value: number, parameters: Parameters): string;
}

export interface EventKind<Data = unknown, Parameters = unknown> {
  id: string;
  description: string;
  /** The event's fields, each described for the codebook. */
  data: z.ZodObject & z.ZodType<Data>;
  /** It happens once to an agent at most, and its fields join the table of agents. */
  describesAgent?: boolean;
  /** How the agent remembers it. Without this, the event is recorded and not remembered. */
  memory?(event: RecordedEvent<Data>, parameters: Parameters, people: People): string;
}

/** What a system's code is handed. */
export interface Scope<Parameters, State> {
  world: World;
  parameters: Parameters;
  /** Plain data and typed arrays. The kernel saves and restores it. */
  state: State;
  /** Queues one of the system's own actions. */
  queue(time: number, action: string, data?: unknown): void;
}

export interface Intervention<Context, Settings = unknown> {
  title: string;
  description: string;
  settings: z.ZodType<Settings>;
  /** It changes the world and not people, so it has no share that it reaches. */
  isForEveryone?: boolean;
  apply(context: Context, settings: Settings, targets: number[]): Step | void;
}

/** How one system responds to an event of another, which is the only way that systems meet. */
export interface Reaction<Context, Data = unknown> {
  to: Pick<EventKind<Data>, "id" | "data">;
  react(context: Context, event: RecordedEvent<Data>): void;
}

interface Action<Context> {
  run(context: Context, data: never): Step | void;
}

/** One part of the world. Its questions, events, metrics and variables have ids that start with its own. */
export interface System<Parameters = unknown, State = unknown, Context = Scope<Parameters, State>> {
  id: string;
  parameters: z.ZodType<Parameters>;
  questions: Question<unknown, Parameters>[];
  events: EventKind<unknown, Parameters>[];
  metrics: Metric[];
  variables: Variable<Parameters>[];
  initialState(world: World, parameters: Parameters): State;
  /** Adds to the scope what can be rebuilt from it, such as indexes. The system's code is then handed the result. */
  equip?(scope: Scope<Parameters, State>): Context;
  /** `start` runs at time zero. The others run when the system queues them. */
  actions: Record<string, Action<Context>["run"]> & { start: Action<Context>["run"] };
  interventions: Record<string, Intervention<Context>>;
  reactions?: Reaction<Context>[];
  /** What cannot run, by the path of the setting at fault. `timeline` has the system's own entries. */
  problems?(parameters: Parameters, timeline: TimelineEntry[]): { path: string; message: string }[];
  /** What is allowed but probably not meant. `timeline` has the system's own entries that fall within the run. */
  warnings?(parameters: Parameters, endTime: number, timeline: TimelineEntry[]): string[];
}

/** A system of any types, as the kernel and the registry see it. */
export type AnySystem = System<unknown, unknown, unknown>;
