import type { Descriptions, Input, InputKind } from "../inputs/input.ts";
import { commitDurably, type Connection } from "./database.ts";

/** The inputs that were imported into a workspace. */
export class InputRecords {
  readonly #database: Connection;

  constructor(database: Connection) {
    this.#database = database;
  }

  add<Kind extends InputKind>(
    kind: Kind,
    { description, content }: Input<Descriptions[Kind]>,
    scenery?: Uint8Array,
  ): void {
    const insert = this.#database.prepare("INSERT INTO inputs VALUES (?, ?, ?, ?, ?)");
    commitDurably(this.#database, () =>
      insert.run(description.id, kind, JSON.stringify(description), content, scenery ?? null),
    );
  }

  list<Kind extends InputKind>(kind: Kind): Descriptions[Kind][] {
    const select = this.#database.prepare<[string], string>(
      "SELECT description FROM inputs WHERE kind = ? ORDER BY rowid",
    );
    return select
      .pluck()
      .all(kind)
      .map((json) => JSON.parse(json) as Descriptions[Kind]);
  }

  content(id: string): Uint8Array {
    return this.#database
      .prepare<[string], Uint8Array>("SELECT content FROM inputs WHERE id = ?")
      .pluck()
      .get(id)!;
  }

  scenery(id: string): Uint8Array | undefined {
    return this.#database
      .prepare<[string], Uint8Array>("SELECT scenery FROM inputs WHERE id = ?")
      .pluck()
      .get(id);
  }

  remove(id: string): void {
    this.#database.prepare("DELETE FROM inputs WHERE id = ?").run(id);
  }
}
