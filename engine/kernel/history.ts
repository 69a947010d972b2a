import { hash } from "node:crypto";
import { JournalWriter, type Journal, type JournalPage } from "./journal.ts";

/** Something that happened to an agent. */
export interface RecordedEvent<Data = unknown> {
  time: number;
  type: string;
  agent: number;
  /** The other party, or `OUTSIDER`. */
  other: number;
  data: Data;
}

export type EventRow = [time: number, type: string, agent: number, other: number, dataJson: string];
export type StateRow = [time: number, variable: string, agent: number, value: number];
export type MetricRow = [time: number, metric: string, value: number];

export interface HistoryRows {
  events: EventRow[];
  states: StateRow[];
  metrics: MetricRow[];
  pages: JournalPage[];
}

const noRows = (): HistoryRows => ({ events: [], states: [], metrics: [], pages: [] });

/** Collects what a run records, and folds it into the run's digest one instant at a time. */
export class History {
  #digest: string;
  #instant = noRows();
  #sealed: HistoryRows[] = [];
  readonly #journals = new Map<Journal, JournalWriter>();

  constructor(digest = "") {
    this.#digest = digest;
  }

  get digest(): string {
    return this.#digest;
  }

  addEvent({ time, type, agent, other, data }: RecordedEvent): void {
    this.#instant.events.push([time, type, agent, other, JSON.stringify(data)]);
  }

  addState(row: StateRow): void {
    this.#instant.states.push(row);
  }

  addMetric(row: MetricRow): void {
    this.#instant.metrics.push(row);
  }

  addRow(journal: Journal, row: readonly number[]): void {
    let writer = this.#journals.get(journal);
    if (writer === undefined) this.#journals.set(journal, (writer = new JournalWriter()));
    writer.add(row);
  }

  /** A chain of hashes needs no hidden state, so where a run pauses cannot change its digest. */
  sealInstant(time: number): void {
    const { events, states, metrics, pages } = this.#instant;
    for (const [{ id }, writer] of this.#journals) {
      const cells = writer.take();
      if (cells.length > 0) pages.push([time, id, cells]);
    }
    if (events.length + states.length + metrics.length + pages.length === 0) return;
    const journals = pages.map(([, id, cells]) => `${time} ${id} ${hash("sha256", cells)}`).sort();
    this.#digest = hash("sha256", this.#digest + JSON.stringify([events, states, metrics]) + journals.join());
    this.#sealed.push(this.#instant);
    this.#instant = noRows();
  }

  /** Hands over the instants sealed since the last call. */
  drain(): HistoryRows[] {
    return this.#sealed.splice(0);
  }
}
