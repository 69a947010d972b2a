import type { Calendar } from "./calendar.ts";
import type { CityMap } from "./city-map.ts";
import { SINGLE_HANDED, type Crew } from "./crew.ts";
import type { History, RecordedEvent } from "./history.ts";
import type { Journal } from "./journal.ts";
import { partId, type Metric } from "./metric.ts";
import type { Network } from "./network.ts";
import { OUTSIDER, type People } from "./people.ts";
import type {
  Answer,
  Case,
  ChoiceQuestion,
  DecisionCounts,
  Mind,
  Question,
  RatingQuestion,
  Refusal,
  SpeechQuestion,
} from "./question.ts";
import { pick, Random, SEED_RANGE } from "./random.ts";
import { turnsOf, type ScheduleSettings } from "./schedule.ts";
import type { Relevance } from "./self/relevance.ts";
import { rank, type Retrieved } from "./self/retrieval.ts";
import type { Selves } from "./self/selves.ts";
import { remembered, type EventKind, type Signal, type Step, type Variable } from "./system.ts";
import type { Treatment } from "./treatments.ts";

/** What stays the same throughout a run. */
export interface Setting {
  seed: number;
  /** Any but 0 gives other draws from that moment on. Traits, people and network stay as they are. */
  saltAt(time: number): number;
  endTime: number;
  calendar: Calendar;
  schedule: ScheduleSettings;
  /** The world changes it, so each needs its own. */
  network: Network;
  /** Only a study that names a city has one. */
  map?: CityMap;
  mind: Mind;
  relevance: Relevance;
  /** The ids of metrics that this run does not record. */
  unmeasured?: string[];
  /** For a compact system: how many agents it has, and who works on them. */
  headcount?: number;
  crew?: Crew;
}

/** What the simulation keeps, and lends to the world. */
interface Records {
  history: History;
  selves: Selves;
  decisions: DecisionCounts;
  treatments?: Treatment[];
}

/** The part of a world that is settled before anything happens in it. */
export type Origins = Pick<World, "people" | "map" | "trait">;

/** All that a system can see and do: time, chance, people, questions and the record. */
export class World {
  readonly people: People;
  /** For reading. It changes only through what is recorded and tracked. */
  readonly selves: Pick<Selves, "kinds" | "levels" | "streamOf">;
  readonly network: Network;
  readonly calendar: Calendar;
  readonly map: CityMap | undefined;
  readonly endTime: number;
  /** More than the people, where those are the profiles of a compact system. */
  readonly headcount: number;
  readonly crew: Crew;
  readonly #setting: Setting;
  readonly #records: Records;
  readonly #listeners = new Map<string, ((event: RecordedEvent) => void)[]>();
  /** For each purpose, how often each agent has drawn for it at this instant. */
  readonly #occurrences = new Map<string, Map<number, number>>();
  #now = 0;
  #saltedSeed = 0;

  constructor(setting: Setting, records: Records) {
    this.people = records.selves.people;
    this.selves = records.selves;
    this.network = setting.network;
    this.calendar = setting.calendar;
    this.map = setting.map;
    this.endTime = setting.endTime;
    this.headcount = setting.headcount ?? this.people.size;
    this.crew = setting.crew ?? SINGLE_HANDED;
    this.#setting = setting;
    this.#records = records;
    this.moveTo(0);
  }

  /** Simulated seconds since the start. */
  get now(): number {
    return this.#now;
  }

