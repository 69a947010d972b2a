import type { z } from "zod";
import type { RecordedEvent } from "./history.ts";
import type { People } from "./people.ts";
import type { Answer, Question } from "./question.ts";
import type { World } from "./world.ts";

/**
 * Work that may wait for a mind: write `const answers = yield* world.rate(…)`. It is a generator
 * and not a promise so that, under rules, it runs straight through.
 */
export type Step<Result = void> = Generator<Promise<Answer[]>, Result, Answer[]>;

/** A number about the whole run, measured over time. */
export interface Metric {
  id: string;
  title: string;
  description: string;
  /** `share` is a fraction from 0 to 1, which charts show as a percentage. */
  unit: string;
  /** Metrics that are the parts of one whole name it here, and are charted together. */
  partOf?: string;
}

/** A number about each agent, whose changes are kept. */
export interface Variable<Parameters = unknown> {
  id: string;
  title: string;
  description: string;
  unit: string;
  range?: [low: number, high: number];
  /** The value as a sentence addressed to the agent, for interviews. */
  words(value: number, parameters: Parameters): string;
}

export interface EventKind<Data = unknown, Parameters = unknown> {
  id: string;
  description: string;
  /** The event's fields, each described for the codebook. */
  data: z.ZodObject & z.ZodType<Data>;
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

export interface Intervention<Parameters, State, Settings = unknown> {
  title: string;
  description: string;
  settings: z.ZodType<Settings>;
  apply(scope: Scope<Parameters, State>, settings: Settings, targets: number[]): Step | void;
}

/** How one system responds to an event of another, which is the only way that systems meet. */
export interface Reaction<Parameters, State, Data = unknown> {
  to: Pick<EventKind<Data>, "id" | "data">;
  react(scope: Scope<Parameters, State>, event: RecordedEvent<Data>): void;
}

interface Action<Parameters, State> {
  run(scope: Scope<Parameters, State>, data: never): Step | void;
}

/** One part of the world. Its questions, events, metrics and variables have ids that start with its own. */
export interface System<Parameters = unknown, State = unknown> {
  id: string;
  parameters: z.ZodType<Parameters>;
  questions: Question<unknown, Parameters>[];
  events: EventKind<unknown, Parameters>[];
  metrics: Metric[];
  variables: Variable<Parameters>[];
  initialState(world: World, parameters: Parameters): State;
  /** `start` runs at time zero. The others run when the system queues them. */
  actions: Record<string, Action<Parameters, State>["run"]> & { start: Action<Parameters, State>["run"] };
  interventions: Record<string, Intervention<Parameters, State>>;
  reactions?: Reaction<Parameters, State>[];
  /** What is allowed but probably not meant. `timeline` has the system's own entries that fall within the run. */
  warnings?(parameters: Parameters, endTime: number, timeline: { id: string; atHour: number }[]): string[];
}
