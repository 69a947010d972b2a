import type { Random } from "../../../engine/kernel/random.ts";

/** Where an engine can be killed: just before a statement that matches, the first or one of the next so many. */
export const PLACES = {
  "making a run's file": { sql: /^(CREATE|ALTER) TABLE/, among: 4 },
  "storing its agents": { sql: /^INSERT INTO (header|map|agents)/, among: 3 },
  "reading it to resume": { sql: /^SELECT (document|source_id|entry|state|content) /, among: 5 },
  "caching an answer": { sql: /INTO answer_cache/, among: 16 },
  "entering an answer": { sql: /^INSERT INTO ledger/, among: 12 },
  "inside a commit": {
    sql: /^(INSERT|REPLACE) INTO (events|states|metrics|journals|surrogate_answers)/,
    among: 6,
  },
  "replacing a checkpoint": { sql: /^(DELETE FROM|INSERT INTO) checkpoints/, among: 6 },
  "ending a commit": { sql: /^COMMIT/, among: 5 },
  "noting progress": { sql: /^UPDATE runs SET progress/, among: 3 },
  "recording a finished run": { sql: /^UPDATE runs SET result/, among: 1 },
  "recording a finished study": { sql: /^UPDATE studies SET state/, among: 1 },
};
export type Place = keyof typeof PLACES;

export interface Trap {
  place: Place;
  /** How many matching statements pass first. If the run has fewer, it is killed before its result is recorded. */
  after: number;
  /** Which of the unfinished runs, from 0 to 1. */
  position: number;
  /** How fast the run's clock goes, which settles where its checkpoints fall. */
  haste: number;
  /** For the canary: the open transaction is committed first, as if commits were not atomic. */
  tears?: boolean;
}

/** A trap as the threads get it. Without a run, all have finished. */
export interface SetTrap extends Trap {
  run: string | undefined;
}

/** What a victim prints. */
export interface Testimony {
  /** Of the study, as it found it. */
  status: string;
  /** Whether it took up a run from a checkpoint. */
  hadCheckpoint?: true;
  place: Place;
}

const HASTE = { least: 300, most: 900 };

export function drawTrap(random: Random, life: { isFirst: boolean; killsLeft: number; hasModel: boolean }) {
  const barred: Place[] = [
    ...(life.isFirst ? (["reading it to resume"] as const) : []),
    ...(life.killsLeft > 1 ? (["recording a finished study"] as const) : []),
    ...(life.hasModel ? [] : (["caching an answer", "entering an answer"] as const)),
  ];
  const places = (Object.keys(PLACES) as Place[]).filter((place) => !barred.includes(place));
  const place = places[random.below(places.length)]!;
  return {
    place,
    after: random.below(PLACES[place].among),
    // Runs are left for the kills to come.
    position: place === "reading it to resume" ? 0 : random.next() / life.killsLeft,
    haste: random.between(HASTE.least, HASTE.most),
  } satisfies Trap;
}
