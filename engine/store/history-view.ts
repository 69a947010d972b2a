import type { RecordedEvent, StateRow } from "../kernel/history.ts";
import type { Journal } from "../kernel/journal.ts";
import { firstWhere } from "../kernel/search.ts";
import type { EventKind } from "../kernel/system.ts";
import type { LedgerEntry } from "../minds/ledger.ts";
import type { Connection } from "./database.ts";

export type Sample = { time: number; value: number };

/** Means over the answers that have them. */
export interface AnswerQuality {
  validMass: number | null;
  orderGap: number | null;
}

export interface AgentPageQuery {
  time: number;
  variable: string;
  search: string;
  sortBy: "agent" | "name" | "first" | "current" | "change";
  descending: boolean;
  offset: number;
  limit: number;
}

export interface AgentValues {
  agent: number;
  first: number | null;
  current: number | null;
  change: number | null;
}

type EventText = Omit<RecordedEvent, "data"> & { data: string };
type LedgerText = Omit<LedgerEntry, "answer"> & { answer: string; detail: string };

const SELECT_EVENTS = "SELECT time, type, agent, other, data FROM events";
const SELECT_LEDGER = `SELECT agent, time, question, occurrence, source, answer, valid_mass AS validMass,
  order_gap AS orderGap, detail FROM ledger`;

const toEvent = (row: EventText): RecordedEvent => ({ ...row, data: JSON.parse(row.data) });

function toEntry({ answer, detail, ...row }: LedgerText): LedgerEntry {
  return { ...row, ...(JSON.parse(detail) as object), answer: JSON.parse(answer) as LedgerEntry["answer"] };
}

/** Reads a run as of any moment, whether or not it is still going. Nothing here writes. */
export class HistoryView {
  readonly #database: Connection;

  constructor(database: Connection) {
    this.#database = database;
  }

  /** The last moment on record, or `null` before the first. */
  latestTime(): number | null {
    return (
      this.#database.prepare<[], number | null>("SELECT max(time) FROM checkpoints").pluck().get() ?? null
    );
  }

  metrics(): Map<string, Sample[]> {
    const sql = "SELECT time, metric, value FROM metrics ORDER BY time";
    const rows = this.#database.prepare<[], Sample & { metric: string }>(sql).all();
    return Map.groupBy(rows, (row) => row.metric);
  }

  /** Each change of one agent's variable, up to a moment. */
  changes(variable: string, agent: number, time: number): Sample[] {
    const sql = "SELECT time, value FROM states WHERE variable = ? AND agent = ? AND time <= ? ORDER BY time";
    return this.#database.prepare<[string, number, number], Sample>(sql).all(variable, agent, time);
  }

  /** The agent's last events of these types up to a moment, oldest first. */
  eventsOf(agent: number, types: string[], time: number, limit = -1): RecordedEvent[] {
    const sql = `${SELECT_EVENTS} WHERE agent = ? AND time <= ? AND type IN (SELECT value FROM json_each(?))
      ORDER BY sequence DESC LIMIT ?`;
    const rows = this.#database
      .prepare<unknown[], EventText>(sql)
      .all(agent, time, JSON.stringify(types), limit);
    return rows.map(toEvent).reverse();
  }

  /** Everyone's events of these types up to a moment, in order. It reads through the whole history. */
  eventsOfType<Data = unknown>(types: string[], time = Number.MAX_SAFE_INTEGER): RecordedEvent<Data>[] {
    const sql = `${SELECT_EVENTS} WHERE time <= ? AND type IN (SELECT value FROM json_each(?)) ORDER BY sequence`;
    const rows = this.#database.prepare<unknown[], EventText>(sql).all(time, JSON.stringify(types));
    return rows.map(toEvent) as RecordedEvent<Data>[];
  }

