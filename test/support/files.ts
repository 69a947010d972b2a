import { closeSync, mkdtempSync, openSync, readFileSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";

export const ROOT = join(import.meta.dirname, "../..");

export function newFolder(): string {
  return mkdtempSync(join(process.env.TEST_FOLDER!, "t-"));
}

export function newFile(name: string, content: string | Uint8Array): string {
  const path = join(newFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** The first bytes of a file, as an interrupted download leaves it. */
export function truncatedCopy(path: string, bytes: number): string {
  const head = Buffer.alloc(bytes);
  const file = openSync(path, "r");
  readSync(file, head);
  closeSync(file);
  return newFile("cut.gguf", head);
}

export function readCsv(...path: string[]): Record<string, string>[] {
  const parsed = Papa.parse<Record<string, string>>(readFileSync(join(...path), "utf8"), {
    header: true,
    delimiter: ",",
    skipEmptyLines: true,
  });
  if (parsed.errors.length > 0) throw new Error(`${join(...path)}: ${parsed.errors[0]!.message}`);
  return parsed.data;
}
