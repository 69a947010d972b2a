import { readFileSync } from "node:fs";
import { z } from "zod";
import { InputError } from "../errors.ts";
import { assetPath } from "../installation.ts";

const recording = z.strictObject({
  id: z.string(),
  title: z.string(),
  description: z.string(),
  model: z.string(),
  // The rest is the recipe, from which `npm run record` makes the bundle.
  template: z.string(),
  arms: z.array(z.string()),
  values: z.record(z.string(), z.unknown()),
  /** How many agents of each arm's first run are asked the questions. */
  interviewed: z.int(),
  questions: z.array(z.string()),
});
const index = z.strictObject({ version: z.literal(1), recordings: z.array(recording) });

export type Recording = z.output<typeof recording>;

/** Small studies that were run on a real model and are shipped as bundles, to be explored with no download. */
export function readRecordings(): Recording[] {
  return index.parse(JSON.parse(readFileSync(assetPath("recordings", "index.json"), "utf8"))).recordings;
}

export function findRecording(id: string): Recording {
  const all = readRecordings();
  const found = all.find((each) => each.id === id);
  if (found !== undefined) return found;
  const ids = all.map((each) => each.id).join(", ");
  throw new InputError("no-such-recording", `There is no recording “${id}”. The recordings are ${ids}.`);
}

export const recordingPath = ({ id }: Recording) => assetPath("recordings", `${id}.populace-bundle`);
