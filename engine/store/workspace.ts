import { randomBytes } from "node:crypto";
import { mkdirSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { InputError, isDiskFull, messageOf, PopulaceError, type Failure } from "../errors.ts";
import type { Usage } from "../minds/language-model.ts";
import type { PlannedRun } from "../study/design/arms.ts";
import type { RunProgress, RunResult } from "../study/run/execute-run.ts";
import { studySchema, type Study } from "../study/design/schema.ts";
import { commitDurably, type Connection } from "./database.ts";
import { DiskUse } from "./disk-use.ts";
import { Drafts } from "./drafts.ts";
import { InputRecords } from "./input-records.ts";
import { isLocked, tryLock, type Lock } from "./lock.ts";
import { ModelRecords } from "./model-records.ts";
import { Reserve } from "./reserve.ts";
import { Rounds } from "./rounds.ts";
import { RunDamage } from "./run-damage.ts";
import { RunFolder } from "./run-folder.ts";
import { ScratchFolder } from "./scratch-folder.ts";
import { ServerRecords } from "./server-records.ts";
import { Settings } from "./settings.ts";
import { Transcripts } from "./transcripts.ts";
import { openWorkspaceFile } from "./workspace-file.ts";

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
  /** What is wrong with its file. It then has no progress or result, and so counts nowhere. */
  damage?: string;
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

function makeFolder(workspace: string, name = ""): void {
  try {
    mkdirSync(join(workspace, name), { recursive: true });
  } catch (error) {
    if (isDiskFull(error)) throw error;
    throw new InputError("bad-workspace", `${workspace} cannot be used as a workspace: ${messageOf(error)}`);
  }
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
  readonly runFolder: RunFolder;
  readonly damage = new RunDamage((run) => this.runPath(run));
  readonly scratch: ScratchFolder;
  readonly reserve: Reserve;
  readonly diskUse: DiskUse;
  readonly #database: Connection;

  constructor(folder: string) {
    this.folder = resolve(folder);
    this.runFolder = new RunFolder(join(this.folder, "runs"));
    this.scratch = new ScratchFolder(join(this.folder, "scratch"));
    this.reserve = new Reserve(this.folder);
    makeFolder(this.folder);
    this.#database = this.reserve.spendOn(() => openWorkspaceFile(this.folder));
    for (const name of ["runs", "scratch"]) makeFolder(this.folder, name);
    this.diskUse = new DiskUse(this, this.#database);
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
    this.reserve.spendOn(() =>
      commitDurably(this.#database, () => update.run(state, cause && JSON.stringify(cause), id)),
    );
  }

  /** Only what no run depends on can change once a study has begun. */
  amend(id: string, changes: Partial<Pick<Study, "title" | "budget" | "quota">>): void {
    const amended = () => JSON.stringify({ ...this.study(id).document, ...changes });
    const update = this.#database.prepare("UPDATE studies SET document = ? WHERE id = ?");
    commitDurably(this.#database, () => update.run(amended(), id));
  }

  setSpent(id: string, spent: Spent): void {
    this.#database.prepare("UPDATE studies SET spent = ? WHERE id = ?").run(JSON.stringify(spent), id);
  }

  deleteStudy(id: string): void {
    this.deleteRunFiles(id);
    this.reserve.spendOn(() => this.#database.prepare("DELETE FROM studies WHERE id = ?").run(id));
    rmSync(this.runFolder.lockPathOf(id), { force: true });
  }

  /** This writes nothing, so it works on a full disk. */
  deleteRunFiles(study: string): void {
    for (const { id } of this.recordedRuns(study)) this.runFolder.remove(id);
  }

  /** In the order in which they are run, and whatever has become of their files. */
  recordedRuns(study: string): StoredRun[] {
    const sql = `${SELECT_RUNS} WHERE study = ? ORDER BY position`;
    return this.#database.prepare<[string], RunRow>(sql).all(study).map(toRun);
  }

  #lessDamage(run: StoredRun): StoredRun {
    const damage = (run.result ?? run.progress) ? this.damage.of(run.id) : undefined;
    return damage === undefined ? run : { ...run, progress: null, result: null, damage };
  }

  /** In the order in which they are run. */
  runs(study: string): StoredRun[] {
    return this.recordedRuns(study).map((run) => this.#lessDamage(run));
  }

  run(id: string): StoredRun {
    const row = this.#database.prepare<[string], RunRow>(`${SELECT_RUNS} WHERE id = ?`).get(id);
    if (row === undefined) throw new InputError("no-such-run", `There is no run ${id} in ${this.folder}.`);
    return this.#lessDamage(toRun(row));
  }

  #begunRuns(study: string): string[] {
    const sql =
      "SELECT id FROM runs WHERE study = ? AND coalesce(result, progress) IS NOT NULL ORDER BY position";
    return this.#database.prepare<[string], string>(sql).pluck().all(study);
  }

  /** Finds the runs whose files are missing or do not open. Returns all that are known to be damaged. */
  examine(study: string): { run: string; problem: string }[] {
    return this.#begunRuns(study).flatMap((run) => {
      const problem = this.damage.examine(run, "brief");
      return problem === undefined ? [] : { run, problem };
    });
  }

  /** Also finds damage inside the files. */
  async examineThoroughly(study: string) {
    for (const run of this.#begunRuns(study)) {
      this.damage.examine(run, "thorough");
      await setImmediate();
    }
    return this.examine(study);
  }

  /** Makes runs as if they had not begun, and leaves their study paused. */
  resetRuns(study: string, runs: string[]): void {
    const reset = this.#database.prepare("UPDATE runs SET progress = NULL, result = NULL WHERE id = ?");
    const pause = this.#database.prepare("UPDATE studies SET state = 'paused', cause = NULL WHERE id = ?");
    for (const run of runs) this.runFolder.setAside(run);
    commitDurably(this.#database, () => {
      for (const run of runs) reset.run(run);
      pause.run(study);
    });
    for (const run of runs) this.damage.forget(run);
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
    return this.runFolder.pathOf(run);
  }

  begunRunPath(run: string): string {
    const { progress, result, damage } = this.run(run);
    if (progress === null && result === null && damage === undefined)
      throw new InputError("run-not-begun", `The run ${run} has not begun.`);
    const problem = this.damage.examine(run, "brief");
    if (problem !== undefined) throw new PopulaceError("damaged-run", problem);
    return this.runPath(run);
  }

  lockStudy(id: string): Lock | undefined {
    return tryLock(this.runFolder.lockPathOf(id), LOCK_WAIT_MILLISECONDS);
  }

  isStudyLocked(id: string): boolean {
    return isLocked(this.runFolder.lockPathOf(id));
  }

  /** A folder for this process's temporary files. */
  scratchFolder(): string {
    return this.scratch.own();
  }

  close(): void {
    this.servers.close();
    this.#database.close();
    this.scratch.close();
  }
}
