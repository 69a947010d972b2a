import { createWriteStream } from "node:fs";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { constants, createGunzip, createGzip } from "node:zlib";
import type { Redis } from "ioredis";

const PIECE_BYTES = 2 ** 20;
const PIECES = "pieces";
/** How long anything of a study waits in Redis for an app that does not come back. */
export const KEPT_SECONDS = 30 * 24 * 3600;

/** Files in Redis, compressed and in pieces, so that none is held whole in memory or blocks the server. */
export class Parcels {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  async #setField(key: string, field: string | number, value: Buffer | number): Promise<void> {
    await Promise.all([this.#redis.hset(key, field, value), this.#redis.expire(key, KEPT_SECONDS)]);
  }

  async put(key: string, content: Readable): Promise<void> {
    let pieces = 0;
    await this.#redis.unlink(key);
    await pipeline(
      content,
      createGzip({ level: constants.Z_BEST_SPEED, chunkSize: PIECE_BYTES }),
      async (zipped) => {
        for await (const piece of zipped) await this.#setField(key, pieces++, piece as Buffer);
      },
    );
    await this.#setField(key, PIECES, pieces);
  }

  /** Nothing, unless all of it is there. Redis may have lost the first pieces in a restart. */
  async #piecesOf(key: string): Promise<number | undefined> {
    const [pieces, fields] = await Promise.all([this.#redis.hget(key, PIECES), this.#redis.hlen(key)]);
    return pieces !== null && fields === Number(pieces) + 1 ? Number(pieces) : undefined;
  }

  async has(key: string): Promise<boolean> {
    return (await this.#piecesOf(key)) !== undefined;
  }

  /** Returns false if the parcel is missing or damaged. */
  async saveAs(key: string, path: string): Promise<boolean> {
    const [redis, pieces] = [this.#redis, await this.#piecesOf(key)];
    if (pieces === undefined) return false;
    let isWhole = true;
    async function* fetchPieces() {
      for (let index = 0; index < pieces! && isWhole; index++) {
        const piece = await redis.hgetBuffer(key, String(index));
        if (piece === null) isWhole = false;
        else yield piece;
      }
    }
    try {
      await pipeline(fetchPieces, createGunzip(), createWriteStream(path, { flush: true }));
      return isWhole;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code?.startsWith("Z_")) return false;
      throw error;
    }
  }
}
