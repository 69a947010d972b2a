import type { Descriptions, Input, InputKind } from "../inputs/input.ts";
import { commitDurably, type Connection } from "./database.ts";

/** A study names a population, a city and a network, and its arms may name a few more. */
const CONTENTS_REMEMBERED = 4;

/** The inputs that were imported into a workspace. One never changes, so what has been read is remembered, and shared. */
export class InputRecords {
  readonly #database: Connection;
  readonly #descriptions = new Map<string, unknown>();
  readonly #contents = new Map<string, Uint8Array>();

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

  #cell<Value>(column: "description" | "content" | "scenery", id: string): Value | undefined {
    return this.#database
      .prepare<[string], Value>(`SELECT ${column} FROM inputs WHERE id = ?`)
      .pluck()
      .get(id);
  }

  list<Kind extends InputKind>(kind: Kind): Descriptions[Kind][] {
    const select = this.#database.prepare<[string], string>(
      "SELECT id FROM inputs WHERE kind = ? ORDER BY rowid",
    );
    return select
      .pluck()
      .all(kind)
      .map((id) => {
        if (!this.#descriptions.has(id))
          this.#descriptions.set(id, JSON.parse(this.#cell("description", id)!));
        return this.#descriptions.get(id) as Descriptions[Kind];
      });
  }

  content(id: string): Uint8Array {
    const content = this.#contents.get(id) ?? this.#cell<Uint8Array>("content", id)!;
    this.#contents.delete(id);
    this.#contents.set(id, content);
    if (this.#contents.size > CONTENTS_REMEMBERED) this.#contents.delete(this.#contents.keys().next().value!);
    return content;
  }

  scenery(id: string): Uint8Array | undefined {
    return this.#cell("scenery", id);
  }

  remove(id: string): void {
    this.#database.prepare("DELETE FROM inputs WHERE id = ?").run(id);
    this.#descriptions.delete(id);
    this.#contents.delete(id);
  }
}
