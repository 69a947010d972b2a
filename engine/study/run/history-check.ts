import { createHash } from "node:crypto";
import type { HistoryRows } from "../../kernel/history.ts";
import type { HistoryView } from "../../store/history-view.ts";

/** Charts and survey answers are read from a run's file, so a right digest alone does not vouch for them. */
export class HistoryCheck {
  readonly #events = createHash("sha256");
  readonly #metrics = new Map<string, number>();

  /** Takes in what a replay has recorded, and hands it on. */
  see(instants: HistoryRows[]): HistoryRows[] {
    for (const { events, metrics } of instants) {
      for (const row of events) this.#events.update(row.join("\n"));
      for (const [time, metric, value] of metrics) this.#metrics.set(`${time} ${metric}`, value);
    }
    return instants;
  }

  /** The part of the file's history that is not what the replay recorded, if there is one. */
  alteredIn(view: HistoryView): "metrics" | "events" | null {
    const stored = [...view.metrics()].flatMap(([metric, samples]) =>
      samples.map(({ time, value }) => this.#metrics.get(`${time} ${metric}`) === value),
    );
    if (stored.length !== this.#metrics.size || stored.includes(false)) return "metrics";
    const events = createHash("sha256");
    for (const { time, type, agent, other, data } of view.allEvents())
      events.update([time, type, agent, other, JSON.stringify(data)].join("\n"));
    return events.digest().equals(this.#events.digest()) ? null : "events";
  }
}
