import { hash } from "node:crypto";
import { stringify } from "csv-stringify/sync";
import type { Column } from "../../kernel/people.ts";
import { count } from "../../wording.ts";
import { badFile } from "../files.ts";
import type { PopulationDescription } from "../population.ts";
import { EMPTY, textAt } from "./cells.ts";
import { gendersIn } from "./genders.ts";
import { isTrait } from "./legend.ts";
import type { MappedColumn, MappedTable } from "./mapped-table.ts";
import { countsOf, warningsAbout } from "./review.ts";
import { packColumns, type StoredColumn } from "./stored.ts";

const PERSONA = "You are {{name}}.{{#facts}} {{title}}: {{label}}.{{/facts}}";
const ID_COLUMN = "source_id";
const BAD_ROWS_NAMED = { refusing: 10, leavingOut: 1000 };
/** The median of a longer column is that of this many rows, evenly spaced. */
const ROWS_FOR_A_MEDIAN = 10_000;

/** The median, unless that is the least or the greatest value, which would leave one side empty. */
function middleOfNumbers(column: MappedColumn, rows: number[]): number {
  const step = Math.ceil(rows.length / ROWS_FOR_A_MEDIAN);
  const given: number[] = [];
  for (let place = 0; place < rows.length; place += step) {
    const value = column.at(rows[place]!);
    if (typeof value === "number") given.push(value);
  }
  const values = Float64Array.from(given).sort();
  const median = middleOf(values);
  if (median === values[0]) return (median + (values.find((value) => value > median) ?? median)) / 2;
  return median === values.at(-1) ? (median + values.findLast((value) => value < median)!) / 2 : median;
}

const middleOf = (sorted: ArrayLike<number>) =>
  ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;

function describe(column: MappedColumn, rows: number[]): Column[] {
  const { id, kind, labels, mapping } = column;
  const { role, use } = mapping;
  const title = mapping.title || mapping.name;
  if (role === "household" || role === "longitude" || role === "latitude") return [{ id, title, role }];
  if (!isTrait(role)) return [];
  return [
    {
      id,
      title,
      ...(labels && { labels }),
      ...(kind === "ordered" && { middle: middleOf(Object.keys(labels!).map(Number)) }),
      ...(kind === "number" && { middle: middleOfNumbers(column, rows) }),
      ...(role === "age" && { role }),
      ...((use === "kept" || use === "heldOut") && { use }),
    },
  ];
}

function missingIn(column: MappedColumn, rows: number[]): StoredColumn["missing"] {
  const { cells, mapping } = column;
  if (mapping.missing.length === 0 && !mapping.negativeIsMissing) return undefined;
  const places = rows
    .keys()
    .filter((place) => cells.codes[rows[place]!] !== EMPTY && column.at(rows[place]!) === null);
  return [...Map.groupBy(places, (place) => textAt(cells, rows[place]!))];
}

function stored(column: MappedColumn, rows: number[]): StoredColumn {
  const { id, cells, meanings } = column;
  if (cells.numbers)
    return {
      id,
      list: null,
      cellBytes: 8,
      cellAt: (row) => Number(column.at(rows[row]!) ?? NaN),
      missing: missingIn(column, rows),
    };
  return {
    id,
    list: { texts: cells.texts, meanings: meanings.map((meaning) => meaning ?? null) },
    cellBytes: cells.codes.BYTES_PER_ELEMENT as 1 | 2 | 4,
    cellAt: (row) => cells.codes[rows[row]!]!,
  };
}

function badRowsInWords({ badRows, sheet }: MappedTable, most: number): string[] {
  const named = badRows.slice(0, most).map(({ line, problem }) => `${sheet.unit} ${line} ${problem}`);
  return badRows.length > most ? [...named, `and ${count(badRows.length - most)} more`] : named;
}

/** A table of edges, from each person to the friends whom they list. */
function friendships(table: MappedTable): string | undefined {
  const [friends, idOf] = [table.withRole("friends"), table.idReader()];
  const edges = table.rows.flatMap((row) =>
    (String(friends?.at(row) ?? "").match(/[^,;[\]'"\s]([^,;[\]'"]*[^,;[\]'"\s])?/g) ?? []).map((id) => [
      idOf(row),
      id,
    ]),
  );
  return edges.length > 0 ? stringify([["source", "target"], ...edges]) : undefined;
}

export function buildPopulation(
  table: MappedTable,
  about: Pick<PopulationDescription, "title" | "credit" | "survey" | "source">,
) {
  const { sheet, mapping, columns, rows, badRows } = table;
  if (badRows.length > 0 && !mapping.leaveOutBadRows) {
    const list = badRowsInWords(table, BAD_ROWS_NAMED.refusing).join("; ");
    throw badFile(
      sheet.file,
      `has bad rows: ${list}. Mend them, or leave them out (in a terminal, with --skip-bad-rows).`,
    );
  }
  const problem = table.problem();
  if (problem) throw problem;

  const ids = { texts: [], meanings: rows.map(table.idReader()) };
  const content = packColumns(rows.length, { ...mapping, columns: columns.map((column) => column.mapping) }, [
    { id: ID_COLUMN, list: ids, cellBytes: 4, cellAt: (row) => row },
    ...columns.map((column) => stored(column, rows)),
  ]);
  const [gender, weight] = [table.withRole("gender"), table.withRole("weight")];
  const description: Omit<PopulationDescription, "id"> = {
    ...about,
    idColumn: ID_COLUMN,
    nameColumn: table.withRole("name")?.id,
    genders: gender && gendersIn(gender),
    weight: weight && { column: weight.id, title: weight.mapping.name },
    persona: PERSONA,
    columns: columns.flatMap((column) => describe(column, rows)),
    packed: { people: rows.length, sha256: hash("sha256", content) },
  };
  const leftOut = badRowsInWords(table, BAD_ROWS_NAMED.leavingOut).map((row) => `Left out: ${row}.`);
  const warnings = [...leftOut, ...warningsAbout(table)];
  return { description, content, counts: countsOf(table), warnings, friendships: friendships(table) };
}
