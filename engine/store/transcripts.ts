import type { Connection } from "./database.ts";

/** A memory in an interview's prompt. */
export interface DrawnOn {
  time: number;
  text: string;
  /** Its scores, if it was retrieved for the question, and not only among the latest. */
  scores: { recency: number; importance: number; relevance: number } | null;
}

/** One question and answer of an interview. */
export interface Exchange {
  run: string;
  agent: number;
  /** The simulated moment as of which the agent answered. */
  time: number;
  question: string;
  answer: string;
  prompt: string;
  /** What the answer could draw on, most fitting first. */
  memories: DrawnOn[];
  modelName: string;
  modelSha256: string;
  createdAt: string;
}

const SELECT = `SELECT run, agent, time, question, answer, prompt, memories, model_name AS modelName,
  model_sha256 AS modelSha256, created_at AS createdAt FROM interviews`;

type ExchangeText = Omit<Exchange, "memories"> & { memories: string };

const toExchange = (row: ExchangeText): Exchange => ({ ...row, memories: JSON.parse(row.memories) });

/** Interviews live in the workspace and not in the run file, which asking must never change. */
export class Transcripts {
  readonly #database: Connection;

  constructor(database: Connection) {
    this.#database = database;
  }

  add(exchange: Exchange): void {
    const values =
      "@run, @agent, @time, @question, @answer, @prompt, @modelName, @modelSha256, @createdAt, @memories";
    this.#database
      .prepare(`INSERT INTO interviews VALUES (NULL, ${values})`)
      .run({ ...exchange, memories: JSON.stringify(exchange.memories) });
  }

  ofAgent(run: string, agent: number): Exchange[] {
    const sql = `${SELECT} WHERE run = ? AND agent = ? ORDER BY id`;
    return this.#database.prepare<[string, number], ExchangeText>(sql).all(run, agent).map(toExchange);
  }

  /** The latest first. */
  latestOfStudy(study: string, limit: number): Exchange[] {
    const sql = `${SELECT} WHERE run IN (SELECT id FROM runs WHERE study = ?) ORDER BY id DESC LIMIT ?`;
    return this.#database.prepare<[string, number], ExchangeText>(sql).all(study, limit).map(toExchange);
  }

  ofRun(run: string): Exchange[] {
    return this.#database
      .prepare<[string], ExchangeText>(`${SELECT} WHERE run = ? ORDER BY id`)
      .all(run)
      .map(toExchange);
  }
}
