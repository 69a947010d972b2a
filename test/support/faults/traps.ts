import type { Random } from "../../../engine/kernel/random.ts";

/** Where an engine can be killed: just before a statement that matches, the first or one of the next so many. */
export const PLACES = {
  "making a run's file": { sql: /^(CREATE|ALTER) TABLE/, among: 4 },
  "storing its agents": { sql: /^INSERT INTO (header|map|agents)/, among: 3 },
  "reading it to resume": { sql: /^SELECT (document|source_id|entry|state|content) /, among: 5 },
  "caching an answer": { sql: /INTO answer_cache/, among: 12 },
  "entering an answer": { sql: /^INSERT INTO ledger/, among: 8 },
  "inside a commit": {
    sql: /^(INSERT|REPLACE) INTO (events|states|metrics|journals|surrogate_answers)/,
    among: 4,
  },
  "replacing a checkpoint": { sql: /^(DELETE FROM|INSERT INTO) checkpoints/, among: 4 },
  "ending a commit": { sql: /^COMMIT/, among: 3 },
  "noting progress": { sql: /^UPDATE runs SET progress/, among: 2 },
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

const HASTE = { least: 700, most: 1500 };

export function drawTrap(random: Random, life: { isFirst: boolean; killsLeft: number; hasModel: boolean }) {
  const ofAnswers: Place[] = ["caching an answer", "entering an answer"];
  const barred: Place[] = [
    ...ofAnswers,
    // Traps that a short run does not reach end here often enough.
    "recording a finished run",
    ...(life.isFirst ? (["reading it to resume"] as const) : []),
    ...(life.killsLeft > 1 ? (["recording a finished study"] as const) : []),
  ];
  const places = [
    ...(Object.keys(PLACES) as Place[]).filter((place) => !barred.includes(place)),
    // A model's run spends most of its time on answers.
    ...(life.hasModel ? [...ofAnswers, ...ofAnswers] : []),
  ];
  const place = places[random.below(places.length)]!;
  return {
    place,
    after: random.below(PLACES[place].among),
    // Runs are left for the kills to come.
    position: place === "reading it to resume" ? 0 : random.next() / life.killsLeft,
    haste: random.between(HASTE.least, HASTE.most),
  } satisfies Trap;
}
