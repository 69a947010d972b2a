import type { Redis } from "ioredis";
import { PopulaceError } from "../errors.ts";
import { keyOf, presence, readAs, type Presence } from "./protocol.ts";
import { RELEASE } from "./release.ts";

const EVERYONE = keyOf("workers");
const NOTICE_SECONDS = 60;
/** After a restart of Redis, a refused worker may be back a moment before the others. */
const GRACE_MILLISECONDS = 3000;

const presenceKey = (worker: string) => keyOf("worker", worker);
const noticeKey = (worker: string) => keyOf("notice", worker);

/** Says that a worker lives, and returns why an app has refused it, if one has. */
export async function announce(redis: Redis, worker: Presence, lostAfterSeconds: number) {
  const [refusal] = await Promise.all([
    redis.get(noticeKey(worker.id)),
    redis.set(presenceKey(worker.id), JSON.stringify(worker), "EX", lostAfterSeconds),
    redis.sadd(EVERYONE, worker.id),
  ]);
  return refusal;
}

export async function resign(redis: Redis, worker: string): Promise<void> {
  await Promise.all([redis.del(presenceKey(worker)), redis.srem(EVERYONE, worker)]);
}

export interface ListedWorker extends Presence {
  isOfThisRelease: boolean;
}

/** The live workers, by name. Those of another release are told that they are refused. */
export async function listWorkers(redis: Redis): Promise<ListedWorker[]> {
  const look = async (id: string): Promise<ListedWorker[]> => {
    const worker = readAs(presence, await redis.get(presenceKey(id)));
    if (worker === undefined) {
      await redis.srem(EVERYONE, id);
      return [];
    }
    if (worker.release === RELEASE) return [{ ...worker, isOfThisRelease: true }];
    const refusal = `It runs Populace ${worker.release}, and the app runs ${RELEASE}. Install the same version on both.`;
    await redis.set(noticeKey(id), refusal, "EX", NOTICE_SECONDS);
    return [{ ...worker, refusal, isOfThisRelease: false }];
  };
  const workers = await Promise.all((await redis.smembers(EVERYONE)).map(look));
  return workers.flat().sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
}

/** Which workers can serve a study, and why the others cannot. */
export class RollCall {
  workers: Presence[] = [];
  refusals: string[] = [];
  isEmpty = false;
  #onlyRefusedSince: number | undefined;

  /** `refused` holds the study's own reasons, by worker. */
  async take(redis: Redis, refused = new Map<string, string>()): Promise<void> {
    const listed = await listWorkers(redis);
    const reasonOf = ({ id, isOfThisRelease, refusal }: ListedWorker) =>
      isOfThisRelease ? refused.get(id) : refusal;
    this.isEmpty = listed.length === 0;
    this.workers = listed.filter((worker) => !reasonOf(worker));
    this.refusals = listed
      .filter(reasonOf)
      .map((worker) => `The worker ${worker.name} is refused. ${reasonOf(worker)}`);
    const isOnlyRefused = this.workers.length === 0 && this.refusals.length > 0;
    this.#onlyRefusedSince = isOnlyRefused ? (this.#onlyRefusedSince ?? performance.now()) : undefined;
  }

  /** With no worker at all, a study waits for one. With only refused ones, it pauses with their reasons. */
  requireHope(): void {
    if (performance.now() - (this.#onlyRefusedSince ?? Infinity) > GRACE_MILLISECONDS)
      throw new PopulaceError("workers-refused", `No worker can run this study. ${this.refusals.join(" ")}`);
  }
}