  /** The events of one type at one instant. Events lie in the order of time, so this reads no others. */
  eventsAt<Data>({ id }: EventKind<Data>, time: number): RecordedEvent<Data>[] {
    return this.eventsBetween(...this.#sequences(time - 1, time), [id]) as RecordedEvent<Data>[];
  }

  /** The events of these types after one place in the order of recording, and up to another. */
  eventsBetween(after: number, through: number, types: string[]): RecordedEvent[] {
    const select = this.#database.prepare<unknown[], EventText>(
      `${SELECT_EVENTS} WHERE sequence > ? AND sequence <= ? AND type IN (SELECT value FROM json_each(?))
       ORDER BY sequence`,
    );
    return select.all(after, through, JSON.stringify(types)).map(toEvent);
  }

  lastSequence(): number {
    return this.#database.prepare<[], number>("SELECT coalesce(max(sequence), 0) FROM events").pluck().get()!;
  }

  /** For each agent with events of a system after `since` and up to `time`: how many, and the last. */
  activity(system: string, since: number, time: number) {
    const select = this.#database.prepare<unknown[], EventText & { events: number }>(
      `SELECT max(sequence), count(*) AS events, time, type, agent, other, data FROM events
       WHERE sequence > ? AND sequence <= ? AND instr(type, ?) = 1 GROUP BY agent`,
    );
    const rows = select.all(...this.#sequences(since, time), `${system}.`);
    return new Map(rows.map((row) => [row.agent, { events: row.events, last: toEvent(row) }]));
  }

  /** For each agent, how many of a system's questions a model answered after `since` and up to `time`. */
  decisionCounts(system: string, since: number, time: number): Map<number, number> {
    const sql = `SELECT agent, count(*) FROM ledger
      WHERE time > ? AND time <= ? AND instr(question, ?) = 1 GROUP BY agent`;
    return new Map(
      this.#database.prepare<unknown[], [number, number]>(sql).raw().all(since, time, `${system}.`),
    );
  }

  /** Each agent's id in the source data and weight, without the rest of the cast. */
  respondents(): { sourceId: string; weight: number; isCharacter: 0 | 1 }[] {
    const sql = `SELECT source_id AS sourceId, coalesce(weight, 1) AS weight, character IS NOT NULL AS isCharacter
      FROM agents ORDER BY agent`;
    return this.#database.prepare(sql).all() as ReturnType<HistoryView["respondents"]>;
  }

