import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isLocked, tryLock, type Lock } from "./lock.ts";

const GUARD_WAIT_MILLISECONDS = 5000;

/** A workspace's `scratch`, in which each process has a folder that it keeps locked. */
export class ScratchFolder {
  readonly #parent: string;
  #own: { folder: string; lock: Lock | undefined } | undefined;

  constructor(parent: string) {
    this.#parent = parent;
  }

  /** A new folder is not locked yet, so folders are made and judged by one process at a time. */
  #guarded<Result>(work: () => Result): Result {
    mkdirSync(this.#parent, { recursive: true });
    const guard = tryLock(`${this.#parent}.lock`, GUARD_WAIT_MILLISECONDS);
    try {
      return work();
    } finally {
      guard?.release();
    }
  }

  /** The folders of processes that have died. */
  abandoned(): string[] {
    return this.#guarded(() =>
      readdirSync(this.#parent, { withFileTypes: true })
        .filter((entry) => entry.isDirectory())
        .map(({ name }) => join(this.#parent, name))
        .filter((folder) => !isLocked(join(folder, "lock"))),
    );
  }

  /** This process's folder. The first call clears the abandoned ones. */
  own(): string {
    if (this.#own !== undefined) return this.#own.folder;
    for (const folder of this.abandoned()) rmSync(folder, { recursive: true, force: true });
    this.#own = this.#guarded(() => {
      const folder = mkdtempSync(join(this.#parent, "process-"));
      return { folder, lock: tryLock(join(folder, "lock")) };
    });
    return this.#own.folder;
  }

  close(): void {
    if (this.#own === undefined) return;
    this.#own.lock?.release();
    rmSync(this.#own.folder, { recursive: true, force: true });
  }
}
