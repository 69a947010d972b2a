import { setImmediate, setTimeout as delay } from "node:timers/promises";
import { messageOf } from "../errors.ts";
import { RunFeed, type Outlet } from "./run-feed.ts";

const REST_MILLISECONDS = 50;
/** Beyond this, the stopped run that has waited longest is given up. */
const MOST_WAITING_RUNS = 10_000;

/** Takes turns among the runs that have something new. What waits for the broker waits in the runs' own files. */
export class Publisher {
  /** Why a run could not be read, if one could not. */
  problem: string | null = null;
  readonly #outlet: Outlet;
  readonly #feeds = new Map<string, RunFeed>();
  /** In the order of their turns. */
  readonly #due = new Set<string>();
  #inHand: string | undefined;
  #pumping: Promise<void> | undefined;
  #isStopped = false;

  constructor(outlet: Outlet) {
    this.#outlet = outlet;
  }

  get waitingRuns(): number {
    return this.#due.size + Number(this.#inHand !== undefined && !this.#due.has(this.#inHand));
  }

  note(run: string): void {
    if (this.#isStopped) return;
    this.#due.add(run);
    if (this.#due.size > MOST_WAITING_RUNS) {
      const oldest = this.#due.values().find((id) => id !== this.#inHand && !this.#outlet.live.get(id));
      if (oldest !== undefined) this.#giveUp(oldest);
    }
    this.#pumping ??= this.#pump();
  }

  /** Waits while the broker keeps taking what is left, and no longer than the signal allows. */
  async flush(signal: AbortSignal): Promise<void> {
    const { link } = this.#outlet;
    while (this.waitingRuns > 0 && link.isConnected && !link.isStuck && !signal.aborted)
      await delay(REST_MILLISECONDS);
  }

  /** For after the link has closed, which ends every wait for the broker. Returns the runs with more to send. */
  async stop(): Promise<string[]> {
    this.#isStopped = true;
    await this.#pumping;
    return [...this.#due];
  }

  /** Counts what they have left. */
  giveUpAll(): void {
    for (const run of this.#due) this.#giveUp(run);
  }

  async #pump(): Promise<void> {
    do {
      // A model's run reports each answer, so changes are gathered for a moment.
      await delay(REST_MILLISECONDS);
      for (const run of this.#due) {
        if (this.#isStopped || !this.#outlet.link.isConnected) break;
        await this.#takeTurn(run);
        await setImmediate();
      }
    } while (this.#due.size > 0 && !this.#isStopped);
    this.#pumping = undefined;
  }

  async #takeTurn(run: string): Promise<void> {
    this.#due.delete(run);
    this.#inHand = run;
    try {
      if (await this.#feedOf(run).sendSome()) this.#due.add(run);
    } catch (error) {
      this.#noteUnreadable(run, error);
    }
    this.#inHand = undefined;
    if (!this.#due.has(run) && !this.#outlet.live.get(run)) this.#feeds.delete(run);
  }

  #feedOf(run: string): RunFeed {
    if (!this.#feeds.has(run)) this.#feeds.set(run, new RunFeed(run, this.#outlet));
    return this.#feeds.get(run)!;
  }

  #giveUp(run: string): void {
    try {
      this.#feedOf(run).giveUp();
    } catch (error) {
      this.#noteUnreadable(run, error);
    }
    this.#due.delete(run);
    this.#feeds.delete(run);
  }

  #noteUnreadable(run: string, error: unknown): void {
    const cause = this.#outlet.workspace.hasRun(run) ? messageOf(error) : "It has been deleted.";
    this.problem = `The rest of ${run} was not published. ${cause}`;
  }
}