  /** For the simulation only. */
  moveTo(time: number): void {
    if (time !== this.#now) this.#occurrences.clear();
    this.#now = time;
    const { seed } = this.#setting;
    const salt = this.#setting.saltAt(time);
    this.#saltedSeed = salt === 0 ? seed : new Random(seed, "salt", salt).below(SEED_RANGE);
  }

  /** For the simulation only. Systems declare `reactions`. */
  listen(type: string, listener: (event: RecordedEvent) => void): void {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  #nextOccurrence(purpose: string, agent: number): number {
    let counts = this.#occurrences.get(purpose);
    if (counts === undefined) this.#occurrences.set(purpose, (counts = new Map()));
    const occurrence = counts.get(agent) ?? 0;
    counts.set(agent, occurrence + 1);
    return occurrence;
  }

  /** Draws keyed by seed, purpose, agent, time and occurrence. */
  random(purpose: string, agent: number): Random {
    const occurrence = this.#nextOccurrence(purpose, agent);
    return new Random(this.#saltedSeed, purpose, agent, this.#now, occurrence);
  }

  /** For every agent, the first number that `random` gives. Nothing else may draw for the purpose at this instant. */
  firstDraws(purpose: string): Float64Array {
    return Random.firstOfEach(this.#saltedSeed, purpose, this.people.size, this.#now);
  }

  /** Draws that are the same whenever they are made, for what an agent is and not what they do. */
  trait(purpose: string, agent: number): Random {
    return new Random(this.#setting.seed, purpose, agent);
  }

  /** Who acts on a system's tick under the study's schedule, among everyone or those who have something to decide. */
  turns(purpose: string, tickIndex: number, only?: number[]): number[][] {
    const { schedule } = this.#setting;
    const agentAt = (index: number) => only?.[index] ?? index;
    const turns = turnsOf(schedule, {
      agents: only?.length ?? this.people.size,
      index: tickIndex,
      random: (index) => this.random(purpose, agentAt(index)),
      priority: (index) => Number(this.people.attribute(agentAt(index), schedule.priorityBy)),
    });
    return only === undefined ? turns : turns.map((group) => group.map(agentAt));
  }

  record<Data, Parameters>(
    kind: EventKind<Data, Parameters>,
    agent: number,
    other: number,
    data: Data,
  ): void {
    const event = { time: this.#now, type: kind.id, agent, other, data };
    this.#records.history.addEvent(event);
    const formed = this.#records.selves.notice(event);
    if (formed) this.signal(remembered, agent, formed);
    for (const listener of this.#listeners.get(kind.id) ?? []) listener(event);
  }

  log(journal: Journal, row: readonly number[]): void {
    this.#records.history.addRow(journal, row);
  }

  /** Whether any system reacts to it, so that a signal which is costly to prepare can be left out. */
  isHeard({ id }: Signal): boolean {
    return this.#listeners.has(id);
  }

  signal<Data>({ id }: Signal<Data>, agent: number, data: Data): void {
    for (const listener of this.#listeners.get(id) ?? []) {
      listener({ time: this.#now, type: id, agent, other: OUTSIDER, data });
    }
  }

  track(variable: Pick<Variable, "id">, agent: number, value: number): void {
    this.#records.history.addState([this.#now, variable.id, agent, finite(variable.id, value)]);
    this.selves.levels.set(variable.id, agent, this.#now, value);
  }

  /** The agent's present value of any system's variable. Nothing, if that system is off. */
  level({ id }: Pick<Variable, "id">, agent: number): number | undefined {
    return this.selves.levels.at(id, agent, this.#now);
  }

  /** How far a fading variable such as an emotion is above its rest, from 0 to 1. It is 0 if its system is off. */
  excess({ id }: Pick<Variable, "id">, agent: number): number {
    return this.selves.levels.excess(id, agent, this.#now);
  }

  /** For each cue, the agent's long-term memories in the order in which they come to mind. */
  *recall(agent: number, cues: string[]): Step<Retrieved[][]> {
    const { memories, settings } = this.selves.streamOf(agent)!;
    const reply = this.#setting.relevance(
      cues,
      memories.map(({ event }) => this.selves.kinds.words(event)),
    );
    const relevances = Array.isArray(reply) ? reply : ((yield reply) as number[][]);
    return relevances.map((ofCue) => rank(memories, ofCue, this.#now, settings));
  }

  measure(metric: Metric, value: number, part?: string): void {
    if (this.#setting.unmeasured?.includes(metric.id)) return;
    const id = part === undefined ? metric.id : partId(metric.id, part);
    this.#records.history.addMetric([this.#now, id, finite(id, value)]);
  }

  /** Counts decisions for which a system applied its rule itself. Only a study under rules may let it. */
  countByRule(decisions: number): void {
    this.#records.decisions.rules += decisions;
  }

  /** The index of each agent's option, or `null` where the answer failed. */
  choose<F, P>(question: ChoiceQuestion<F, P>, parameters: P, cases: Case<F>[]): Step<(number | null)[]> {
    return this.#ask(question, parameters, cases, (answer, draw) => pick(answer as number[], draw));
  }

  /** A weight for each option, with none drawn, or `null` where the answer failed. */
  weigh<F, P>(question: ChoiceQuestion<F, P>, parameters: P, cases: Case<F>[]) {
    return this.#ask(question, parameters, cases, (answer) => answer as readonly number[]);
  }

  /** Each agent's option. Nobody is asked who has fewer than two. Nothing comes back where there is none, or the answer failed. */
  *chooseAmong<F, P, Option>(
    question: ChoiceQuestion<F, P>,
    parameters: P,
    cases: (Case<F> & { options: Option[] })[],
  ): Step<(Option | undefined)[]> {
    const asked = cases.filter(({ options }) => options.length > 1);
    const answers = (yield* this.choose(question, parameters, asked)).values();
    return cases.map(({ options }) => options[options.length > 1 ? (answers.next().value ?? -1) : 0]);
  }

  /** Each agent's point on the scale, or `null` where the answer failed. */
  rate<F, P>(question: RatingQuestion<F, P>, parameters: P, cases: Case<F>[]): Step<(number | null)[]> {
    return this.#ask(question, parameters, cases, (answer, draw, features) =>
      typeof answer === "number"
        ? answer
        : question.scale(parameters, features).min + pick(answer as number[], draw),
    );
  }

  /** Each agent's wording, or `null` where the answer failed. */
  say<F, P>(question: SpeechQuestion<F, P>, parameters: P, cases: Case<F>[]): Step<(string | null)[]> {
    return this.#ask(question, parameters, cases, (answer) => answer as string);
  }

  /** As `say`, for a question that is refusable. */
  sayOrRefuse<F, P>(question: SpeechQuestion<F, P>, parameters: P, cases: Case<F>[]) {
    return this.#ask(question, parameters, cases, (answer) => answer as string | Refusal);
  }

  *#ask<F, P, Result>(
    question: Question<F, P>,
    parameters: P,
    cases: Case<F>[],
    settle: (answer: Answer, draw: number, features: F) => Result,
  ): Step<(Result | null)[]> {
    if (cases.length === 0) return [];
    const { mind } = this.#setting;
    const time = this.#now;
    const asked = cases.map(({ agent, features, round }) => {
      const occurrence = this.#nextOccurrence(question.id, agent);
      const draw = new Random(
        this.#saltedSeed,
        question.id,
        agent,
        round ?? time,
        round === undefined ? occurrence : 0,
      ).next();
      return { agent, features, occurrence, draw };
    });
    const selfOf = (agent: number) => this.#records.selves.of(agent, time);
    const { decisions, treatments } = this.#records;
    const reply = mind.answer({ question, parameters, time, cases: asked, selfOf, treatments }, decisions);
    const answers = Array.isArray(reply) ? reply : ((yield reply) as Answer[]);
    return answers.map((answer, index) =>
      answer === null ? null : settle(answer, asked[index]!.draw, cases[index]!.features),
    );
  }
}

function finite(id: string, value: number): number {
  if (!Number.isFinite(value)) throw new RangeError(`${id} is ${value}, which cannot be recorded`);
  return value;
}

/** Runs a step to its end, waiting for the mind wherever it has to. */
export async function complete<Result>(step: Step<Result>): Promise<Result> {
  let progress = step.next();
  while (!progress.done) progress = step.next(await progress.value);
  return progress.value;
}
