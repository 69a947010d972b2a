import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import type { Redis } from "ioredis";
import { z } from "zod";
import { progressSchema, resultSchema } from "../bundle/format.ts";
import type { Failure, Settled } from "../errors.ts";
import type { RunProgress, RunResult } from "../study/run/execute-run.ts";
import { KEPT_SECONDS, Parcels } from "./parcels.ts";
import { keyOf, readAs, settledOf } from "./protocol.ts";

const KEYS_PER_SCAN = 1000;
const PROGRESS_KEPT_SECONDS = 60;

export interface Delivery {
  result: RunResult;
  /** Names the parcel with the run's file. */
  file: string;
}

const delivery = settledOf(z.object({ result: resultSchema, file: z.uuid() }));

/** One study's place in Redis: its inputs, and the runs that wait there until the app collects them. */
export class Board {
  readonly parcels: Parcels;
  readonly #redis: Redis;
  readonly #study: string;

  constructor(redis: Redis, study: string) {
    this.parcels = new Parcels(redis);
    this.#redis = redis;
    this.#study = study;
  }

  key(...parts: string[]): string {
    return keyOf("study", this.#study, ...parts);
  }

  async open(): Promise<void> {
    await this.#redis.del(this.key("closed"));
  }

  /** Workers drop the study's runs. What they have delivered stays. */
  async close(): Promise<void> {
    await this.#redis.set(this.key("closed"), 1, "EX", KEPT_SECONDS);
  }

  async clear(): Promise<void> {
    await this.close();
    for await (const keys of this.#redis.scanStream({ match: this.key("*"), count: KEYS_PER_SCAN })) {
      const doomed = (keys as string[]).filter((key) => key !== this.key("closed"));
      if (doomed.length > 0) await this.#redis.unlink(doomed);
    }
  }

  async wants(run: string): Promise<boolean> {
    const [isClosed, isDelivered] = await Promise.all([
      this.#redis.exists(this.key("closed")),
      this.#redis.hexists(this.key("delivered"), run),
    ]);
    return !isClosed && !isDelivered;
  }

  /** Of several deliveries of one run, the first counts. Returns whether this is it. */
  async #post(run: string, outcome: Settled<Delivery>): Promise<boolean> {
    const [key, json] = [this.key("delivered"), JSON.stringify(outcome)];
    const [isFirst, standing] = await Promise.all([
      this.#redis.hsetnx(key, run, json),
      // A command that is sent again after a break finds its own entry.
      this.#redis.hget(key, run),
      this.#redis.expire(key, KEPT_SECONDS),
    ]);
    return isFirst === 1 || standing === json;
  }

  async deliver(run: string, result: RunResult, path: string): Promise<boolean> {
    const file = randomUUID();
    const discard = () => this.#redis.unlink(this.key("file", file));
    try {
      await this.parcels.put(this.key("file", file), createReadStream(path));
    } catch (error) {
      // Where Redis is full, this makes room to say so.
      await discard();
      throw error;
    }
    const counts = await this.#post(run, { value: { result, file } });
    if (!counts) await discard();
    return counts;
  }

  async fail(run: string, error: Failure): Promise<void> {
    await this.#post(run, { error });
  }

  /** An entry that cannot be read is given as nothing. */
  async deliveries(): Promise<[run: string, Settled<Delivery> | undefined][]> {
    const entries = Object.entries(await this.#redis.hgetall(this.key("delivered")));
    return entries.map(([run, json]) => [run, readAs(delivery, json)]);
  }

  async remove(run: string, file?: string): Promise<void> {
    await Promise.all([
      this.#redis.hdel(this.key("delivered"), run),
      file && this.#redis.unlink(this.key("file", file)),
    ]);
  }

  /** `null` means that the run is no longer in hand. */
  async report(run: string, progress: RunProgress | null): Promise<void> {
    const key = this.key("progress");
    await Promise.all([
      progress ? this.#redis.hset(key, run, JSON.stringify(progress)) : this.#redis.hdel(key, run),
      this.#redis.expire(key, PROGRESS_KEPT_SECONDS),
    ]);
  }

  async progress(): Promise<Map<string, RunProgress>> {
    const entries = Object.entries(await this.#redis.hgetall(this.key("progress")));
    return new Map(
      entries.flatMap(([run, json]) => {
        const progress = readAs(progressSchema, json);
        return progress ? [[run, progress]] : [];
      }),
    );
  }
}
