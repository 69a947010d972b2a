import { readFileSync, statSync } from "node:fs";
import { InputError, messageOf } from "../errors.ts";
import { count } from "../wording.ts";

/** A file of the user's. `name` is what they know it by, which an uploaded copy's path is not. */
export interface InputFile {
  path: string;
  name: string;
}

export function badFile({ name }: Pick<InputFile, "name">, problem: string): InputError {
  return new InputError("bad-file", `${name} ${problem}`);
}

export function requireSize(file: InputFile, mostBytes: number, advice = ""): void {
  let stats;
  try {
    stats = statSync(file.path);
  } catch (error) {
    throw badFile(file, `cannot be read: ${messageOf(error)}.`);
  }
  if (!stats.isFile()) throw badFile(file, "is not a file.");
  if (stats.size === 0) throw badFile(file, "is empty.");
  if (stats.size > mostBytes)
    throw badFile(file, `is larger than the limit of ${count(mostBytes / 1e6)} MB.${advice}`);
}

export function decodeText(file: Pick<InputFile, "name">, bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw badFile(file, "is not text in UTF-8. Save it with that encoding, which Excel calls “CSV UTF-8”.");
  }
}

export function readText(file: InputFile, mostBytes: number): string {
  requireSize(file, mostBytes);
  return decodeText(file, readFileSync(file.path));
}
