import type { Connection } from "./database.ts";

/** One question and answer of an interview. */
export interface Exchange {
  run: string;
  agent: number;
  /** The simulated moment as of which the agent answered. */
  time: number;
  question: string;
  answer: string;
  prompt: string;
  modelName: string;
  modelSha256: string;
  createdAt: string;
}

const SELECT = `SELECT run, agent, time, question, answer, prompt, model_name AS modelName,
  model_sha256 AS modelSha256, created_at AS createdAt FROM interviews`;

/** Interviews live in the workspace and not in the run file, which asking must never change. */
export class Transcripts {
  readonly #database: Connection;

  constructor(database: Connection) {
    this.#database = database;
  }

  add(exchange: Exchange): void {
    const values = "@run, @agent, @time, @question, @answer, @prompt, @modelName, @modelSha256, @createdAt";
    this.#database.prepare(`INSERT INTO interviews VALUES (NULL, ${values})`).run(exchange);
  }

  ofAgent(run: string, agent: number): Exchange[] {
    const sql = `${SELECT} WHERE run = ? AND agent = ? ORDER BY id`;
    return this.#database.prepare<[string, number], Exchange>(sql).all(run, agent);
  }

  ofRun(run: string): Exchange[] {
    return this.#database.prepare<[string], Exchange>(`${SELECT} WHERE run = ? ORDER BY id`).all(run);
  }
}
