import Database from "better-sqlite3";

export interface Lock {
  release(): void;
}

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
    if (error instanceof Database.SqliteError && error.code === "SQLITE_BUSY") return undefined;
    throw error;
  }
}

export function isLocked(path: string): boolean {
  const lock = tryLock(path);
  lock?.release();
  return lock === undefined;
}
