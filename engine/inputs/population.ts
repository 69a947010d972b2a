import { hash } from "node:crypto";
import Papa from "papaparse";
import type { z } from "zod";
import names from "../../assets/populations/names.json" with { type: "json" };
import { count, group, quantity, text, toggle } from "../kernel/parameters.ts";
import { ADULT_AGE, People, type Attribute, type Column, type Occupation } from "../kernel/people.ts";
import { Random } from "../kernel/random.ts";
import { characterSettings } from "./characters.ts";
import type { Input } from "./input.ts";

const INITIALS = "ABCDEFGHJKLMNOPRSTVW";
const TRIES_FOR_A_NEW_NAME = 10;
const AGES = { adult: ADULT_AGE, lastStudent: 24, retired: 65 };

const share = { min: 0, max: 1, advanced: true };

export const populationSettings = group("People", "The survey respondents whom the agents play.", {
  agents: count({
    title: "Agents",
    description: "Respondents are drawn at random. One appears twice only when all have been used.",
    min: 2,
    max: 100_000,
    default: 100,
  }),
  source: text({
    title: "Population",
    description: "The survey to draw from.",
    names: "population",
    default: "cces-2016",
  }),
  fixed: toggle({
    title: "Same people in every replicate",
    description: "Off, each replicate draws new people, so that intervals include sampling.",
    default: false,
  }),
  householdSize: quantity({
    title: "Mean household size",
    description: "Respondents are grouped at random, unless the population gives households or homes.",
    min: 1,
    max: 8,
    default: 1.9,
    advanced: true,
  }),
  studentShare: quantity({
    title: "Share studying",
    description: `Of those aged ${AGES.adult} to ${AGES.lastStudent}. Anyone younger goes to school.`,
    ...share,
    default: 0.4,
  }),
  workerShare: quantity({
    title: "Share working",
    description: `Of the other adults under ${AGES.retired}.`,
    ...share,
    default: 0.72,
  }),
  characters: characterSettings,
});
type Settings = z.output<typeof populationSettings>;

/** What a population's columns mean, and how they read as a person. Each run file keeps a copy. */
export interface PopulationDescription {
  id: string;
  title: string;
  credit: string;
  idColumn: string;
  /** Agents are named from a column of names, or else by the column that is 1 for women, or else by number. */
  nameColumn?: string;
  femaleColumn?: string;
  /** A Mustache template over the columns' labels. */
  persona: string;
  columns: Column[];
}

type Row = Record<string, Attribute>;

const isNumeric = ({ middle, role }: Column) =>
  middle !== undefined || role === "longitude" || role === "latitude";

let last: { sha256: string; rows: Row[] } | undefined;

/** A population's content is clean CSV, with the columns' ids for a header. */
export function rowsOf({ description, content }: Input<PopulationDescription>) {
  const sha256 = hash("sha256", content);
  if (last?.sha256 === sha256) return last;
  const numeric = new Set(description.columns.filter(isNumeric).map(({ id }) => id));
  const transform = (cell: string, column: string | number) => {
    if (cell === "") return null;
    return numeric.has(String(column)) ? Number(cell) : cell;
  };
  const options = { header: true, delimiter: ",", skipEmptyLines: true, transform };
  last = { sha256, rows: Papa.parse<Row>(new TextDecoder().decode(content), options).data };
  return last;
}

/** Agents know each other by name, so a name repeats only in a society that has nearly used them all. */
function drawName(random: Random, isFemale: boolean, taken: Set<string>): string {
  const given = isFemale ? names.female : names.male;
  for (let tries = 1; ; tries++) {
    const name = `${given[random.below(given.length)]} ${INITIALS[random.below(INITIALS.length)]}.`;
    if (taken.has(name) && tries < TRIES_FOR_A_NEW_NAME) continue;
    taken.add(name);
    return name;
  }
}

/** Someone of unknown age counts as a working-age adult. */
function drawOccupation(random: Random, age: Attribute, { studentShare, workerShare }: Settings): Occupation {
  const [studies, works] = [random.next() < studentShare, random.next() < workerShare];
  if (typeof age === "number" && (age < AGES.adult || (age <= AGES.lastStudent && studies))) return "student";
  return works && Number(age) < AGES.retired ? "worker" : "none";
}

/** For each agent, a key that they share with the rest of their household. */
function householdKeys(
  drawn: Row[],
  respondents: number,
  columns: Column[],
  settings: Settings,
  seed: number,
): string[] {
  const given = columns.find(({ role }) => role === "household");
  const hasHomes = columns.some(({ role }) => role === "longitude");
  let [first, next] = [0, 0];
  return drawn.map((row, agent) => {
    const id = given && row[given.id];
    // A respondent who is drawn again belongs to a copy of their household.
    if (id) return `${Math.floor(agent / respondents)} ${id}`;
    if (given || hasHomes) return String(agent);
    if (agent === next)
      [first, next] = [
        agent,
        agent + 1 + new Random(seed, "household", agent).poisson(settings.householdSize - 1),
      ];
    return String(first);
  });
}

/** Where the population gives households, they are drawn whole, but for the last. */
function drawRows(rows: Row[], columns: Column[], agents: number, seed: number): Row[] {
  const given = columns.find(({ role }) => role === "household");
  const groups = given && [...Map.groupBy(rows, (row) => row[given.id] ?? row).values()];
  const random = new Random(seed, "population");
  let drawn: Row[] = [];
  while (drawn.length < agents) {
    const chosen = random.sample((groups ?? rows).length, agents - drawn.length);
    drawn = drawn.concat(chosen.flatMap((index) => groups?.[index] ?? [rows[index]!]));
  }
  return drawn.slice(0, agents);
}

/** A larger sample from the same seed starts with the smaller one. Respondents whose id passes `isWanted` come first. */
export function drawPeople(
  population: Input<PopulationDescription>,
  settings: Settings,
  seed: number,
  isWanted?: (id: string) => boolean,
) {
  const { columns, idColumn, nameColumn, femaleColumn } = population.description;
  const { sha256, rows } = rowsOf(population);
  const candidates = drawRows(rows, columns, Math.max(settings.agents, isWanted ? rows.length : 0), seed);
  const rank = (row: Row) => Number(isWanted?.(String(row[idColumn])) ?? 0);
  const drawn = candidates
    .slice(0, rows.length)
    .sort((a, b) => rank(b) - rank(a))
    .concat(candidates.slice(rows.length))
    .slice(0, settings.agents);

  const keys = householdKeys(drawn, rows.length, columns, settings, seed);
  const households = new Map([...new Set(keys)].map((key, household) => [key, household]));
  const ageColumn = columns.find(({ role }) => role === "age")?.id ?? "";
  const taken = new Set<string>();
  const nameOf = (row: Row, agent: number) =>
    femaleColumn === undefined
      ? String(row[nameColumn ?? ""] ?? `Resident ${agent}`)
      : drawName(new Random(seed, "name", agent), row[femaleColumn] === 1, taken);
  const members = drawn.map((row, agent) => ({
    sourceId: String(row[idColumn]),
    name: nameOf(row, agent),
    household: households.get(keys[agent]!)!,
    occupation: drawOccupation(new Random(seed, "occupation", agent), row[ageColumn] ?? null, settings),
    attributes: columns.map(({ id }) => row[id] ?? null),
  }));
  return { sha256, people: new People(columns, members) };
}
