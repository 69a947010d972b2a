import type { z } from "zod";
import names from "../../assets/populations/names.json" with { type: "json" };
import { count, group, quantity, text, toggle } from "../kernel/parameters.ts";
import { ADULT_AGE, People, type Attribute, type Column, type Occupation } from "../kernel/people.ts";
import { Random } from "../kernel/random.ts";
import { characterSettings } from "./characters.ts";
import { frameOf, withMeanOne } from "./frame.ts";
import type { Input } from "./input.ts";
import { drawByWeight, drawEvenly, unitsOf, type Drawn } from "./people/draw-rows.ts";
import type { Genders } from "./people/genders.ts";
import { respondentsOf, type Respondents } from "./people/respondents.ts";
import { samplingSettings } from "./people/sampling.ts";

/** So many can be drawn one by one. A crowd holds more agents, who share the people as profiles. */
export const MOST_PEOPLE = 100_000;
const MOST_AGENTS = 2_000_000_000;
const INITIALS = "ABCDEFGHJKLMNOPRSTVW";
const TRIES_FOR_A_NEW_NAME = 10;
const AGES = { adult: ADULT_AGE, lastStudent: 24, retired: 65 };

const share = { min: 0, max: 1, advanced: true };

export const populationSettings = group("People", "The survey respondents whom the agents play.", {
  agents: count({
    title: "Agents",
    description:
      "Respondents are drawn at random. Without weights, one appears twice only when all have been used. At most 100,000, except in a crowd.",
    min: 2,
    max: MOST_AGENTS,
    default: 100,
  }),
  source: text({
    title: "Population",
    description: "The survey to draw from.",
    names: "population",
    default: "cces-2016",
  }),
  ...samplingSettings,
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
  /** Agents are named from a column of names, or else by their gender, or else by number. */
  nameColumn?: string;
  /** It is 1 for women. Imported populations have `genders` instead. */
  femaleColumn?: string;
  genders?: Genders;
  /** The column is not among `columns`, since it says nothing about a person. */
  weight?: { column: string; title: string };
  /** The published survey that the file was recognised as. */
  survey?: string;
  /** The file that it was imported from: its name, with no folder, and the hash of its bytes. */
  source?: { name: string; sha256: string };
  /** Only for content that is stored by column. Other content is CSV. */
  packed?: { people: number; sha256: string };
  /** A Mustache template over the columns' labels. */
  persona: string;
  columns: Column[];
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
  drawn: Drawn[],
  given: Attribute[] | undefined,
  columns: Column[],
  settings: Settings,
  seed: number,
): string[] {
  const hasHomes = columns.some(({ role }) => role === "longitude");
  let [first, next] = [0, 0];
  return drawn.map(({ place, copy }, agent) => {
    if (given?.[place]) return `${copy} ${given[place]}`;
    if (given || hasHomes) return String(agent);
    if (agent === next)
      [first, next] = [
        agent,
        agent + 1 + new Random(seed, "household", agent).poisson(settings.householdSize - 1),
      ];
    return String(first);
  });
}

/** Someone who is neither a woman nor a man gets a name from either list. */
function namer(
  respondents: Respondents,
  { nameColumn, femaleColumn, genders }: PopulationDescription,
  seed: number,
) {
  const taken = new Set<string>();
  return (row: number, agent: number): string => {
    const random = new Random(seed, "name", agent);
    if (femaleColumn) return drawName(random, respondents.reader(femaleColumn)(row) === 1, taken);
    const own = nameColumn ? respondents.reader(nameColumn)(row) : null;
    if (own !== null || genders === undefined) return String(own ?? `Resident ${agent}`);
    const gender = respondents.reader(genders.column)(row);
    const isFemale =
      genders.women.includes(gender) || (!genders.men.includes(gender) && random.next() < 1 / 2);
    return drawName(random, isFemale, taken);
  };
}

/**
 * Who is drawn from the frame, and what each counts for unless all count alike. Respondents whose id passes `isWanted`
 * come first. They are wanted as individuals, so their weights cannot apply in the draw.
 */
export function drawSample(
  population: Input<PopulationDescription>,
  settings: Settings,
  seed: number,
  isWanted?: (id: string) => boolean,
) {
  const frame = frameOf(population, settings);
  const column = population.description.columns.find(({ role }) => role === "household");
  const households = column && frame.valuesOf(column.id);
  const units = unitsOf(frame, households);
  if (frame.isWeighted && settings.draw === "sample" && !isWanted)
    return { frame, households, drawn: drawByWeight(units, frame.weights, settings.agents, seed) };
  const drawn = drawEvenly(
    units,
    settings.agents,
    seed,
    isWanted && ((place) => isWanted(frame.ids[place]!)),
  );
  const weights = withMeanOne(Float64Array.from(drawn, ({ place }) => frame.weights[place]!));
  return { frame, households, drawn, weights: frame.isWeighted ? weights : undefined };
}

/** A larger sample from the same seed starts with the smaller one. */
export function drawPeople(
  population: Input<PopulationDescription>,
  settings: Settings,
  seed: number,
  isWanted?: (id: string) => boolean,
) {
  const { columns } = population.description;
  const respondents = respondentsOf(population);
  const { frame, households: given, drawn, weights } = drawSample(population, settings, seed, isWanted);
  const keys = householdKeys(drawn, given, columns, settings, seed);
  const households = new Map([...new Set(keys)].map((key, household) => [key, household]));
  const readers = columns.map(({ id }) => respondents.reader(id));
  const ageAt = columns.findIndex(({ role }) => role === "age");
  const nameOf = namer(respondents, population.description, seed);
  const members = drawn.map(({ place }, agent) => {
    const row = frame.rows[place]!;
    const attributes = readers.map((valueOf) => valueOf(row));
    return {
      sourceId: frame.ids[place]!,
      name: nameOf(row, agent),
      household: households.get(keys[agent]!)!,
      occupation: drawOccupation(new Random(seed, "occupation", agent), attributes[ageAt] ?? null, settings),
      attributes,
      ...(weights && { weight: weights[agent] }),
    };
  });
  return { sha256: respondents.sha256, people: new People(columns, members) };
}
