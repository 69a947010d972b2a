import type { Calendar } from "./calendar.ts";
import type { CityMap } from "./city-map.ts";
import type { History, RecordedEvent } from "./history.ts";
import type { WorkingMemory } from "./memory.ts";
import { partId, type Metric } from "./metric.ts";
import type { People, Ties } from "./people.ts";
import type {
  Answer,
  Case,
  ChoiceQuestion,
  DecisionCounts,
  Mind,
  Question,
  RatingQuestion,
  SpeechQuestion,
} from "./question.ts";
import { pick, Random } from "./random.ts";
import { turnsOf, type ScheduleSettings } from "./schedule.ts";
import type { EventKind, Step, Variable } from "./system.ts";

/** What stays the same throughout a run. */
export interface Setting {
  seed: number;
  endTime: number;
  calendar: Calendar;
  schedule: ScheduleSettings;
  people: People;
  ties: Ties;
  /** Only a study that names a city has one. */
  map?: CityMap;
  mind: Mind;
}

/** What the simulation keeps across a checkpoint, and lends to the world. */
interface Records {
  history: History;
  memory: WorkingMemory;
  decisions: DecisionCounts;
}

/** All that a system can see and do: time, chance, people, questions and the record. */
export class World {
  readonly people: People;
  readonly ties: Ties;
  readonly calendar: Calendar;
  readonly map: CityMap | undefined;
  readonly endTime: number;
  readonly #setting: Setting;
  readonly #records: Records;
  readonly #listeners = new Map<string, ((event: RecordedEvent) => void)[]>();
  /** For each purpose, how often each agent has drawn for it at this instant. */
  readonly #occurrences = new Map<string, Map<number, number>>();
  #now = 0;

  constructor(setting: Setting, records: Records) {
    this.people = setting.people;
    this.ties = setting.ties;
    this.calendar = setting.calendar;
    this.map = setting.map;
    this.endTime = setting.endTime;
    this.#setting = setting;
    this.#records = records;
  }

  /** Simulated seconds since the start. */
  get now(): number {
    return this.#now;
  }

  /** For the simulation only. */
  moveTo(time: number): void {
    if (time !== this.#now) this.#occurrences.clear();
    this.#now = time;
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
    return new Random(this.#setting.seed, purpose, agent, this.#now, occurrence);
  }

  /** Draws that are the same whenever they are made, for what an agent is and not what they do. */
  trait(purpose: string, agent: number): Random {
    return new Random(this.#setting.seed, purpose, agent);
  }

  /** Who acts on a system's tick under the study's schedule, among everyone or those who have something to decide. */
  turns(purpose: string, tickIndex: number, among = [...this.people.members.keys()]): number[][] {
    const { schedule } = this.#setting;
    const turns = turnsOf(schedule, {
      agents: among.length,
      index: tickIndex,
      random: (index) => this.random(purpose, among[index]!),
      priority: (index) => Number(this.people.attribute(among[index]!, schedule.priorityBy)),
    });
    return turns.map((group) => group.map((index) => among[index]!));
  }

  record<Data, Parameters>(
    kind: EventKind<Data, Parameters>,
    agent: number,
    other: number,
    data: Data,
  ): void {
    const event = { time: this.#now, type: kind.id, agent, other, data };
    this.#records.history.addEvent(event);
    this.#records.memory.notice(event);
    for (const listener of this.#listeners.get(kind.id) ?? []) listener(event);
  }

  track(variable: Pick<Variable, "id">, agent: number, value: number): void {
    this.#records.history.addState([this.#now, variable.id, agent, finite(variable.id, value)]);
  }

  measure(metric: Metric, value: number, part?: string): void {
    const id = part === undefined ? metric.id : partId(metric.id, part);
    this.#records.history.addMetric([this.#now, id, finite(id, value)]);
  }

  /** The index of each agent's option, or `null` where the answer failed. */
  choose<F, P>(question: ChoiceQuestion<F, P>, parameters: P, cases: Case<F>[]): Step<(number | null)[]> {
    return this.#ask(question, parameters, cases, (answer, draw) => pick(answer as number[], draw));
  }

  /** Each agent's point on the scale, or `null` where the answer failed. */
  rate<F, P>(question: RatingQuestion<F, P>, parameters: P, cases: Case<F>[]): Step<(number | null)[]> {
    return this.#ask(question, parameters, cases, (answer, draw) =>
      typeof answer === "number" ? answer : question.scale(parameters).min + pick(answer as number[], draw),
    );
  }

  /** Each agent's wording, or `null` where the answer failed. */
  say<F, P>(question: SpeechQuestion<F, P>, parameters: P, cases: Case<F>[]): Step<(string | null)[]> {
    return this.#ask(question, parameters, cases, (answer) => answer as string);
  }

  *#ask<F, P, Result>(
    question: Question<F, P>,
    parameters: P,
    cases: Case<F>[],
    settle: (answer: Answer, draw: number) => Result,
  ): Step<(Result | null)[]> {
    if (cases.length === 0) return [];
    const { seed, mind } = this.#setting;
    const time = this.#now;
    const asked = cases.map(({ agent, features, round }) => {
      const occurrence = this.#nextOccurrence(question.id, agent);
      const draw = new Random(seed, question.id, agent, round ?? time, occurrence).next();
      return { agent, features, occurrence, draw };
    });
    const memoriesOf = (agent: number) => this.#records.memory.of(agent);
    const reply = mind.answer(
      { question, parameters, time, cases: asked, memoriesOf },
      this.#records.decisions,
    );
    const answers = Array.isArray(reply) ? reply : yield reply;
    return answers.map((answer, index) => (answer === null ? null : settle(answer, asked[index]!.draw)));
  }
}

function finite(id: string, value: number): number {
  if (!Number.isFinite(value)) throw new RangeError(`${id} is ${value}, which cannot be recorded`);
  return value;
}
