import type { Connection } from "./database.ts";

/** A workspace's small JSON values, by key. No secret belongs here, since a workspace gets copied and shared. */
export class Settings {
  readonly #database: Connection;

  constructor(database: Connection) {
    this.#database = database;
  }

  get(key: string): unknown {
    const json = this.#database
      .prepare<[string], string>("SELECT value FROM settings WHERE key = ?")
      .pluck()
      .get(key);
    return json === undefined ? undefined : JSON.parse(json);
  }

  set(key: string, value: unknown): void {
    this.#database.prepare("REPLACE INTO settings VALUES (?, ?)").run(key, JSON.stringify(value));
  }

  remove(key: string): void {
    this.#database.prepare("DELETE FROM settings WHERE key = ?").run(key);
  }
}
