import { createHash } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";

const SOURCES = ["engine/**/*.{ts,json}", "assets/prompts/*.json"];
const LENGTH = 8;

/** Tells apart builds that carry one version number. It is the same on every system. */
export function fingerprintOf(checkout: string): string {
  const files = globSync(SOURCES, { cwd: checkout }).map((file) => file.replaceAll("\\", "/"));
  const hash = createHash("sha256");
  for (const file of files.sort())
    hash.update(readFileSync(join(checkout, file), "utf8").replaceAll("\r\n", "\n"));
  return hash.digest("hex").slice(0, LENGTH);
}
