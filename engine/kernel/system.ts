import { z } from "zod";
import type { RecordedEvent } from "./history.ts";
import type { Metric } from "./metric.ts";
import type { Attribute, People } from "./people.ts";
import type { Question } from "./question.ts";
import type { Impact, Stirs } from "./self/impact.ts";
import type { Memory, RetrievalSettings } from "./self/retrieval.ts";
import type { TimelineEntry } from "./timeline.ts";
import type { Origins, World } from "./world.ts";

/**
 * Work that may wait for a mind: write `const answers = yield* world.rate(…)`. It is a generator
 * and not a promise so that, under rules, it runs straight through.
 */
export type Step<Result = void> = Generator<Promise<unknown>, Result, unknown>;

export interface Fading {
  rest: number;
  halfLifeSeconds: number;
}

/** A number about each agent, whose changes are kept. */
export interface Variable<Parameters = unknown> {
  id: string;
  title: string;
  description: string;
  unit: string;
  range?: [low: number, high: number];
  /** Variables that are charted together share a title here. */
  partOf?: string;
  /** It follows from other things, so no intervention can set it. */
  isDerived?: boolean;
  /** It changes gradually between its records, and not in steps. */
  isGradual?: boolean;
  /** What its records leave out, for the caption of its chart. */
  caveat?: string;
  /** After each record it falls back toward a resting value. */
  fades?(parameters: Parameters): Fading;
  /** Its words enter every prompt, and not only those of surveys and interviews. */
  isAlwaysInMind?: boolean;
  /** What an hour at this value does to the emotions. */
  strain?(value: number, parameters: Parameters): Stirs | undefined;
  /** The value as a sentence addressed to the agent. Empty if it is not worth a word. */
  words(value: number, parameters: Parameters): string;
}

export interface EventKind<Data = unknown, Parameters = unknown> {
  id: string;
  description: string;
  /** The event's fields, each described for the codebook. */
  data: z.ZodObject & z.ZodType<Data>;
  /** It happens once to an agent at most, and its fields join the table of agents. */
  describesAgent?: boolean;
  /** How the agent remembers it. Without this, the event is recorded and not remembered, and the rest is unused. */
  memory?(event: RecordedEvent<Data>, parameters: Parameters, people: People): string;
  /** A routine, if unset. */
  impact?(event: RecordedEvent<Data>): Impact;
  /** It stays in every later prompt, as a goal does. */
  isLasting?: boolean;
  /** The trait that it changes, and to what. */
  trait?(event: RecordedEvent<Data>): [column: string, value: Attribute];
}

/** Declares a kind of event from the shape of its data. */
export function eventKind<Shape extends z.ZodRawShape>({
  shape,
  ...kind
}: Omit<EventKind<z.output<z.ZodObject<Shape>>>, "data"> & { shape: Shape }): EventKind<
  z.output<z.ZodObject<Shape>>
> {
  return { ...kind, data: z.object(shape) as EventKind<z.output<z.ZodObject<Shape>>>["data"] };
}

/** An event that other systems hear, and that is not recorded. */
export interface Signal<Data = unknown> {
  id: string;
  /** Never set. It carries the type. */
  data?: z.ZodType<Data>;
}

export type DataOf<Kind> =
  Kind extends EventKind<infer Data> ? Data : Kind extends Signal<infer Data> ? Data : never;

/** What a system's code is handed. */
export interface Scope<Parameters, State> {
  world: World;
  parameters: Parameters;
  /** Plain data and typed arrays. The kernel saves and restores it. */
  state: State;
  /** Queues one of the system's own actions. */
  queue: (time: number, action: string, data?: unknown) => void;
}

export interface Intervention<Context, Settings = unknown> {
  title: string;
  description: string;
  settings: z.ZodType<Settings>;
  /** It changes the world and not people, so it has no audience. */
  isForEveryone?: boolean;
  /** It only asks. It comes after all else at its instant, and must change nothing. */
  isMeasurement?: boolean;
  apply(context: Context, settings: Settings, targets: number[], entry: TimelineEntry): Step | void;
}

/** An intervention that takes its title and description from its group of settings. */
export function intervention<Context, Settings extends z.ZodType>(
  settings: Settings,
  apply: Intervention<Context, z.output<Settings>>["apply"],
): Intervention<Context, z.output<Settings>> {
  const { title, description } = settings.meta()!;
  return {
    title: title!,
    description: description!,
    settings: settings as z.ZodType<z.output<Settings>>,
    apply,
  };
}

/** How one system responds to an event or signal of another. */
export interface Reaction<Context, Data = unknown> {
  to: Signal<Data>;
  react(context: Context, event: RecordedEvent<Data>): void;
}

export function reaction<Context, Data>(
  to: Signal<Data>,
  react: Reaction<Context, Data>["react"],
): Reaction<Context, Data> {
  return { to, react };
}

/** The kernel sends this whenever an event has become a long-term memory. */
export const remembered: Signal<{ memory: Memory; impact: Impact }> = { id: "remembered" };

interface Action<Context> {
  run(context: Context, data: never): Step | void;
}

