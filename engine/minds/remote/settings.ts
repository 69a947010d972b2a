import { z } from "zod";
import type { ServerAbilities } from "../language-model.ts";
import { LONGEST_MODEL_NAME } from "./replies.ts";

const LONGEST_ADDRESS = 2000;
const LONGEST_KEY = 4096;

/** `fetch` waits no longer than this timeout for a reply to begin. */
export const MOST = { endpoints: 64, concurrency: 256, timeoutSeconds: 300, price: 10_000 };
export const DEFAULTS = { concurrency: 4, timeoutSeconds: 60, keyVariable: "POPULACE_API_KEY" };

const price = z.number().min(0).max(MOST.price).default(0);

/** What the user says of a server, or of a pool of servers with one model. */
export const serverSettings = z.strictObject({
  endpoints: z
    .array(
      z.strictObject({
        address: z.string().max(LONGEST_ADDRESS),
        concurrency: z.int().min(1).max(MOST.concurrency).default(DEFAULTS.concurrency),
      }),
    )
    .min(1)
    .max(MOST.endpoints),
  /** Empty, for the only model that is served. */
  model: z.string().trim().max(LONGEST_MODEL_NAME).default(""),
  /** The name is limited, so that no other kind of secret can be sent by it. Empty means none. */
  keyVariable: z
    .string()
    .regex(/^(\w{0,50}API_KEY\w{0,50})?$/, "must have API_KEY in its name")
    .default(DEFAULTS.keyVariable),
  timeoutSeconds: z.number().positive().max(MOST.timeoutSeconds).default(DEFAULTS.timeoutSeconds),
  inputPrice: price,
  outputPrice: price,
});

export type ServerSettings = z.output<typeof serverSettings>;

/** `fetch` would refuse anything else, with an error that shows it. */
export const apiKey = z
  .string()
  .trim()
  .max(LONGEST_KEY)
  .regex(/^[!-~]+$/, "must be printable ASCII with no spaces");

/** What an endpoint was found to serve. It is fixed from then on, so that no study changes its method midway. */
export interface Profile {
  model: string;
  build: string;
  /** Whether the server has a list of models that the key may read, with this one on it. */
  isListed: boolean;
  /** The name in its replies, which for a hosted model often has a date. */
  answersAs: string | null;
  abilities: ServerAbilities;
}

export interface SavedServer extends ServerSettings, Profile {
  reference: string;
  sha256: string;
  /** Random, since two servers may give different weights one name. Their answers are then cached apart. */
  salt: string;
}
