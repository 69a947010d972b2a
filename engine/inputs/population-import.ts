import { stringify } from "csv-stringify/sync";
import { median } from "simple-statistics";
import { ADULT_AGE, type Column } from "../kernel/people.ts";
import { badFile, readText, type InputFile } from "./files.ts";
import { count } from "../wording.ts";
import type { PopulationDescription } from "./population.ts";
import { readTable, type TableRow } from "./table.ts";

const LARGEST_FILE_BYTES = 200e6;
const MOST_ROWS = 1_000_000;
const MOST_COLUMNS = 200;
const LARGEST_HOUSEHOLD = 100;
const UNREAD_BY_THE_WORLD = /(^|_)(cars?|vehicles?|occupation|job|employed|employment)($|_)/;
const PERSONA = "You are {{name}}.{{#facts}} {{title}}: {{label}}.{{/facts}}";
/** These come before a population's own columns in exports, or have a meaning in the persona's template. */
const RESERVED_IDS = [
  "run",
  "arm",
  "replicate",
  "seed",
  "agent",
  "source_id",
  "name",
  "is",
  "facts",
  "__proto__",
];
const MISSING = /^(na|n\/a|null|nan)?$/i;
const NUMBER = /^[-+−]?\d+([.,]\d+)?(e[-+]?\d{1,2})?$/i;
/** Thousands that cannot be decimals: set off by spaces, more than once, or before another mark. */
const GROUPED = /^[-+−]?\d{1,3}(?:(\s)\d{3}|([.,])\d{3}(?=[.,]))(?:(?:\1\2)\d{3})*(?:(?!\1\2)[.,]\d+)?$/;
/** 1,234 may be a thousand or about one, so its column stays text. */
const MAY_BE_THOUSANDS = /^[-+−]?[1-9]\d{0,2},\d{3}$/;

const ROLES = {
  id: /^((respondent|person|case|source)_?)?id$|^uid$/,
  name: /^(full_?)?name$/,
  age: /^age(_years)?$/,
  household: /^(household|hh)(_?id)?$/,
  longitude: /^(home_?)?(lon|lng|long|longitude)$/,
  latitude: /^(home_?)?(lat|latitude)$/,
};
type Role = keyof typeof ROLES;
const LIMITS: Partial<Record<Role, [low: number, high: number]>> = {
  age: [0, 130],
  longitude: [-180, 180],
  latitude: [-90, 90],
};

interface Source {
  id: string;
  title: string;
  role: Role | undefined;
  cells: string[];
}

const toNumber = (cell: string) => Number(cell.replace(",", ".").replace("−", "-"));

function withoutGrouping(cell: string): string {
  const [, space, mark] = GROUPED.exec(cell) ?? [];
  return cell.replaceAll(space ?? mark ?? "", "");
}

/** A column of kinds of household, such as “couple”, would otherwise put strangers under one roof. */
function countHouseholds(
  file: InputFile,
  rows: TableRow[],
  household: Source,
  home: (Source | undefined)[],
): number {
  const homeOf = (row: number) => home.map((source) => source?.cells[row] ?? "").join("");
  const groups = Map.groupBy(rows.keys(), (row) => household.cells[row] || row);
  for (const [name, members] of groups) {
    const homes = new Set(members.map(homeOf).filter(Boolean)).size;
    if (homes <= 1 && members.length <= LARGEST_HOUSEHOLD) continue;
    const what = homes > 1 ? `${count(homes)} different homes` : `${count(members.length)} members`;
    throw badFile(
      file,
      `gives the household “${name}” ${what}. If ${household.title} holds no ids of households, rename it.`,
    );
  }
  return groups.size;
}

function sourcesOf(file: InputFile, header: string[], rows: TableRow[]): Source[] {
  const ids = new Set(RESERVED_IDS);
  const roles = new Map<Role, string>();
  const all = header.map((heading, index) => {
    const title = heading || `Column ${index + 1}`;
    const stem =
      title
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join("_") ?? `column_${index + 1}`;
    const role = (Object.keys(ROLES) as Role[]).find((each) => ROLES[each].test(stem));
    if (role && roles.has(role))
      throw badFile(file, `has two columns for ${role}: “${roles.get(role)}” and “${title}”. Rename one.`);
    if (role) roles.set(role, title);
    let id = stem;
    for (let copy = 2; ids.has(id); copy++) id = `${stem}_${copy}`;
    ids.add(id);
    return {
      id,
      title,
      role,
      cells: rows.map(({ cells }) => (MISSING.test(cells[index] ?? "") ? "" : cells[index]!)),
    };
  });
  if (roles.has("longitude") !== roles.has("latitude"))
    throw badFile(file, "needs both a longitude and a latitude column, or neither.");
  // R and pandas write the rows' names in a first column with no heading.
  if (header[0] === "" && !roles.has("id")) all[0]!.role = "id";
  return all.filter(
    ({ cells, role }, index) => header[index] !== "" || role === "id" || (index > 0 && cells.some(Boolean)),
  );
}

