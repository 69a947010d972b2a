import type { QueueTarget } from "./address.ts";
import { Board } from "./board.ts";
import { ClusterModel } from "./cluster-model.ts";
import { QueueLink, WAITING_FOR_QUEUE } from "./link.ts";
import type { WantedModel } from "./protocol.ts";
import { listWorkers, RollCall } from "./roster.ts";
import { RunSpread, type RunErrand } from "./spread-runs.ts";

/** One study's use of a cluster, from a start or resume until it ends or stops. */
export class Dispatch {
  readonly #link: QueueLink;
  readonly #board: Board;
  #roll: RollCall | undefined;

  private constructor(link: QueueLink, study: string) {
    this.#link = link;
    this.#board = new Board(link.redis, study);
  }

  static async open(target: QueueTarget, study: string): Promise<Dispatch> {
    return new Dispatch(await QueueLink.open(target), study);
  }

  get workers(): number {
    return this.#roll?.workers.length ?? 0;
  }

  /** Whether nothing can be done, for want of the queue or of a worker. */
  get isWaiting(): boolean {
    return this.#link.isDown || this.#roll?.workers.length === 0;
  }

  /** What holds the study up, in sentences. */
  get notes(): string[] {
    if (this.#link.isDown) return [WAITING_FOR_QUEUE];
    if (this.#roll === undefined) return [];
    const { refusals, isEmpty } = this.#roll;
    return isEmpty ? ["Waiting for a worker to join."] : refusals;
  }

  async spread(errand: RunErrand): Promise<void> {
    this.#roll = new RollCall();
    await new RunSpread(this.#link, this.#board, this.#roll, errand).work();
    this.#roll = undefined;
    // Workers may still hold runs that are now to be made here.
    if (!errand.signal.aborted) await this.#link.briefly(() => this.#board.close());
  }

  model(wanted: WantedModel, signal: AbortSignal): ClusterModel {
    this.#roll = new RollCall();
    return new ClusterModel(this.#link, this.#roll, wanted, signal);
  }

  /** Workers go on with a study that was only interrupted. Once it is over, nothing of it stays in Redis. */
  async close(state: "active" | "paused" | "cancelled" | "done"): Promise<void> {
    if (state !== "active")
      await this.#link.briefly(() => (state === "paused" ? this.#board.close() : this.#board.clear()));
    this.#link[Symbol.dispose]();
  }
}

/** Throws, naming the cause, if the queue cannot be used. */
export async function inspect(target: QueueTarget) {
  using link = await QueueLink.open(target);
  try {
    const [workers, info] = await Promise.all([listWorkers(link.redis), link.redis.info()]);
    const field = (name: string) => new RegExp(`^${name}:(.*)$`, "m").exec(info)?.[1];
    const server = field("valkey_version")
      ? `Valkey ${field("valkey_version")}`
      : `Redis ${field("redis_version")}`;
    return { server, workers, keepsItsData: field("aof_enabled") === "1" };
  } catch (error) {
    throw link.failureOf(error) ?? error;
  }
}
