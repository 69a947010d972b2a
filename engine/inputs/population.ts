import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import Papa from "papaparse";
import type { z } from "zod";
import names from "../../assets/populations/names.json" with { type: "json" };
import { assetPath } from "../installation.ts";
import { count, group, text, toggle } from "../kernel/parameters.ts";
import { People, type Attribute, type Column } from "../kernel/people.ts";
import { Random } from "../kernel/random.ts";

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
});

/** What a population's columns mean, and how they read as a person. Each run file keeps a copy. */
export interface PopulationDescription {
  id: string;
  title: string;
  credit: string;
  idColumn: string;
  /** The column that is 1 for women, used to choose a given name. */
  femaleColumn: string;
  /** A Mustache template over the columns' labels. */
  persona: string;
  columns: Column[];
}

interface Table {
  sha256: string;
  rows: Record<string, Attribute>[];
}

const INITIALS = "ABCDEFGHJKLMNOPRSTVW";
const TRIES_FOR_A_NEW_NAME = 10;
const tables = new Map<string, Table>();

export function listPopulations(): PopulationDescription[] {
  return readdirSync(assetPath("populations"))
    .filter((file) => file.endsWith(".csv"))
    .map((file) => assetPath("populations", `${basename(file, ".csv")}.json`))
    .map((path) => JSON.parse(readFileSync(path, "utf8")) as PopulationDescription);
}

function readTable(id: string): Table {
  let table = tables.get(id);
  if (table === undefined) {
    const csv = readFileSync(assetPath("populations", `${id}.csv`), "utf8");
    const options = { header: true, dynamicTyping: true, skipEmptyLines: true };
    table = { sha256: hash("sha256", csv), rows: Papa.parse<Table["rows"][number]>(csv, options).data };
    tables.set(id, table);
  }
  return table;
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

/** A larger sample from the same seed starts with the smaller one. */
export function drawPeople(settings: z.output<typeof populationSettings>, seed: number) {
  const description = listPopulations().find(({ id }) => id === settings.source)!;
  const { sha256, rows } = readTable(description.id);
  const random = new Random(seed, "population");
  let drawn: number[] = [];
  while (drawn.length < settings.agents) {
    drawn = drawn.concat(random.sample(rows.length, settings.agents - drawn.length));
  }

  const taken = new Set<string>();
  const members = drawn.map((rowIndex, agent) => {
    const row = rows[rowIndex]!;
    return {
      sourceId: String(row[description.idColumn]),
      name: drawName(new Random(seed, "name", agent), row[description.femaleColumn] === 1, taken),
      attributes: description.columns.map(({ id }) => row[id] ?? null),
    };
  });
  return { description, sha256, people: new People(description.columns, members) };
}