/** What a system is told of the study around it, to check its own settings. */
export interface Outline {
  endTime: number;
  /** The system's own entries. */
  timeline: TimelineEntry[];
  /** The ids of all that are on. */
  systems: string[];
  variables: Variable[];
  /** Rules make all decisions, and no other system or its timeline entries could read an agent's record. */
  isAloneUnderRules: boolean;
  /** All agents but organisations. */
  persons: number;
}

/** Of a system that keeps a great many agents itself. The run's people are then only the profiles that those share. */
export interface Compact<Parameters> {
  profiles(parameters: Parameters): number;
  bytesPerAgent(parameters: Parameters): number;
  /** From this size on it hires the world's crew. Its trade is listed in `engine/systems/trades.ts`. */
  sharedFromAgents: number;
}

/** A system's words as a model reads them in other languages, and in the robustness check. */
export interface Translations {
  /** By the id of a question. Each has the variables of its English prompt. */
  prompts: Record<string, { paraphrase: string; fr: string; zh: string }>;
  /** These two add to the tables of the same names in `assets/prompts/phrases.json`. */
  values?: Record<string, string>;
  kinds?: Record<string, Record<string, string[]>>;
}

/** Sentences of the report's methods and ODD description, where the usual ones would be untrue of a system. */
export interface InReport {
  /** Who acts when, in place of the study's schedule. */
  schedule?: string;
  /** Who hears whom, in place of the study's network, and the paths in `parameters` of the settings behind it. */
  exposure?: { text: string; paths: string[] };
  /** What an agent has besides a profile, as in “a stance”. Only for a compact system. */
  agentState?: string;
  /** Through what experience acts. */
  learning?: string;
  /** The groups that agents form. */
  collectives?: string;
  /** What is on record of each agent. */
  observation?: string;
}

/** One part of the world. Its questions, events, metrics and variables have ids that start with its own. */
export interface System<Parameters = unknown, State = unknown, Context = Scope<Parameters, State>> {
  id: string;
  /** Every study has it, and it has no settings. */
  isAlwaysOn?: boolean;
  /** Such a system runs alone. */
  compact?: Compact<Parameters>;
  parameters: z.ZodType<Parameters>;
  /** The parameters that can reach a prompt. Arms that agree in them share a surrogate. Unset, all but those of rules. */
  inPrompts?(parameters: Parameters): object;
  questions: Question<unknown, Parameters>[];
  /** Without them its questions are put in English, as they are, and the form warns of that. */
  translations?: Translations;
  events: EventKind<unknown, Parameters>[];
  metrics: Metric[];
  /** By metric, the parts that this study will measure, each with its title. `timeline` has all systems' entries. */
  parts?(parameters: Parameters, timeline: TimelineEntry[]): Record<string, [part: string, title: string][]>;
  variables(parameters: Parameters): Variable<Parameters>[];
  /** Gives every agent a long-term memory. */
  retrieval?(parameters: Parameters): RetrievalSettings;
  /** Each agent's place of work or study, or a negative number, from which colleagues are drawn before the run. */
  workplaces?(world: Origins, parameters: Parameters): ArrayLike<number>;
  initialState(world: World, parameters: Parameters): State;
  /** For a state that is much quicker to save in another form. */
  packing?: { pack(state: State): unknown; unpack(packed: never): State };
  /** Adds to the scope what can be rebuilt from it, such as indexes. The system's code is then handed the result. */
  equip?(scope: Scope<Parameters, State>): Context;
  /** `start` runs at time zero. The others run when the system queues them. */
  actions: Record<string, Action<Context>["run"]> & { start: Action<Context>["run"] };
  interventions: Record<string, Intervention<Context>>;
  reactions?: Reaction<Context>[];
  /**
   * By metric, for going from a chart to its agents: the variable that it sums up, and for a share, who is in it, from
   * that variable's first and present value. Otherwise a metric has the variable of its own name, or else the first.
   */
  behind?: Record<string, { variable: string; counts?: (first: number, now: number) => boolean }>;
  /** It takes no turns, so the study's schedule means nothing to it. */
  ignoresSchedule?: boolean;
  /** For the robustness check: a plausible other answer to who sees what, as values by their paths in `parameters`. */
  otherExposure?(parameters: Parameters): Record<string, unknown>;
  inReport?(parameters: Parameters): InReport;
  /** With fewer people it cannot run. */
  fewestAgents?(parameters: Parameters): number;
  /** What cannot run, by the path of the setting at fault. */
  problems?(parameters: Parameters, outline: Outline): Iterable<{ path: string; message: string }>;
  /** What is allowed but probably not meant. Entries that come after the end are left out of the outline. */
  warnings?(parameters: Parameters, outline: Outline): Iterable<string>;
}

/** A system of any types, as the kernel and the registry see it. */
export type AnySystem = System<unknown, unknown, unknown>;

export interface ActiveSystem {
  system: AnySystem;
  parameters: unknown;
}

export function variablesOf(systems: ActiveSystem[]) {
  return systems.flatMap(({ system, parameters }) =>
    system.variables(parameters).map((variable) => ({ variable, parameters })),
  );
}
