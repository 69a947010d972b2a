import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./files.ts";

/** Real maps and timetables that may not be copied into the project. */
export const CITIES_FOLDER = process.env.TEST_CITIES ?? join(ROOT, "../shared/data/cities");

export function hasCities(what: string): boolean {
  if (!existsSync(CITIES_FOLDER))
    console.warn(`\nSKIPPED: ${what}. Set TEST_CITIES to the folder of real maps.\n`);
  return existsSync(CITIES_FOLDER);
}
