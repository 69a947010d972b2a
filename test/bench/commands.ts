import { spawnSync } from "node:child_process";
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { median } from "simple-statistics";
import { CLI } from "../support/cli.ts";
import { newFolder } from "../support/files.ts";
import { CITIES_FOLDER, hasCities } from "../support/shared-data.ts";
import { judge } from "./target.ts";

const REPEATS = 3;
const MEGABYTE = 1e6;

/** A whole command in a new workspace, from the start of its process. */
export function costOf(command: string[], program = CLI) {
  const workspace = newFolder();
  const args = [
    "--import",
    join(import.meta.dirname, "report-memory.ts"),
    program,
    ...command,
    "--workspace",
    workspace,
  ];
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(stderr);
  const files = readdirSync(workspace, { recursive: true, encoding: "utf8" }).map((name) =>
    statSync(join(workspace, name)),
  );
  rmSync(workspace, { recursive: true });
  return {
    output: stdout,
    seconds,
    memory: (1024 * Number(stderr.trim().split("\n").at(-1))) / MEGABYTE,
    disk: files.reduce((bytes, file) => bytes + file.size, 0) / MEGABYTE,
  };
}

export function medianCostOf(command: string[]) {
  const costs = Array.from({ length: REPEATS }, () => costOf(command));
  console.log(
    `\npopulace ${command.join(" ")}: ${costs.map(({ seconds }) => `${seconds.toFixed(1)} s`).join(", ")}`,
  );
  const of = (part: "seconds" | "memory" | "disk") => median(costs.map((cost) => cost[part]));
  return { seconds: of("seconds"), memory: of("memory"), disk: of("disk"), output: costs[0]!.output };
}

export function benchRules(): boolean[] {
  return [
    judge(
      "Time",
      medianCostOf(["run", "polarization", "--agents", "100", "--replicates", "10"]).seconds,
      10,
      "s",
    ),
  ];
}

export function benchCity(): boolean[] {
  const day = medianCostOf(["run", "daily-life", "--agents", "10000"]);
  const verdicts = [
    judge("Time", day.seconds, 15, "s"),
    judge("Memory", day.memory, 1000, "MB"),
    judge("Disk", day.disk, 60, "MB"),
  ];
  const { output: _, ...tenfold } = costOf(["run", "daily-life", "--agents", "100000"]);
  console.log("\nThe same with 100,000 agents, once:", tenfold);
  return [
    ...verdicts,
    ...(["seconds", "memory", "disk"] as const).map((part) =>
      judge(`Growth in ${part}`, tenfold[part] / day[part], 12, "times"),
    ),
  ];
}

export function benchCognition(): boolean[] {
  const day = medianCostOf(["run", "daily-life", "--agents", "10000", "--set", "systems.cognition={}"]);
  console.log(`Memory: ${Math.round(day.memory)} MB. Disk: ${Math.round(day.disk)} MB`);
  return [judge("Time", day.seconds, 30, "s")];
}

export function benchEconomy(): boolean[] {
  const decade = medianCostOf(["run", "ubi", "--agents", "10000", "--arm", "ubi", "--replicates", "1"]);
  console.log(`Memory: ${Math.round(decade.memory)} MB. Disk: ${Math.round(decade.disk)} MB`);
  return [judge("Time", decade.seconds, 20, "s")];
}

export function benchImport(): boolean[] {
  if (!hasCities("the import of Las Palmas")) return [];
  const [map, gtfs] = ["las-palmas-2023.osm.pbf", "las-palmas-guaguas-2023.zip"].map((name) =>
    join(CITIES_FOLDER, name),
  );
  const { seconds, memory } = medianCostOf(["import", "city", map!, "--gtfs", gtfs!]);
  console.log(`Memory: ${Math.round(memory)} MB`);
  return [judge("Time", seconds, 20, "s")];
}
