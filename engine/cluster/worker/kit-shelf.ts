import { mkdirSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { PopulaceError } from "../../errors.ts";
import { problemOfForeign } from "../../store/database.ts";
import { RUN_FORMAT } from "../../store/formats.ts";
import type { RunOrder } from "../../study/run/execute-run.ts";
import { studySchema } from "../../study/design/schema.ts";
import type { Board } from "../board.ts";
import { sha256, type Kit } from "../protocol.ts";

export class InputMissing extends Error {}

/** The inputs that a worker has fetched, in files named by their hashes. */
export class KitShelf {
  readonly #folder: string;
  readonly #paths = new Map<string, Promise<string>>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  async #fetch(board: Board, name: string, check?: (path: string) => void): Promise<string> {
    const path = join(this.#folder, sha256.parse(name));
    mkdirSync(this.#folder, { recursive: true });
    if (!(await board.parcels.saveAs(board.key("input", name), path))) throw new InputMissing();
    check?.(path);
    return path;
  }

  #pathOf(board: Board, name: string, check?: (path: string) => void): Promise<string> {
    if (!this.#paths.has(name)) {
      const fetching = this.#fetch(board, name, check);
      fetching.catch(() => this.#paths.delete(name));
      this.#paths.set(name, fetching);
    }
    return this.#paths.get(name)!;
  }

  async unpack(board: Board, kit: string): Promise<Pick<RunOrder, "study" | "inputs" | "parentPath">> {
    const read = async (name: string) => readFile(await this.#pathOf(board, name));
    const filled = async <Description>(input: { description: Description; content: string }) => ({
      description: input.description,
      content: await read(input.content),
    });
    const { study, inputs, parent } = JSON.parse((await read(kit)).toString()) as Kit;
    return {
      study: studySchema.parse(study),
      inputs: {
        population: await filled(inputs.population),
        city: inputs.city && (await filled(inputs.city)),
        network: inputs.network && (await filled(inputs.network)),
        mayMatchIds: inputs.mayMatchIds,
      },
      parentPath: parent && (await this.#pathOf(board, parent, requireRunFile)),
    };
  }

  clear(): void {
    this.#paths.clear();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

function requireRunFile(path: string): void {
  const problem = problemOfForeign(path, RUN_FORMAT);
  if (problem !== undefined) throw new PopulaceError("bad-delivery", `The branch's parent ${problem}.`);
}
