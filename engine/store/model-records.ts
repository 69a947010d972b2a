import type { AnswerCache } from "../minds/answer-cache.ts";
import type { ModelKind } from "../minds/language-model.ts";
import type { Connection } from "./database.ts";
import type { Settings } from "./settings.ts";

/** How fast a model was on this computer, when last used. */
export interface Speed {
  readMillisecondsPerToken: number;
  writeMillisecondsPerToken: number;
  keepsPrefixes: boolean;
  /** For a server, which counts and is timed by whole prompts, whatever it reuses of them. */
  countsWholePrompts?: boolean;
  device: string;
}

/** What a reference stood for when it was last loaded. */
interface Loaded {
  sha256: string;
  stamp: string;
}

/** What a workspace knows about models: which were added, their hashes, speeds, checks and cached answers. */
export class ModelRecords {
  readonly cache: AnswerCache;
  readonly #database: Connection;
  readonly #settings: Settings;

  constructor(database: Connection, settings: Settings) {
    this.#settings = settings;
    this.#database = database;
    const find = database.prepare<[string], string>("SELECT reply FROM answer_cache WHERE key = ?").pluck();
    const add = database.prepare("INSERT OR IGNORE INTO answer_cache VALUES (?, ?)");
    this.cache = { find: (key) => find.get(key), add: (key, reply) => void add.run(key, reply) };
  }

  added(): string[] {
    return this.#database.prepare<[], string>("SELECT reference FROM models ORDER BY rowid").pluck().all();
  }

  add(reference: string, kind: ModelKind): void {
    const sql = "INSERT INTO models VALUES (?, ?) ON CONFLICT DO UPDATE SET kind = excluded.kind";
    this.#database.prepare(sql).run(reference, kind);
  }

  kindOf(reference: string): ModelKind {
    return this.#database
      .prepare<[string], ModelKind>("SELECT kind FROM models WHERE reference = ?")
      .pluck()
      .get(reference)!;
  }

  forget(reference: string): void {
    this.#database.prepare("DELETE FROM models WHERE reference = ?").run(reference);
  }

  /** The model for new studies. `null` is a choice of rules, and nothing means no choice yet. */
  preferred(): string | null | undefined {
    return this.#settings.get("preferred-model") as string | null | undefined;
  }

  prefer(reference: string | null): void {
    this.#settings.set("preferred-model", reference);
  }

  hashOf(fileStamp: string): string | undefined {
    return this.#settings.get(`hash ${fileStamp}`) as string | undefined;
  }

  setHash(fileStamp: string, sha256: string): void {
    this.#settings.set(`hash ${fileStamp}`, sha256);
  }

  lastLoaded(reference: string): Loaded | null {
    return (this.#settings.get(`loaded ${reference}`) as Loaded | null | undefined) ?? null;
  }

  setLastLoaded(reference: string, loaded: Loaded | null): void {
    this.#settings.set(`loaded ${reference}`, loaded);
  }

  fitnessOf(sha256: string): { version: number } | undefined {
    return this.#settings.get(`fitness ${sha256}`) as { version: number } | undefined;
  }

  setFitness(sha256: string, report: { version: number }): void {
    this.#settings.set(`fitness ${sha256}`, report);
  }

  speedOf(reference: string): Speed | undefined {
    return this.#settings.get(`speed ${reference}`) as Speed | undefined;
  }

  setSpeed(reference: string, speed: Speed): void {
    this.#settings.set(`speed ${reference}`, speed);
  }
}
