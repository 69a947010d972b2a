import type { Connection } from "./database.ts";

export interface Draft {
  id: string;
  /** It has a study's shape and version, but its values may be invalid. */
  document: unknown;
  changedAt: string;
}

/** Studies that are still being designed. */
export class Drafts {
  readonly #database: Connection;

  constructor(database: Connection) {
    this.#database = database;
  }

  /** The last one changed comes first. */
  list(): Draft[] {
    const sql = "SELECT id, document, changed_at AS changedAt FROM drafts ORDER BY rowid DESC";
    const rows = this.#database.prepare<[], Draft & { document: string }>(sql).all();
    return rows.map((row) => ({ ...row, document: JSON.parse(row.document) }));
  }

  save(id: string, document: unknown): void {
    this.#database
      .prepare("REPLACE INTO drafts VALUES (?, ?, ?)")
      .run(id, JSON.stringify(document), new Date().toISOString());
  }

  remove(id: string): void {
    this.#database.prepare("DELETE FROM drafts WHERE id = ?").run(id);
  }
}
