import type { People } from "../../kernel/people.ts";
import type { Parameters } from "./parameters.ts";
import { LEVELS, type Level } from "./stances.ts";

/** All that a listener knows of a speaker, besides their stance. */
export interface Standing {
  education: Level;
  income: Level;
}

export interface Standings {
  /** Those that some profile has. */
  kinds: Standing[];
  /** For each profile, the index of its kind. */
  ofProfile: Uint8Array;
}

/** By thirds of the profiles, with equal values kept together. A column of two values has no middle. */
function levelsIn(people: People, column: string): Level[] {
  const values = people.members.map((_, profile) => people.attribute(profile, column));
  const known = values.filter((value) => typeof value === "number").sort((a, b) => a - b);
  const groups = [...Map.groupBy(known, (value) => value)];
  const levels = new Map<unknown, Level>();
  let below = 0;
  for (const [index, [value, { length }]] of groups.entries()) {
    const third = Math.floor((3 * (below + length / 2)) / known.length);
    levels.set(value, LEVELS[groups.length === 2 ? 2 * index : third]!);
    below += length;
  }
  return values.map((value) => levels.get(value) ?? "unknown");
}

export function standingsOf(people: People, parameters: Parameters): Standings {
  const incomes = levelsIn(people, parameters.income);
  const codes = levelsIn(people, parameters.education).map(
    (education, profile) => LEVELS.indexOf(education) * LEVELS.length + LEVELS.indexOf(incomes[profile]!),
  );
  const present = [...new Set(codes)].sort((a, b) => a - b);
  return {
    kinds: present.map((code) => ({
      education: LEVELS[Math.floor(code / LEVELS.length)]!,
      income: LEVELS[code % LEVELS.length]!,
    })),
    ofProfile: Uint8Array.from(codes, (code) => present.indexOf(code)),
  };
}
