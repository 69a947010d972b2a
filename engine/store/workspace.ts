import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, messageOf, type Failure } from "../errors.ts";
import type { Usage } from "../minds/language-model.ts";
import type { PlannedRun } from "../study/arms.ts";
import type { RunProgress, RunResult } from "../study/run.ts";
import { studySchema, type Study } from "../study/schema.ts";
import { commitDurably, openDatabase, type Connection } from "./database.ts";
import { Drafts } from "./drafts.ts";
import { WORKSPACE_FORMAT } from "./formats.ts";
import { InputRecords } from "./input-records.ts";
import { isLocked, tryLock, type Lock } from "./lock.ts";
import { ModelRecords } from "./model-records.ts";
import { Rounds } from "./rounds.ts";
import { ServerRecords } from "./server-records.ts";
import { Settings } from "./settings.ts";
import { Transcripts } from "./transcripts.ts";

/** `active` means that nobody stopped it: it is running if its lock is held, and else was interrupted. */
export type StudyState = "active" | "paused" | "cancelled" | "done";

/** What a study has used so far, over all starts and resumes. Answers from the cache are no calls. */
export interface Spent {
  seconds: number;
  modelCalls: number;
  onServers?: Usage;
}

export interface StoredStudy {
  id: string;
  document: Study;
  state: StudyState;
  /** Why it paused, unless the user asked it to. */
  cause: Failure | null;
  createdAt: string;
  spent: Spent;
}

export interface StoredRun extends PlannedRun {
  id: string;
  study: string;
  progress: RunProgress | null;
  result: RunResult | null;
}

/** `path` is its file, if it has begun. */
export type AdoptedRun = Omit<StoredRun, "id" | "study"> & { path: string | null };

/** A row whose JSON columns are still text. */
type Row<Parsed, Json extends keyof Parsed> = Omit<Parsed, Json> & Record<Json, string | null>;
type StudyRow = Row<StoredStudy, "document" | "cause" | "spent">;
type RunRow = Row<StoredRun, "progress" | "result">;

const SELECT_STUDIES = "SELECT id, document, state, cause, created_at AS createdAt, spent FROM studies";
const SELECT_RUNS = "SELECT id, study, arm, replicate, seed, progress, result FROM runs";
const SLUG_LENGTH = 24;
/** Another process that only looks at a lock holds it for a moment. */
const LOCK_WAIT_MILLISECONDS = 200;

const parse = (json: string | null) => JSON.parse(json ?? "null") as never;
const toStudy = (row: StudyRow): StoredStudy => ({
  ...row,
  // Settings that the study was stored without take their defaults.
  document: studySchema.parse(parse(row.document)),
  cause: parse(row.cause),
  spent: parse(row.spent),
});
const toRun = (row: RunRow): StoredRun => ({
  ...row,
  progress: parse(row.progress),
  result: parse(row.result),
});
const randomId = () => randomBytes(3).toString("hex");

export const runId = (study: string, { arm, replicate }: PlannedRun) => `${study}-${arm}-${replicate}`;

/** `otherwise` stands in for a title with no Latin letter. */
export function idFor(title: string, otherwise: string): string {
  const words = title
    .toLowerCase()
    .slice(0, SLUG_LENGTH)
    .match(/[a-z0-9]+/g) ?? [otherwise];
  return [...words, randomId()].join("-");
}

/** A folder with `workspace.sqlite`, and a file under `runs` for each run. */
export class Workspace {
  readonly folder: string;
  readonly settings: Settings;
  readonly inputs: InputRecords;
  readonly models: ModelRecords;
  readonly servers: ServerRecords;
  readonly transcripts: Transcripts;
  readonly rounds: Rounds;
  readonly drafts: Drafts;
  readonly #database: Connection;
  #scratch: { folder: string; lock: Lock | undefined } | undefined;

