import type { AnswerPage } from "../minds/mixture/pages.ts";
import type { Connection } from "./database.ts";

/** What a run file keeps of a mixture: the frozen surrogate that it started from, and every answer that a surrogate gave. */
export class SurrogateRecords {
  readonly #database: Connection;

  constructor(database: Connection) {
    this.#database = database;
  }

  packed(): string | undefined {
    return this.#database.prepare<[], string>("SELECT content FROM surrogate").pluck().get();
  }

  keep(packed: string): void {
    this.#database.prepare("INSERT INTO surrogate VALUES (?)").run(packed);
  }

  pageAt(time: number): AnswerPage | undefined {
    const row = this.#database
      .prepare<[number], { questions: string; cells: Uint8Array }>(
        "SELECT * FROM surrogate_answers WHERE time = ?",
      )
      .get(time);
    return row && { time, questions: JSON.parse(row.questions) as string[], cells: row.cells };
  }

  add(pages: AnswerPage[]): void {
    const insert = this.#database.prepare("INSERT INTO surrogate_answers VALUES (?, ?, ?)");
    for (const { time, questions, cells } of pages) insert.run(time, JSON.stringify(questions), cells);
  }
}
