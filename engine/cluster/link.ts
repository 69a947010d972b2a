import { addAbortListener, once } from "node:events";
import { isIP } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { PopulaceError } from "../errors.ts";
import { partsOf, type QueueTarget } from "./address.ts";
import { queueFailure } from "./diagnosis.ts";
import { PREFIX } from "./protocol.ts";

const CONNECT_MILLISECONDS = 5000;
const RECONNECT_MILLISECONDS = 500;
/** Longer than any command blocks. Past it, a connection counts as broken although nobody closed it. */
const SILENCE_MILLISECONDS = 30_000;
const LONGEST_OUTAGE_MILLISECONDS = 120_000;
const FAREWELL_MILLISECONDS = 1500;
const POLL_MILLISECONDS = 200;
const EVENTS_KEPT = 100;
export const WAITING_FOR_QUEUE = "The queue does not answer. Waiting for it to come back.";
/** What a command meets while Redis stops or starts. */
const OF_AN_OUTAGE = /LOADING|aborted|is closed|Socket timeout|ECONNRESET|EPIPE/i;

function clientFor({ address, password, certificate }: QueueTarget): Redis {
  const { isTls, ...place } = partsOf(address);
  return new Redis({
    ...place,
    password,
    tls: isTls ? { ca: certificate, servername: isIP(place.host) ? undefined : place.host } : undefined,
    connectTimeout: CONNECT_MILLISECONDS,
    socketTimeout: SILENCE_MILLISECONDS,
    retryStrategy: () => RECONNECT_MILLISECONDS,
    // Commands wait through an outage, as BullMQ requires.
    maxRetriesPerRequest: null,
    // Otherwise the server may send the client to another address.
    maintNotifications: "disabled",
  });
}

async function untilAborted<Value>(working: Promise<Value>, signal: AbortSignal): Promise<Value> {
  const aborted = Promise.withResolvers<never>();
  using _ = addAbortListener(signal, () => aborted.reject(signal.reason));
  return await Promise.race([working, aborted.promise]);
}

/** A connection to the queue, which mends itself after a break. */
export class QueueLink {
  readonly redis: Redis;
  readonly #target: QueueTarget;
  readonly #queues = new Map<string, Queue>();
  readonly #lost = new AbortController();
  #outage: NodeJS.Timeout | undefined;
  #lastError: unknown = new Error("Connection is closed");

  private constructor(redis: Redis, target: QueueTarget) {
    this.redis = redis;
    this.#target = target;
    const giveUp = () => this.#lost.abort(queueFailure(this.#lastError, target));
    redis.on("error", (error) => (this.#lastError = error));
    redis.on("close", () => (this.#outage ??= setTimeout(giveUp, LONGEST_OUTAGE_MILLISECONDS).unref()));
    redis.on("ready", () => {
      clearTimeout(this.#outage);
      this.#outage = undefined;
    });
  }

  /** Throws, naming the cause, unless the first attempt succeeds. */
  static async open(target: QueueTarget): Promise<QueueLink> {
    const link = new QueueLink(clientFor(target), target);
    const signal = AbortSignal.timeout(CONNECT_MILLISECONDS);
    try {
      await once(link.redis, "ready", { signal });
      return link;
    } catch (error) {
      link.redis.disconnect();
      throw queueFailure(signal.aborted ? signal.reason : error, target);
    }
  }

  get isDown(): boolean {
    return this.#outage !== undefined;
  }

  queue(name: string): Queue {
    if (!this.#queues.has(name)) {
      const queue = new Queue(name, {
        connection: this.redis,
        prefix: PREFIX,
        streams: { events: { maxLen: EVENTS_KEPT } },
        // Results travel apart from jobs. A job that is gone can be added again under its id, and one that is there cannot.
        defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      });
      this.#queues.set(
        name,
        queue.on("error", () => undefined),
      );
    }
    return this.#queues.get(name)!;
  }

  /** What a failed command means for the user. Nothing, if it is only worth trying again. */
  failureOf(error: unknown): PopulaceError | undefined {
    if (error instanceof PopulaceError) return error;
    if (!(error instanceof Error) || this.isDown || OF_AN_OUTAGE.test(error.message)) return undefined;
    return error.name === "ReplyError"
      ? queueFailure(error, this.#target)
      : new PopulaceError("unexpected", error.message);
  }

  /** Repeats a step until it returns true, or the signal comes. It waits through a short outage, and throws after a long one. */
  async repeat(step: () => Promise<boolean>, signal: AbortSignal): Promise<void> {
    const ended = AbortSignal.any([signal, this.#lost.signal]);
    while (!signal.aborted) {
      try {
        if (await untilAborted(step(), ended)) return;
      } catch (error) {
        if (signal.aborted) return;
        const failure = this.failureOf(error);
        if (failure !== undefined) throw failure;
      }
      await delay(POLL_MILLISECONDS);
    }
  }

  /** For tidying up, which must hold nothing up and may fail. */
  async briefly(work: () => Promise<unknown>): Promise<void> {
    if (this.isDown) return;
    await untilAborted(work(), AbortSignal.timeout(FAREWELL_MILLISECONDS)).catch(() => undefined);
  }

  [Symbol.dispose](): void {
    this.redis.disconnect();
    clearTimeout(this.#outage);
    for (const queue of this.#queues.values()) void queue.close().catch(() => undefined);
  }
}
