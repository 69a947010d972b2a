import { randomBytes } from "node:crypto";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDiskFull } from "../errors.ts";

const RESERVE_BYTES = 2 ** 20;

/** Room that is set aside while studies run. On a full disk it is given up, so that the pause can be recorded and studies deleted. */
export class Reserve {
  readonly #path: string;

  constructor(workspaceFolder: string) {
    this.#path = join(workspaceFolder, "reserve");
  }

  /** Throws if there is no room for it. */
  hold(): void {
    if (statSync(this.#path, { throwIfNoEntry: false })?.size === RESERVE_BYTES) return;
    try {
      // A disk that compresses would set nothing aside for zeros.
      writeFileSync(this.#path, randomBytes(RESERVE_BYTES));
    } catch (error) {
      this.giveUp();
      throw error;
    }
  }

  giveUp(): void {
    rmSync(this.#path, { force: true });
  }

  /** Tries once more with the reserve's room, if the work finds the disk full. */
  spendOn<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      this.giveUp();
      return work();
    }
  }
}
