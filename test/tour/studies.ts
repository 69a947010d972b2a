import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readTemplate } from "../../engine/study/design/study-file.ts";
import { ROOT } from "../support/files.ts";

const MOST_REPLICATES = 3;
const MOST_AGENTS = { single: 200, crowd: 200_000 };

/** The id of a small study of the template under rules, which is run only if the folder does not have it yet. */
export function studyOf(template: string, folder: string): string {
  const note = join(folder, `${template}.id`);
  if (existsSync(note)) return readFileSync(note, "utf8");
  const { population, replicates, systems } = readTemplate(template);
  const flags = {
    workspace: join(folder, "workspace"),
    agents: Math.min(population.agents, MOST_AGENTS["crowd" in systems ? "crowd" : "single"]),
    replicates: Math.min(replicates, MOST_REPLICATES),
  };
  const output = execFileSync(
    process.execPath,
    [
      join(ROOT, "dist/node/cli.js"),
      "run",
      template,
      "--json",
      ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
    ],
    { encoding: "utf8", stdio: "pipe" },
  );
  const { study } = JSON.parse(output) as { study: string };
  writeFileSync(note, study);
  return study;
}
