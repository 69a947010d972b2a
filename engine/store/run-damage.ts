import { existsSync, statSync } from "node:fs";
import Database from "better-sqlite3";
import { isDamage } from "../errors.ts";
import { RUN_FORMAT } from "./formats.ts";

/** `brief` finds what keeps a file from opening. `thorough` reads every page, at a few hundred megabytes a second. */
export type Depth = "brief" | "thorough";

interface Finding {
  stamp: string;
  depth: Depth;
  problem: string | null;
}

const NEWER = "was made by a newer Populace";
const MISSING = "missing";

function stampOf(path: string): string {
  const file = statSync(path, { throwIfNoEntry: false });
  return file === undefined ? MISSING : `${file.ino} ${file.size} ${file.ctimeMs}`;
}

/** A fault that is not the file's own, such as a full disk, is left for whoever reads the file to meet. */
function problemOf(path: string, depth: Depth): string | null {
  if (statSync(path).size === 0) return "is empty";
  let database: Database.Database | undefined;
  try {
    database = new Database(path, { fileMustExist: true });
    const read = (pragma: string) => database!.pragma(pragma, { simple: true });
    if (read("application_id") !== RUN_FORMAT.applicationId) return "is damaged";
    if (Number(read("user_version")) > RUN_FORMAT.migrations.length) return NEWER;
    if (database.prepare("SELECT 1 FROM header").get() === undefined) return "is damaged";
    return depth === "brief" || read("quick_check(1)") === "ok" ? null : "is damaged";
  } catch (error) {
    return isDamage(error) ? "is damaged" : null;
  } finally {
    database?.close();
  }
}

/** What this process has found wrong with runs' files. Nothing is stored, so a file that is put back counts again. */
export class RunDamage {
  readonly #pathOf: (run: string) => string;
  readonly #findings = new Map<string, Finding>();

  constructor(pathOf: (run: string) => string) {
    this.#pathOf = pathOf;
  }

  /** A sentence, if the run's file was unusable when last examined. */
  of(run: string): string | undefined {
    const problem = this.#findings.get(run)?.problem;
    return problem ? `The file of the run ${run} ${problem}.` : undefined;
  }

  isNewer(run: string): boolean {
    return this.#findings.get(run)?.problem === NEWER;
  }

  /** For a run that has begun. A file is not read again until it has changed. Returns what `of` then says. */
  examine(run: string, depth: Depth): string | undefined {
    const path = this.#pathOf(run);
    const [stamp, known] = [stampOf(path), this.#findings.get(run)];
    // What was damaged deep inside would pass a brief look.
    const needed = known?.problem ? "thorough" : depth;
    const isSettled =
      known?.stamp === stamp && (known.problem || known.depth === "thorough" || depth === "brief");
    if (isSettled) return this.of(run);
    const problem = stamp === MISSING ? "is missing" : problemOf(path, needed);
    this.#findings.set(run, { stamp, depth: needed, problem });
    return this.of(run);
  }

  /** Whether a run that has not begun has a file from which it could not. */
  isFalseStart(run: string): boolean {
    const path = this.#pathOf(run);
    return existsSync(path) && ![null, NEWER].includes(problemOf(path, "brief"));
  }

  forget(run: string): void {
    this.#findings.delete(run);
  }
}
