import type { Journal } from "../kernel/journal.ts";
import { openDatabase, type Connection } from "./database.ts";
import { RUN_FORMAT } from "./formats.ts";
import { HistoryView } from "./history-view.ts";

/** A condition on the table of events. It is written in the code, and never comes from input. */
type Condition = string;

/** Reads on from a place in what a run has committed, a bounded stretch at a time. */
export class RunTail {
  readonly view: HistoryView;
  readonly #database: Connection;

  constructor(path: string) {
    this.#database = openDatabase(path, RUN_FORMAT, { fileMustExist: true });
    this.view = new HistoryView(this.#database);
  }

  #number(sql: string, ...values: (string | number)[]): number {
    return (
      this.#database
        .prepare<unknown[], number>(sql)
        .pluck()
        .get(...values) ?? 0
    );
  }

  lastEvent(): number {
    return this.#number("SELECT max(sequence) FROM events");
  }

  /** Their data stays JSON. */
  events(after: number, through: number, condition: Condition = "true") {
    const sql = `SELECT time, type, agent, other, data FROM events
      WHERE sequence > ? AND sequence <= ? AND (${condition}) ORDER BY sequence`;
    type Row = { time: number; type: string; agent: number; other: number; data: string };
    return this.#database.prepare<number[], Row>(sql).all(after, through);
  }

  countEvents(after: number, condition: Condition): number {
    return this.#number(`SELECT count(*) FROM events WHERE sequence > ? AND (${condition})`, after);
  }

  /** Whole instants after a time, with about so many rows. */
  metrics(after: number, rows: number) {
    const sql = `SELECT time, metric, value FROM metrics WHERE time > @after AND time <= (
      SELECT max(time) FROM (SELECT time FROM metrics WHERE time > @after ORDER BY time LIMIT @rows))
      ORDER BY time, metric`;
    type Row = { time: number; metric: string; value: number };
    return this.#database.prepare<object, Row>(sql).all({ after, rows });
  }

  countMetrics(after: number): number {
    return this.#number("SELECT count(*) FROM metrics WHERE time > ?", after);
  }

  /** Whole instants after a time, until they have so many rows. */
  pages({ id, width }: Journal, after: number, rows: number) {
    const select = this.#database.prepare<[string, number], { time: number; cells: Buffer }>(
      "SELECT time, cells FROM journals WHERE journal = ? AND time > ? ORDER BY time",
    );
    const pages: { time: number; cells: Int32Array }[] = [];
    let found = 0;
    for (const { time, cells: bytes } of select.iterate(id, after)) {
      const cells = new Int32Array(new Uint8Array(bytes).buffer);
      pages.push({ time, cells });
      found += cells.length / width;
      if (found >= rows) break;
    }
    return pages;
  }

  countRows({ id, width }: Journal, after: number): number {
    const sql = "SELECT sum(length(cells)) FROM journals WHERE journal = ? AND time > ?";
    return this.#number(sql, id, after) / Int32Array.BYTES_PER_ELEMENT / width;
  }

  /** Under rules alone nothing has a wording. */
  hasModelAnswers(): boolean {
    return this.#number("SELECT 1 FROM ledger LIMIT 1") === 1;
  }

  names(): (agent: number | null) => string | null {
    const select = this.#database
      .prepare<[number | null], string>("SELECT name FROM agents WHERE agent = ?")
      .pluck();
    return (agent) => select.get(agent) ?? null;
  }

  [Symbol.dispose](): void {
    this.#database.close();
  }
}
