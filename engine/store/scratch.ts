import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { DISK_FULL, InputError, isDiskFull, messageOf, PopulaceError } from "../errors.ts";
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

function unwritable(path: string, error: unknown, code: string): PopulaceError {
  if (isDiskFull(error))
    return new PopulaceError(DISK_FULL, `${path} was not written, because the disk has no room for it.`);
  return new InputError(code, `${path} cannot be written: ${messageOf(error).split(",")[0]}.`);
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
    throw unwritable(file, error, "bad-file");
  }
}

/** Likewise for several files, none of which appears in the folder until all are written. Returns their names. */
export async function replaceFiles(folder: string, write: (folder: string) => Promise<string[]>) {
  const partial = join(folder, `.${randomUUID()}.partial`);
  await mkdir(partial, { recursive: true }).catch((error: unknown) => {
    throw unwritable(`The export to ${folder}`, error, "bad-folder");
  });
  try {
    const names = await write(partial);
    for (const name of names) await rename(join(partial, name), join(folder, name));
    return names;
  } catch (error) {
    throw isDiskFull(error) ? unwritable(`The export to ${folder}`, error, "bad-folder") : error;
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}
