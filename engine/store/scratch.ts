import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError, messageOf } from "../errors.ts";
import type { Workspace } from "./workspace.ts";

/** Lends an empty folder, and removes it however the work ends. */
export async function inScratch<Result>(
  workspace: Workspace,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(workspace.scratchFolder(), "work-"));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Writes beside the file and then renames, so that a failure leaves an earlier file as it was. */
export async function replaceFile(file: string, write: (path: string) => Promise<void>): Promise<void> {
  const partial = join(dirname(file), `.${randomUUID()}.partial`);
  try {
    await mkdir(dirname(file), { recursive: true });
    await write(partial);
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    throw new InputError("bad-file", `${file} cannot be written: ${messageOf(error).split(",")[0]}.`);
  }
}
