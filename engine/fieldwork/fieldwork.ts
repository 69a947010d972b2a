import { setMaxListeners } from "node:events";
import { toFailure } from "../errors.ts";
import type { Round, Rounds } from "../store/rounds.ts";
import type { Job } from "./job.ts";
import type { RoundOrder, RoundRows } from "./orders.ts";

const ANSWERS: Record<RoundOrder["kind"], keyof RoundRows> = {
  survey: "response",
  interview: "exchange",
  comparison: "exchange",
  coding: "label",
};

/** Works through rounds in the background. Answers are stored as they come, so a stopped round keeps those it has. */
export class Fieldwork {
  readonly #rounds: Rounds;
  readonly #going = new Map<number, { study: string; stop: AbortController; ended: Promise<void> }>();

  constructor(rounds: Rounds) {
    this.#rounds = rounds;
  }

  /** Returns the round's id at once. */
  start({ work, ...job }: Job, mind: string): number {
    const id = this.#rounds.add({ ...job, mind });
    const stop = new AbortController();
    setMaxListeners(0, stop.signal);
    const ended = work({ signal: stop.signal, add: (kind, rows) => this.#rounds.addRows(id, kind, rows) })
      .then(
        () => this.#rounds.end(id, "done", null),
        (error: unknown) => this.#rounds.end(id, "stopped", stop.signal.aborted ? null : toFailure(error)),
      )
      .catch((error: unknown) => console.error(error))
      .finally(() => this.#going.delete(id));
    this.#going.set(id, { study: job.study, stop, ended });
    return id;
  }

  describe<Order extends RoundOrder>({ state, ...round }: Round<Order>) {
    const unended = this.#going.has(round.id) ? "running" : "stopped";
    return {
      ...round,
      status: state === "active" ? unended : state,
      answers: this.#rounds.count(round.id, ANSWERS[round.order.kind]),
    };
  }

  async ended(id: number): Promise<void> {
    await this.#going.get(id)?.ended;
  }

  async stop(id: number): Promise<void> {
    this.#going.get(id)?.stop.abort();
    await this.ended(id);
  }

  /** Of one study, or of all. */
  async stopAll(study?: string): Promise<void> {
    const rounds = [...this.#going].filter(([, going]) => study === undefined || going.study === study);
    await Promise.all(rounds.map(([id]) => this.stop(id)));
  }
}
