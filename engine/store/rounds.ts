import { InputError, type Failure } from "../errors.ts";
import type { RoundOrder, RoundRows } from "../fieldwork/orders.ts";
import type { Connection } from "./database.ts";

/** `active` means that nothing ended it: it is going on, or was interrupted. */
export type RoundState = "active" | "stopped" | "done";

export interface Round<Order = RoundOrder> {
  id: number;
  study: string;
  order: Order;
  /** How many answers it is to get. */
  total: number;
  /** The name of the model that answered, or "rules". */
  mind: string;
  state: RoundState;
  cause: Failure | null;
  createdAt: string;
}

type RoundText = Omit<Round, "order" | "cause"> & { order: string; cause: string | null };

const SELECT = `SELECT id, study, document AS "order", total, mind, state, cause, created_at AS createdAt FROM rounds`;

const toRound = (row: RoundText): Round => ({
  ...row,
  order: JSON.parse(row.order),
  cause: JSON.parse(row.cause ?? "null"),
});

/** What is asked of a study's agents after the fact. It lives in the workspace, since asking must never change a run file. */
export class Rounds {
  readonly #database: Connection;

  constructor(database: Connection) {
    this.#database = database;
  }

  add({ study, order, total, mind }: Pick<Round, "study" | "order" | "total" | "mind">): number {
    const insert = this.#database.prepare("INSERT INTO rounds VALUES (NULL, ?, ?, ?, ?, 'active', NULL, ?)");
    return Number(
      insert.run(study, JSON.stringify(order), total, mind, new Date().toISOString()).lastInsertRowid,
    );
  }

  /** Adds a round from another workspace, and returns its id in this one. */
  adopt({ study, order, total, mind, state, createdAt }: Omit<Round, "id" | "cause">): number {
    const insert = this.#database.prepare("INSERT INTO rounds VALUES (NULL, ?, ?, ?, ?, ?, NULL, ?)");
    return Number(insert.run(study, JSON.stringify(order), total, mind, state, createdAt).lastInsertRowid);
  }

  get(id: number): Round {
    const row = this.#database.prepare<[number], RoundText>(`${SELECT} WHERE id = ?`).get(id);
    if (row === undefined) throw new InputError("no-such-round", `There is no round ${id}.`);
    return toRound(row);
  }

  /** Oldest first. */
  ofStudy<Kind extends RoundOrder["kind"]>(study: string, ...kinds: Kind[]) {
    const all = this.#database
      .prepare<[string], RoundText>(`${SELECT} WHERE study = ? ORDER BY id`)
      .all(study)
      .map(toRound);
    return all.filter(({ order }) => kinds.includes(order.kind as Kind)) as Round<
      Extract<RoundOrder, { kind: Kind }>
    >[];
  }

  end(id: number, state: RoundState, cause: Failure | null): void {
    this.#database
      .prepare("UPDATE rounds SET state = ?, cause = ? WHERE id = ?")
      .run(state, cause && JSON.stringify(cause), id);
  }

  remove(id: number): void {
    this.#database.prepare("DELETE FROM rounds WHERE id = ?").run(id);
  }

  addRows<Kind extends keyof RoundRows>(round: number, kind: Kind, rows: RoundRows[Kind][]): void {
    const insert = this.#database.prepare("INSERT INTO round_rows VALUES (?, ?, ?)");
    this.#database.transaction(() => {
      for (const row of rows) insert.run(round, kind, JSON.stringify(row));
    })();
  }

  rows<Kind extends keyof RoundRows>(round: number, kind: Kind): RoundRows[Kind][] {
    const sql = "SELECT content FROM round_rows WHERE round = ? AND kind = ? ORDER BY rowid";
    const texts = this.#database.prepare<[number, string], string>(sql).pluck().all(round, kind);
    return texts.map((text) => JSON.parse(text) as RoundRows[Kind]);
  }

  count(round: number, kind: keyof RoundRows): number {
    const sql = "SELECT count(*) FROM round_rows WHERE round = ? AND kind = ?";
    return this.#database.prepare<[number, string], number>(sql).pluck().get(round, kind)!;
  }
}
