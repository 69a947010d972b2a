import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { sum } from "simple-statistics";
import { isDiskFull } from "../errors.ts";
import type { Connection } from "./database.ts";
import { canShrink, freeBytesIn, rewrite, shrink } from "./free-pages.ts";
import { sizeOf } from "./run-folder.ts";
import type { Workspace } from "./workspace.ts";

export interface Leftover {
  /** Within the workspace. */
  path: string;
  kind: "damaged" | "orphan" | "scratch";
  bytes: number;
}

/** Of a file, or of all in a folder. Whatever goes missing meanwhile counts for nothing. */
export function bytesAt(path: string): number {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return sizeOf(path);
  try {
    const entries = readdirSync(path, { withFileTypes: true }).filter((entry) => !entry.isSymbolicLink());
    return sum(entries.map(({ name }) => bytesAt(join(path, name))));
  } catch (error) {
    if (existsSync(path)) throw error;
    return 0;
  }
}

/** What takes up room in a workspace, and how it is given back. */
export class DiskUse {
  readonly #workspace: Workspace;
  readonly #database: Connection;

  constructor(workspace: Workspace, database: Connection) {
    this.#workspace = workspace;
    this.#database = database;
  }

  ofStudy(study: string): number {
    const runs = this.#database.prepare<[string], string>("SELECT id FROM runs WHERE study = ?").pluck();
    return sum(runs.all(study).map((run) => this.#workspace.runFolder.bytesOf(run)));
  }

  ofInputs() {
    const sql = `SELECT id, kind, description ->> 'title' AS title,
      octet_length(description) + length(content) + coalesce(length(scenery), 0) AS bytes FROM inputs ORDER BY rowid`;
    return this.#database.prepare<[], { id: string; kind: string; title: string; bytes: number }>(sql).all();
  }

  ofCache(): { answers: number; bytes: number } {
    const sql = `SELECT (SELECT count(*) FROM answer_cache) AS answers, pgsize AS bytes FROM dbstat
      WHERE name = 'answer_cache' AND aggregate = TRUE`;
    const { answers, bytes } = this.#database.prepare<[], { answers: number; bytes: number }>(sql).get()!;
    return { answers, bytes: answers === 0 ? 0 : bytes };
  }

  /** Inside `workspace.sqlite`. */
  get unusedBytes(): number {
    return freeBytesIn(this.#database);
  }

  leftovers(): Leftover[] {
    const { folder, runFolder, scratch } = this.#workspace;
    // A bundle's files are moved in while its rows are still uncommitted, and this lock waits for those.
    const strays = this.#database
      .transaction(() => runFolder.strays((run) => this.#workspace.hasRun(run)))
      .immediate();
    const abandoned = scratch.abandoned().map((path) => ({ path, kind: "scratch" as const }));
    return [...strays, ...abandoned].map(({ path, kind }) => ({
      path: relative(folder, path),
      kind,
      bytes: bytesAt(path),
    }));
  }

  /** `mayRewrite` says that no process is running a study, which a rewrite would hold up. */
  async removeLeftovers(mayRewrite: boolean): Promise<void> {
    for (const { path } of this.leftovers())
      rmSync(join(this.#workspace.folder, path), { recursive: true, force: true });
    await this.giveBack(mayRewrite);
  }

  async clearCache(mayRewrite: boolean): Promise<void> {
    this.#workspace.reserve.spendOn(() => this.#database.exec("DELETE FROM answer_cache"));
    await this.giveBack(mayRewrite);
  }

  /** Returns the room of deleted rows to the disk. */
  async giveBack(mayRewrite = false): Promise<void> {
    if (mayRewrite && !canShrink(this.#database) && this.unusedBytes > 0) rewrite(this.#database);
    await shrink(this.#database).catch((error: unknown) => {
      if (!isDiskFull(error)) throw error;
      this.#workspace.reserve.giveUp();
      return shrink(this.#database);
    });
  }
}
