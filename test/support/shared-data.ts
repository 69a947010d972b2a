import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./files.ts";

/** Real maps, timetables, networks and surveys that may not be copied into the project. */
export const CITIES_FOLDER = process.env.TEST_CITIES ?? join(ROOT, "../shared/data/cities");
export const NETWORKS_FOLDER = process.env.TEST_NETWORKS ?? join(ROOT, "../shared/data/networks");
export const ANES = join(process.env.TEST_PEOPLE ?? join(ROOT, "../shared/data/people"), "anes2020_core.csv");

function has(folder: string, what: string, remedy: string): boolean {
  if (!existsSync(folder)) console.warn(`\nSKIPPED: ${what}. ${remedy}\n`);
  return existsSync(folder);
}

export const hasCities = (what: string) =>
  has(CITIES_FOLDER, what, "Set TEST_CITIES to the folder of real maps.");
export const hasNetworks = (what: string) =>
  has(NETWORKS_FOLDER, what, "Set TEST_NETWORKS to the folder of real networks.");