  /** The last event up to `since`, and the last up to `time`. */
  #sequences(since: number, time: number): [number, number] {
    const total = this.lastSequence();
    const timeOf = this.#database
      .prepare<[number], number>("SELECT time FROM events WHERE sequence = ?")
      .pluck();
    const countBefore = (limit: number) => firstWhere(total, (index) => timeOf.get(index + 1)! >= limit);
    return [countBefore(since + 1), countBefore(time + 1)];
  }

  /** A list of the last record of one agent's variable up to a moment, or an empty one. */
  latestState(variable: string, agent: number, time: number): StateRow[] {
    const sql = `SELECT time, variable, agent, value FROM states WHERE variable = ? AND agent = ? AND time <= ?
      ORDER BY time DESC LIMIT 1`;
    return this.#database.prepare<[string, number, number], StateRow>(sql).raw().all(variable, agent, time);
  }

  /** The last record of each agent's variables up to a moment. It starts reading only when iterated. */
  *latestStates(time = Number.MAX_SAFE_INTEGER): Iterable<StateRow> {
    const sql =
      "SELECT max(time), variable, agent, value FROM states WHERE time <= ? GROUP BY variable, agent";
    yield* this.#database.prepare<[number], StateRow>(sql).raw().iterate(time);
  }

  /** The last record of one variable for each agent, up to a moment. */
  everyonesState(variable: string, time: number): [agent: number, time: number, value: number][] {
    const sql = `SELECT agents.agent, time, value FROM agents CROSS JOIN states
      WHERE variable = @variable AND states.agent = agents.agent AND time = (
        SELECT max(time) FROM states WHERE variable = @variable AND agent = agents.agent AND time <= @time)`;
    return this.#database.prepare<object, [number, number, number]>(sql).raw().all({ variable, time });
  }

  /** A journal's rows up to a moment, an instant at a time. */
  *pagesOf(
    { id }: Journal,
    until = Number.MAX_SAFE_INTEGER,
    after = -1,
  ): Iterable<{ time: number; cells: Int32Array }> {
    const select = this.#database.prepare<[string, number, number], { time: number; cells: Buffer }>(
      "SELECT time, cells FROM journals WHERE journal = ? AND time > ? AND time <= ? ORDER BY time",
    );
    for (const { time, cells } of select.iterate(id, after, until))
      yield { time, cells: new Int32Array(new Uint8Array(cells).buffer) };
  }

  /** The agent's model decisions up to a moment, newest first. */
  decisionsOf(agent: number, time: number, offset: number, limit: number) {
    const where = "WHERE agent = ? AND time <= ?";
    const page = this.#database.prepare<number[], LedgerText>(
      `${SELECT_LEDGER} ${where} ORDER BY sequence DESC LIMIT ? OFFSET ?`,
    );
    const count = this.#database.prepare<number[], number>(`SELECT count(*) FROM ledger ${where}`).pluck();
    return { total: count.get(agent, time)!, entries: page.all(agent, time, limit, offset).map(toEntry) };
  }

  agentPage({ sortBy, descending, ...query }: AgentPageQuery): { total: number; rows: AgentValues[] } {
    const matching = "FROM agents WHERE instr(lower(name), lower(@search)) OR CAST(agent AS TEXT) = @search";
    const value = (order: string) => `(SELECT value FROM states
      WHERE variable = @variable AND states.agent = agents.agent AND time <= @time ORDER BY time ${order} LIMIT 1)`;
    const sortColumn = { agent: 1, first: 2, current: 3, change: 4, name: "name" }[sortBy];
    const sql = `SELECT agent, first, current, current - first AS change
      FROM (SELECT agent, name, ${value("ASC")} AS first, ${value("DESC")} AS current ${matching})
      ORDER BY ${sortColumn} ${descending ? "DESC" : "ASC"}, agent LIMIT @limit OFFSET @offset`;
    return {
      total: this.#database.prepare<object, number>(`SELECT count(*) ${matching}`).pluck().get(query)!,
      rows: this.#database.prepare<object, AgentValues>(sql).all(query),
    };
  }

  answerQuality(): AnswerQuality {
    const sql = "SELECT avg(valid_mass) AS validMass, avg(order_gap) AS orderGap FROM ledger";
    return this.#database.prepare<[], AnswerQuality>(sql).get()!;
  }

  /** Counts the calls in the ledger that the model and the cache answered. Each time, it reads only what is new. */
  callCounter(): () => { modelCalls: number; cachedCalls: number } {
    const select = this.#database.prepare<[number], { last: number | null; calls: number; cached: number }>(
      `SELECT max(sequence) AS last, count(*) AS calls, total(value ->> 'cached') AS cached
       FROM ledger, json_each(detail, '$.readings') WHERE sequence > ?`,
    );
    let [counted, modelCalls, cachedCalls] = [0, 0, 0];
    return () => {
      const { last, calls, cached } = select.get(counted)!;
      counted = last ?? counted;
      return { modelCalls: (modelCalls += calls - cached), cachedCalls: (cachedCalls += cached) };
    };
  }

  /** The next events in the order of recording. */
  eventsAfter(sequence: number, limit: number): (RecordedEvent & { sequence: number })[] {
    const sql = "SELECT * FROM events WHERE sequence > ? ORDER BY sequence LIMIT ?";
    const rows = this.#database.prepare<number[], EventText & { sequence: number }>(sql).all(sequence, limit);
    return rows.map((row) => ({ ...toEvent(row), sequence: row.sequence }));
  }

  *allEvents(): Iterable<RecordedEvent> {
    for (const row of this.#database.prepare<[], EventText>(`${SELECT_EVENTS} ORDER BY sequence`).iterate()) {
      yield toEvent(row);
    }
  }

  *allDecisions(): Iterable<LedgerEntry> {
    for (const row of this.#database
      .prepare<[], LedgerText>(`${SELECT_LEDGER} ORDER BY sequence`)
      .iterate()) {
      yield toEntry(row);
    }
  }

  allStates(): Iterable<Sample & { variable: string; agent: number }> {
    const sql = "SELECT time, variable, agent, value FROM states";
    return this.#database.prepare<[], Sample & { variable: string; agent: number }>(sql).iterate();
  }
}
