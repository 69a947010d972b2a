import { ADULT_AGE } from "../../kernel/people.ts";
import { count } from "../../wording.ts";
import { textAt } from "./cells.ts";
import { missingTest } from "./coding.ts";
import { gendersIn } from "./genders.ts";
import { namesWeight } from "./headings.ts";
import { isTrait } from "./legend.ts";
import type { MappedTable } from "./mapped-table.ts";
import { keyOf } from "./numbers.ts";
import { someOf } from "./proposal-notes.ts";
import { MOST_PERSONA_COLUMNS } from "./propose.ts";
import { placesOf } from "./sheet.ts";

const EXAMPLES = 5;
const UNREAD_BY_THE_WORLD = /(^|_)(cars?|vehicles?|occupation|job|employed|employment)($|_)/;

export function countsOf(table: MappedTable) {
  const { rows, columns, badRows } = table;
  const [longitude, latitude] = [table.withRole("longitude"), table.withRole("latitude")];
  const hasHome = (row: number) =>
    typeof longitude?.at(row) === "number" && typeof latitude?.at(row) === "number";
  const weightOf = table.weightReader();
  const households = table.households()?.size;
  const isOwn = (role: string) => ["id", "name", "weight", "friends"].includes(role);
  return {
    people: rows.length,
    homes: rows.filter(hasHome).length,
    columns: columns.filter(({ mapping }) => !isOwn(mapping.role)).length,
    ...(households && { households }),
    ...(table.withRole("weight") && { withoutWeight: rows.filter((row) => weightOf(row) === 0).length }),
    ...(badRows.length > 0 && { badRows: badRows.length }),
  };
}

/** What is allowed, but worth knowing before the people are used. */
export function warningsAbout(table: MappedTable): string[] {
  const { rows, columns, sheet } = table;
  const { people, homes, withoutWeight = 0 } = countsOf(table);
  const [age, gender, weight] = [table.withRole("age"), table.withRole("gender"), table.withRole("weight")];
  const children = rows.filter((row) => Number(age?.at(row) ?? ADULT_AGE) < ADULT_AGE).length;
  const persona = columns.filter(({ mapping }) => mapping.use === "persona" && isTrait(mapping.role));
  const unread = persona.filter(({ id }) => UNREAD_BY_THE_WORLD.test(id)).map(({ mapping }) => mapping.title);
  const weightless = rows.filter((row) => weight && !weight.at(row)).map((row) => sheet.lines[row]!);
  const unusedWeights = columns
    .filter(({ kind, mapping }) => kind === "number" && mapping.use === "kept" && namesWeight(mapping.name))
    .map(({ mapping }) => mapping.name);
  return [
    !weight &&
      unusedWeights.length > 0 &&
      `No column has the role Weight, so everyone counts alike. These may be survey weights: ${someOf(unusedWeights)}.`,
    withoutWeight > 0 &&
      `People with no weight in ${weight!.mapping.name}, or 0, whom studies leave out: ${count(withoutWeight)} (${placesOf(sheet.unit, weightless)}).`,
    persona.length === 0 && "No column is in the persona, so a model will know agents only by name.",
    persona.length > MOST_PERSONA_COLUMNS &&
      `The persona has ${count(persona.length)} columns, which a model must read for every agent.`,
    gender &&
      !table.withRole("name") &&
      !gendersIn(gender) &&
      `Agents are named by number, until the answers of ${gender.mapping.name} have labels such as Woman and Man.`,
    children > 0 &&
      `Children, who in a city neither drive nor vote, but otherwise go about alone like adults: ${count(children)}.`,
    unread.length > 0 &&
      `Cars and jobs are drawn from the study's shares. These columns only join the persona: ${unread.join(", ")}.`,
    homes === 0 && "No columns give a home's longitude and latitude, so a city will draw homes from its map.",
    homes > 0 &&
      homes < people &&
      `People with no home coordinates, who get a home from the map: ${count(people - homes)}.`,
    !age && "No column gives the age, so everyone counts as an adult of working age.",
  ].filter((warning) => typeof warning === "string");
}

/** How the good rows answer one column. Shares are weighted, and are of those who gave an answer. */
export function distributionOf(table: MappedTable, name: string) {
  const column = table.columns.find(({ mapping }) => mapping.name === name);
  if (column === undefined) return null;
  const { answers, decimalMark } = column.mapping;
  const tallies = new Map(answers.map(({ value }) => [value, { value, rows: 0, weight: 0 }]));
  const keys = column.cells.texts.map((text) => keyOf(text, decimalMark));
  const weightOf = table.weightReader();
  let [answered, total, least, most] = [0, 0, Infinity, -Infinity];
  const isMissing = missingTest(column.mapping);
  const examples = new Set<string>();
  for (const row of table.rows) {
    const [value, weight] = [column.at(row), weightOf(row)];
    const tally = tallies.get(keys[column.cells.codes[row]!]!);
    if (tally) tally.rows++;
    if (value === null) continue;
    if (tally) tally.weight += weight;
    if (examples.size < EXAMPLES) examples.add(textAt(column.cells, row));
    [answered, total] = [answered + 1, total + weight];
    [least, most] = [Math.min(least, Number(value)), Math.max(most, Number(value))];
  }
  return {
    name,
    id: column.id,
    answered,
    missing: table.rows.length - answered,
    examples: [...examples],
    numbers: column.kind === "number" && answered > 0 ? { least, most } : null,
    answers: [...tallies.values()].map(({ value, rows, weight }) => ({
      value,
      rows,
      share: weight / (total || 1),
      isMissing: isMissing(value),
    })),
  };
}
