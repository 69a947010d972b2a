import { existsSync } from "node:fs";
import Database from "better-sqlite3";

export interface Lock {
  release(): void;
}

const isBusy = (error: unknown) => error instanceof Database.SqliteError && error.code === "SQLITE_BUSY";

/**
 * Takes a lock between processes, or returns nothing if it is held. The operating system frees it
 * when its holder dies, which is how an interrupted study is told from a running one.
 */
export function tryLock(path: string, waitMilliseconds = 0): Lock | undefined {
  const database = new Database(path, { timeout: waitMilliseconds });
  try {
    database.pragma("journal_mode = MEMORY");
    database.exec("BEGIN EXCLUSIVE");
    return { release: () => void database.close() };
  } catch (error) {
    database.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}

/** It only reads, so that two who look at once do not take each other for a holder. */
export function isLocked(path: string): boolean {
  let database: Database.Database | undefined;
  try {
    database = new Database(path, { readonly: true, timeout: 0 });
    database.pragma("schema_version");
    return false;
  } catch (error) {
    if (isBusy(error)) return true;
    if (existsSync(path)) throw error;
    return false;
  } finally {
    database?.close();
  }
}
