import { existsSync } from "node:fs";
import Database from "better-sqlite3";
import { DAMAGED_FILE, InputError, isDamage, isDiskFull, messageOf, PopulaceError } from "../errors.ts";

export type Connection = Database.Database;

export interface Format {
  name: string;
  /** SQLite's `application_id`, which tells this format from other databases. */
  applicationId: number;
  /** Migration n takes a file from version n to n + 1. A released migration is never edited. */
  migrations: string[];
  /** Whether rows get deleted, so that a new file should be able to give their room back. */
  shrinks?: boolean;
}

function migrate(database: Connection, format: Format, mayBeNew: boolean): void {
  const read = (pragma: string) => database.pragma(pragma, { simple: true }) as number;
  const isNew = read("schema_version") === 0;
  if (isNew && !mayBeNew)
    throw new PopulaceError(DAMAGED_FILE, `The ${format.name} ${database.name} is empty.`);
  if (!isNew && read("application_id") !== format.applicationId) {
    throw new InputError("wrong-format", `${database.name} is not a Populace ${format.name}.`);
  }
  if (read("user_version") > format.migrations.length) {
    throw new InputError("newer-format", `${database.name} was made by a newer Populace. Update to open it.`);
  }
  if (read("user_version") === format.migrations.length) return;

  if (isNew && format.shrinks) database.pragma("auto_vacuum = INCREMENTAL");
  database.pragma("journal_mode = WAL");
  const upgrade = database.transaction(() => {
    // Read again under the lock, as another process may have got here first.
    for (const migration of format.migrations.slice(read("user_version"))) database.exec(migration);
    database.pragma(`application_id = ${format.applicationId}`);
    database.pragma(`user_version = ${format.migrations.length}`);
  });
  upgrade.immediate();
}

/** Opens a file and brings it to the current version. A newer or foreign file is refused untouched. */
export function openDatabase(path: string, format: Format, options?: Database.Options): Connection {
  let database: Connection | undefined;
  try {
    database = new Database(path, options);
    migrate(database, format, !options?.fileMustExist);
    database.pragma("synchronous = NORMAL");
    database.pragma("foreign_keys = ON");
    return database;
  } catch (error) {
    database?.close();
    if (error instanceof PopulaceError || isDiskFull(error)) throw error;
    throw new PopulaceError(
      isDamage(error) || (options?.fileMustExist && !existsSync(path)) ? DAMAGED_FILE : "unreadable-file",
      `The ${format.name} ${path} cannot be opened: ${messageOf(error)}.`,
    );
  }
}

function schemaOf(database: Connection): string[] {
  const sql = "SELECT concat_ws(' ', type, name, tbl_name, sql) FROM sqlite_schema ORDER BY name";
  const definitions = database.prepare<[], string>(sql).pluck().all();
  return definitions.map((definition) => definition.replaceAll(/\s+/g, " "));
}

/**
 * Why a stranger's file must not be opened as this format, if there is a reason. It may hold only what the migrations
 * make, since a trigger, a view or a generated column would run the stranger's SQL.
 */
export function problemOfForeign(path: string, format: Format): string | undefined {
  let database: Connection | undefined;
  const model = new Database(":memory:");
  try {
    database = new Database(path, { readonly: true });
    database.pragma("trusted_schema = OFF");
    const version = database.pragma("user_version", { simple: true }) as number;
    if (database.pragma("application_id", { simple: true }) !== format.applicationId || version < 1)
      return `is not a Populace ${format.name}`;
    if (version > format.migrations.length) return "was made by a newer Populace. Update to open it";
    for (const migration of format.migrations.slice(0, version)) model.exec(migration);
    const [expected, found] = [new Set(schemaOf(model)), new Set(schemaOf(database))];
    const [stray] = found.difference(expected);
    if (stray !== undefined) return `holds a ${stray.split(" ")[0]} that no ${format.name} has`;
    if (found.size < expected.size) return `lacks a table of a ${format.name}`;
    return database.pragma("integrity_check(1)", { simple: true }) === "ok" ? undefined : "is damaged";
  } catch (error) {
    return `is not a Populace ${format.name}: ${messageOf(error)}`;
  } finally {
    database?.close();
    model.close();
  }
}

/** Commits so that the work survives a power cut. Other commits survive only a crash of the program. */
export function commitDurably(database: Connection, work: () => void): void {
  if (database.inTransaction) return work();
  database.pragma("synchronous = FULL");
  try {
    database.transaction(work).immediate();
  } finally {
    database.pragma("synchronous = NORMAL");
  }
}

const ROWS_PER_STATEMENT = 200;

/** Inserts many rows at a time, which takes about half as long as one by one. `into` is the statement up to VALUES. */
export function insertAll(database: Connection, into: string, rows: (string | number)[][]): void {
  const statements = new Map<number, Database.Statement>();
  for (let first = 0; first < rows.length; first += ROWS_PER_STATEMENT) {
    const batch = rows.slice(first, first + ROWS_PER_STATEMENT);
    if (!statements.has(batch.length)) {
      const placeholders = batch.map((row) => `(${row.map(() => "?").join(", ")})`);
      statements.set(batch.length, database.prepare(`${into} VALUES ${placeholders.join(", ")}`));
    }
    statements.get(batch.length)!.run(([] as unknown[]).concat(...batch));
  }
}
