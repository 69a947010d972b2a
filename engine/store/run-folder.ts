import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { sum } from "simple-statistics";

/** SQLite keeps a log and its index beside a file that is open, or was when its process died. */
const ENDINGS = ["", "-wal", "-shm"];
const OF_A_RUN = /^(.+)\.sqlite(?:-wal|-shm)?$/;
const SET_ASIDE = /\.damaged-[0-9a-f]+(?:-wal|-shm)?$/;

export const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** A workspace's `runs`: a file for each run that has begun, and a lock for each study. */
export class RunFolder {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  pathOf(run: string): string {
    return join(this.#folder, `${run}.sqlite`);
  }

  lockPathOf(study: string): string {
    return join(this.#folder, `${study}.lock`);
  }

  bytesOf(run: string): number {
    return sum(ENDINGS.map((ending) => sizeOf(this.pathOf(run) + ending)));
  }

  remove(run: string): void {
    for (const ending of ENDINGS.toReversed()) rmSync(this.pathOf(run) + ending, { force: true });
  }

  /** Keeps a damaged file under another name, since some of it may yet be recovered. */
  setAside(run: string): void {
    const aside = join(this.#folder, `${run}.damaged-${randomBytes(3).toString("hex")}`);
    for (const ending of ENDINGS.toReversed())
      if (existsSync(this.pathOf(run) + ending)) renameSync(this.pathOf(run) + ending, aside + ending);
  }

  /** The files that no study has. What Populace did not name is not among them. */
  strays(isKnown: (run: string) => boolean) {
    return readdirSync(this.#folder).flatMap((name): { path: string; kind: "damaged" | "orphan" }[] => {
      const [path, run] = [join(this.#folder, name), OF_A_RUN.exec(name)?.[1]];
      if (SET_ASIDE.test(name)) return [{ path, kind: "damaged" }];
      return run === undefined || isKnown(run) ? [] : [{ path, kind: "orphan" }];
    });
  }
}