  constructor(folder: string) {
    this.folder = resolve(folder);
    try {
      for (const name of ["runs", "scratch"]) mkdirSync(join(this.folder, name), { recursive: true });
    } catch (error) {
      throw new InputError(
        "bad-workspace",
        `${this.folder} cannot be used as a workspace: ${messageOf(error)}`,
      );
    }
    this.#database = openDatabase(join(this.folder, "workspace.sqlite"), WORKSPACE_FORMAT);
    this.settings = new Settings(this.#database);
    this.inputs = new InputRecords(this.#database);
    this.models = new ModelRecords(this.#database, this.settings);
    this.servers = new ServerRecords(this.settings);
    this.transcripts = new Transcripts(this.#database);
    this.rounds = new Rounds(this.#database);
    this.drafts = new Drafts(this.#database);
  }

  addStudy(document: Study, runs: PlannedRun[]): string {
    const id = idFor(document.title, "study");
    const addStudy = this.#database.prepare(
      "INSERT INTO studies (id, document, state, created_at) VALUES (?, ?, 'active', ?)",
    );
    commitDurably(this.#database, () => {
      addStudy.run(id, JSON.stringify(document), new Date().toISOString());
      this.#addRuns(id, runs);
    });
    return id;
  }

  #addRuns(study: string, runs: PlannedRun[]): void {
    const addRun = this.#database.prepare("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, NULL, NULL)");
    for (const [position, run] of runs.entries())
      addRun.run(runId(study, run), study, position, run.arm, run.replicate, run.seed);
  }

  /** Takes in a study that was run elsewhere, with whatever `addRest` adds, or else nothing at all. Its files are moved. */
  adoptStudy(study: Omit<StoredStudy, "cause">, runs: AdoptedRun[], addRest: () => void): void {
    const { id, document, state, createdAt, spent } = study;
    const moved: string[] = [];
    try {
      commitDurably(this.#database, () => {
        this.#database
          .prepare("INSERT INTO studies (id, document, state, created_at, spent) VALUES (?, ?, ?, ?, ?)")
          .run(id, JSON.stringify(document), state, createdAt, JSON.stringify(spent));
        // The rows come first, so that a run's id that is taken fails before its file is replaced.
        this.#addRuns(id, runs);
        addRest();
        for (const { progress, result, path, ...run } of runs) {
          const adopted = runId(id, run);
          if (progress !== null) this.setProgress(adopted, progress);
          if (result !== null) this.setResult(adopted, result);
          if (path === null) continue;
          renameSync(path, this.runPath(adopted));
          moved.push(this.runPath(adopted));
        }
      });
    } catch (error) {
      for (const path of moved) rmSync(path, { force: true });
      throw error;
    }
  }

  hasStudy(id: string): boolean {
    return this.#database.prepare("SELECT 1 FROM studies WHERE id = ?").get(id) !== undefined;
  }

  hasRun(id: string): boolean {
    return this.#database.prepare("SELECT 1 FROM runs WHERE id = ?").get(id) !== undefined;
  }

  /** Newest first. */
  studies(): StoredStudy[] {
    return this.#database.prepare<[], StudyRow>(`${SELECT_STUDIES} ORDER BY rowid DESC`).all().map(toStudy);
  }

  study(id: string): StoredStudy {
    const row = this.#database.prepare<[string], StudyRow>(`${SELECT_STUDIES} WHERE id = ?`).get(id);
    if (row === undefined)
      throw new InputError("no-such-study", `There is no study ${id} in ${this.folder}.`);
    return toStudy(row);
  }

  setState(id: string, state: StudyState, cause: Failure | null = null): void {
    const update = this.#database.prepare("UPDATE studies SET state = ?, cause = ? WHERE id = ?");
    commitDurably(this.#database, () => update.run(state, cause && JSON.stringify(cause), id));
  }

  /** Only what no run depends on can change once a study has begun. */
  amend(id: string, changes: Partial<Pick<Study, "title" | "budget" | "quota">>): void {
    const document = JSON.stringify({ ...this.study(id).document, ...changes });
    const update = this.#database.prepare("UPDATE studies SET document = ? WHERE id = ?");
    commitDurably(this.#database, () => update.run(document, id));
  }

  setSpent(id: string, spent: Spent): void {
    this.#database.prepare("UPDATE studies SET spent = ? WHERE id = ?").run(JSON.stringify(spent), id);
  }

  deleteStudy(id: string): void {
    const files = this.runs(id).flatMap((run) =>
      ["", "-wal", "-shm"].map((ending) => this.runPath(run.id) + ending),
    );
    this.#database.prepare("DELETE FROM studies WHERE id = ?").run(id);
    for (const file of [...files, this.#lockPath(id)]) rmSync(file, { force: true });
  }

  /** In the order in which they are run. */
  runs(study: string): StoredRun[] {
    const sql = `${SELECT_RUNS} WHERE study = ? ORDER BY position`;
    return this.#database.prepare<[string], RunRow>(sql).all(study).map(toRun);
  }

  run(id: string): StoredRun {
    const row = this.#database.prepare<[string], RunRow>(`${SELECT_RUNS} WHERE id = ?`).get(id);
    if (row === undefined) throw new InputError("no-such-run", `There is no run ${id} in ${this.folder}.`);
    return toRun(row);
  }

  setProgress(run: string, progress: RunProgress): void {
    this.#database.prepare("UPDATE runs SET progress = ? WHERE id = ?").run(JSON.stringify(progress), run);
  }

  setResult(run: string, result: RunResult): void {
    this.#database
      .prepare("UPDATE runs SET result = ?, progress = NULL WHERE id = ?")
      .run(JSON.stringify(result), run);
  }

  runPath(run: string): string {
    return join(this.folder, "runs", `${run}.sqlite`);
  }

  begunRunPath(run: string): string {
    const { progress, result } = this.run(run);
    if (progress === null && result === null)
      throw new InputError("run-not-begun", `The run ${run} has not begun.`);
    return this.runPath(run);
  }

  #lockPath(study: string): string {
    return join(this.folder, "runs", `${study}.lock`);
  }

  lockStudy(id: string): Lock | undefined {
    return tryLock(this.#lockPath(id), LOCK_WAIT_MILLISECONDS);
  }

  isStudyLocked(id: string): boolean {
    return isLocked(this.#lockPath(id));
  }

  /** A folder for this process's temporary files. Those of processes that have died are cleared here. */
  scratchFolder(): string {
    if (this.#scratch !== undefined) return this.#scratch.folder;
    const parent = join(this.folder, "scratch");
    for (const name of readdirSync(parent)) {
      const lockPath = join(parent, name, "lock");
      if (existsSync(lockPath) && !isLocked(lockPath))
        rmSync(join(parent, name), { recursive: true, force: true });
    }
    const folder = join(parent, randomId());
    mkdirSync(folder);
    this.#scratch = { folder, lock: tryLock(join(folder, "lock"), LOCK_WAIT_MILLISECONDS) };
    return folder;
  }

  close(): void {
    this.servers.close();
    this.#database.close();
    if (this.#scratch === undefined) return;
    this.#scratch.lock?.release();
    rmSync(this.#scratch.folder, { recursive: true, force: true });
  }
}
