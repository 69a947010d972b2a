import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { analyse } from "chardet";
import iconv from "iconv-lite";
import { InputError, messageOf } from "../errors.ts";
import { count } from "../wording.ts";

const BYTES_ANALYSED = 65_536;
/** A table has too few words to tell one Latin alphabet from another, and chardet's weaker guesses are often wrong. */
const LEAST_CONFIDENCE = 90;

/** A file of the user's. `name` is what they know it by, which an uploaded copy's path is not. */
export interface InputFile {
  path: string;
  name: string;
}

export function badFile({ name }: Pick<InputFile, "name">, problem: string): InputError {
  return new InputError("bad-file", `${name} ${problem}`);
}

/** A library that meets a damaged file often fails in words about its own variables, which tell the user nothing. */
export function causeOf(error: unknown): string {
  const isRaw =
    error instanceof TypeError ||
    error instanceof RangeError ||
    /(?<!received )\bundefined\b/.test(messageOf(error));
  return isRaw ? "it is damaged" : messageOf(error).replace(/\.$/, "");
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

export function encodingOf(bytes: Uint8Array): string {
  if (isUtf8(bytes)) return "UTF-8";
  const [best] = analyse(bytes.subarray(0, BYTES_ANALYSED));
  return best && best.confidence >= LEAST_CONFIDENCE ? best.name : "windows-1252";
}

export function requireText(file: Pick<InputFile, "name">, text: string): string {
  if (text.includes("\0")) throw badFile(file, "is not text. Save it as CSV, in UTF-8.");
  return text;
}

export function decodeText(file: Pick<InputFile, "name">, bytes: Uint8Array): string {
  return requireText(file, iconv.decode(bytes, encodingOf(bytes)));
}

export function readText(file: InputFile, mostBytes: number): string {
  requireSize(file, mostBytes);
  return decodeText(file, readFileSync(file.path));
}
