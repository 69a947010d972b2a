import { setImmediate } from "node:timers/promises";
import type { Connection } from "./database.ts";

const INCREMENTAL = 2;
/** Moving this many needs half a megabyte of log, which the reserve covers on a full disk. */
const PAGES_AT_A_TIME = 128;

const read = (database: Connection, pragma: string) => database.pragma(pragma, { simple: true }) as number;

/** What deleted rows still take up. */
export function freeBytesIn(database: Connection): number {
  return read(database, "freelist_count") * read(database, "page_size");
}

/** Files of earlier releases do not, until they have been rewritten. */
export const canShrink = (database: Connection) => read(database, "auto_vacuum") === INCREMENTAL;

/** It needs room for a second copy, and holds up other processes meanwhile. */
export function rewrite(database: Connection): void {
  database.pragma(`auto_vacuum = ${INCREMENTAL}`);
  database.exec("VACUUM");
}

/** Gives the pages of deleted rows back to the disk, a few at a time, so that runs and the window go on. */
export async function shrink(database: Connection): Promise<void> {
  while (database.open && canShrink(database) && freeBytesIn(database) > 0) {
    database.pragma("wal_checkpoint(PASSIVE)");
    database.exec(`PRAGMA incremental_vacuum(${PAGES_AT_A_TIME})`);
    await setImmediate();
  }
  if (database.open) database.pragma("wal_checkpoint(TRUNCATE)");
}
