import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "./files.ts";

export const CLI = join(ROOT, "engine/hosts/cli/main.ts");

/** Runs the command line with `--json`. Its whole stdout must be one JSON value. */
export function populace(workspace: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [CLI, ...args, "--workspace", workspace, "--json"],
    { encoding: "utf8" },
  );
  return { status, stderr, json: JSON.parse(stdout) };
}
