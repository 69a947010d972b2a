import { setImmediate as letOthersWork } from "node:timers/promises";
import { fileWriter, ParquetWriter, schemaFromColumnData } from "hyparquet-writer";
import type { Cell } from "./csv.ts";

/** A row group ends at about this size in memory, however wide its rows are. */
const GROUP_BYTES = 16_000_000;
const CELL_BYTES = 8;
const ROWS_BETWEEN_PAUSES = 20_000;
const NUMBER_TYPES = ["INT32", "INT64", "DOUBLE"] as const;

type ColumnType = (typeof NUMBER_TYPES)[number] | "BOOLEAN" | "STRING";

function typeOf(cell: Cell): ColumnType {
  if (typeof cell === "boolean") return "BOOLEAN";
  if (typeof cell !== "number") return "STRING";
  if ((cell | 0) === cell) return "INT32";
  return Number.isSafeInteger(cell) ? "INT64" : "DOUBLE";
}

/** The narrowest type that holds both. */
function common(a: ColumnType | undefined, b: ColumnType): ColumnType {
  if (a === undefined || a === b) return b;
  const ranks = [a, b].map((type) => NUMBER_TYPES.findIndex((each) => each === type));
  return ranks.includes(-1) ? "STRING" : NUMBER_TYPES[Math.max(...ranks)]!;
}

async function typesOf(columns: string[], records: Iterable<Cell[]>): Promise<ColumnType[]> {
  const types: (ColumnType | undefined)[] = columns.map(() => undefined);
  let rows = 0;
  for (const record of records) {
    for (const [index, cell] of record.entries()) {
      if (cell !== null && cell !== undefined) types[index] = common(types[index], typeOf(cell));
    }
    if (++rows % ROWS_BETWEEN_PAUSES === 0) await letOthersWork();
  }
  return types.map((type) => type ?? "STRING");
}

function stored(cell: Cell, type: ColumnType) {
  if (cell === null || cell === undefined) return null;
  if (type === "INT64") return BigInt(cell);
  // An event's field may be a list, which is written as JSON here as in CSV.
  return type === "STRING" && typeof cell !== "string" ? JSON.stringify(cell) : cell;
}

function* groupsOf(records: Iterable<Cell[]>): Iterable<Cell[][]> {
  let [group, bytes] = [[] as Cell[][], 0];
  for (const record of records) {
    group.push(record);
    for (const cell of record) bytes += CELL_BYTES + (typeof cell === "string" ? cell.length : 0);
    if (bytes < GROUP_BYTES) continue;
    yield group;
    [group, bytes] = [[], 0];
  }
  if (group.length > 0) yield group;
}

/** Reads the records twice, since a column's type must be known before its first row group is written. */
export async function writeParquet(path: string, columns: string[], records: () => Iterable<Cell[]>) {
  const types = await typesOf(columns, records());
  const byColumn = (group: Cell[][]) =>
    types.map((type, index) => ({
      name: columns[index]!,
      type,
      data: group.map((record) => stored(record[index], type)),
    }));
  const schema = schemaFromColumnData({ columnData: byColumn([]) });
  const file = new ParquetWriter({ writer: fileWriter(path), schema });
  for (const group of groupsOf(records())) {
    await file.write({ columnData: byColumn(group), rowGroupSize: group.length });
    await letOthersWork();
  }
  await file.finish();
}