/** Describes a column, and rewrites its numbers in the one form that is stored. */
function columnOf(file: InputFile, source: Source, rows: TableRow[]): Column {
  const { id, title, role } = source;
  if (role === "household") return { id, title, role };
  const cells = source.cells.map(withoutGrouping);
  const limits = role && LIMITS[role];
  if (limits) {
    const bad = cells.findIndex(
      (cell) =>
        cell !== "" && !(NUMBER.test(cell) && limits[0] <= toNumber(cell) && toNumber(cell) <= limits[1]),
    );
    if (bad >= 0) {
      throw badFile(
        file,
        `has “${cells[bad]}” for ${title} in row ${rows[bad]!.number}, which is no number from ${limits[0]} to ${limits[1]}.`,
      );
    }
  }
  const given = cells.filter(Boolean);
  const isPlainNumber = (cell: string) =>
    NUMBER.test(cell) && !MAY_BE_THOUSANDS.test(cell) && !/^0\d/.test(cell);
  if (!limits && (given.length === 0 || !given.every(isPlainNumber))) return { id, title };

  source.cells = cells.map((cell) => cell && String(toNumber(cell)));
  if (role === "longitude" || role === "latitude") return { id, title, role };
  return {
    id,
    title,
    role: role === "age" ? role : undefined,
    middle: given.length > 0 ? median(given.map(toNumber)) : 0,
  };
}

/** Reads a table with a row for each person. Every column but the id, name, household and home joins the persona. */
export function importPopulation(file: InputFile, title: string) {
  const table = readTable(file, readText(file, LARGEST_FILE_BYTES));
  if (table.header.length > MOST_COLUMNS)
    throw badFile(
      file,
      `has more than the limit of ${MOST_COLUMNS} columns. Keep those that describe a person.`,
    );
  const rows: TableRow[] = [];
  table.forEach((row) => {
    if (rows.push(row) > MOST_ROWS)
      throw badFile(file, `has more than the limit of ${count(MOST_ROWS)} rows.`);
  });
  if (rows.length < 2) throw badFile(file, "needs a header and at least two rows of people.");

  const sources = sourcesOf(file, table.header, rows);
  const withRole = (role: Role) => sources.find((source) => source.role === role);
  const columns = sources
    .filter(({ role }) => role !== "id" && role !== "name")
    .map((source) => columnOf(file, source, rows));
  const records = rows.map((_, row) => [
    withRole("id")?.cells[row] || row + 1,
    ...sources.map(({ cells }) => cells[row]),
  ]);
  const homes = rows.filter(
    (_, row) => withRole("longitude")?.cells[row] && withRole("latitude")?.cells[row],
  ).length;
  const description: Omit<PopulationDescription, "id"> = {
    title,
    credit: `${file.name}, as imported.`,
    idColumn: "source_id",
    nameColumn: withRole("name")?.id,
    persona: PERSONA,
    columns,
  };
  const household = withRole("household");
  const households =
    household && countHouseholds(file, rows, household, [withRole("longitude"), withRole("latitude")]);
  const children = withRole("age")?.cells.filter((age) => age !== "" && Number(age) < ADULT_AGE).length ?? 0;
  const unread = columns.filter(({ id }) => UNREAD_BY_THE_WORLD.test(id)).map((column) => column.title);
  const warnings = [
    children > 0 &&
      `Children, who in a city neither drive nor vote, but otherwise go about alone like adults: ${count(children)}.`,
    unread.length > 0 &&
      `Cars and jobs are drawn from the study's shares. These columns only join the persona: ${unread.join(", ")}.`,
    table.titleRows > 0 && `Rows above the header, which are passed over: ${table.titleRows}.`,
    homes === 0 &&
      "No columns named longitude and latitude give homes, so a city will draw them from its map. If yours are called X and Y, rename them.",
    homes > 0 &&
      homes < rows.length &&
      `People with no home coordinates, who get a home from the map: ${count(rows.length - homes)}.`,
    !withRole("age") && "No column is named age, so everyone counts as an adult of working age.",
  ];
  return {
    description,
    content: Buffer.from(stringify([["source_id", ...sources.map(({ id }) => id)], ...records])),
    counts: { people: rows.length, homes, columns: columns.length, ...(households && { households }) },
    warnings: warnings.filter((warning) => warning !== false),
  };
}
