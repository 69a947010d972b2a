import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import envPaths from "env-paths";
import { mean, median, sampleVariance } from "simple-statistics";
import { count } from "../../engine/wording.ts";
import { newFile, newFolder, ROOT } from "../support/files.ts";
import { costOf } from "./commands.ts";
import { judge } from "./target.ts";

const PACKAGES = ["mesa==3.3.1", "networkx"];
const VENV = join(envPaths("populace", { suffix: "" }).cache, "mesa");
const PYTHON = join(VENV, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
/** As it is installed. From its sources it first spends two seconds on their types. */
const BUILT_CLI = join(ROOT, "dist/node/cli.js");
const REPEATS = 3;
const TIMES_AS_FAST = 10;
/** Among 21 measures of two equal models, Welch's t passes this about twice in a hundred. */
const LARGEST_T = 3.5;

interface Size {
  agents: number;
  steps: number;
  runs: number;
}

type Runs = { runs: { outcomes: Record<string, number> }[] };

function installMesa(): void {
  if (!existsSync(PYTHON)) execFileSync("python3", ["-m", "venv", VENV], { stdio: "inherit" });
  const list = execFileSync(PYTHON, ["-m", "pip", "list", "--format=freeze"], {
    encoding: "utf8",
  }).toLowerCase();
  if (PACKAGES.every((name) => list.includes(name))) return;
  execFileSync(PYTHON, ["-m", "pip", "install", "--quiet", ...PACKAGES], { stdio: "inherit" });
}

function inMesa({ agents, steps, runs }: Size, keepsAgents: boolean) {
  const script = join(import.meta.dirname, "mesa_opinion.py");
  const database = keepsAgents ? [join(newFolder(), "run.sqlite")] : [];
  const started = performance.now();
  const output = execFileSync(PYTHON, [script, ...[agents, steps, runs].map(String), ...database], {
    encoding: "utf8",
  });
  return { seconds: (performance.now() - started) / 1000, ...(JSON.parse(output) as Runs) };
}

/** The opinion system's defaults are those of the Mesa model, but for the starting views. */
function inPopulace({ agents, steps, runs }: Size, keepsAgents: boolean, measures: string[] = []) {
  const study = {
    replicates: runs,
    durationDays: steps,
    population: { agents },
    systems: {
      opinion: { tickHours: 24, start: { from: "spread" }, record: keepsAgents ? "turns" : "ends" },
    },
    outcomes: measures.map((name) => ({ id: name.toLowerCase(), metric: `opinion.${name}` })),
  };
  const { seconds, output } = costOf(
    ["run", newFile("study.json", JSON.stringify(study)), "--jobs", "1", "--json"],
    BUILT_CLI,
  );
  return { seconds, ...(JSON.parse(output) as Runs) };
}

/** The largest Welch's t between the two, over all measures at the end of many short runs. */
function disagreement(size: Size): number {
  const mesa = inMesa(size, false).runs;
  const measures = Object.keys(mesa[0]!.outcomes);
  const populace = inPopulace(size, false, measures).runs;
  console.log(`\nMeans of ${size.runs} runs of ${count(size.agents)} agents, after ${size.steps} steps`);
  const rows = measures.map((measure) => {
    const theirs = mesa.map(({ outcomes }) => outcomes[measure]!);
    const ours = populace.map(({ outcomes }) => outcomes[measure.toLowerCase()]!);
    const error = Math.sqrt((sampleVariance(theirs) + sampleVariance(ours)) / size.runs);
    return { measure, Mesa: mean(theirs), Populace: mean(ours), t: (mean(ours) - mean(theirs)) / error };
  });
  for (const { measure, Mesa, Populace, t } of rows)
    console.log(
      `${measure.padEnd(14)} Mesa ${Mesa.toFixed(4)}  Populace ${Populace.toFixed(4)}  t = ${t.toFixed(1)}`,
    );
  return Math.max(...rows.map(({ t }) => Math.abs(t)));
}

/** Whole processes, in turn, so that both meet the same load. Returns how many times as fast Populace is. */
function race(size: Size, keepsAgents: boolean, repeats: number): number {
  const pairs = Array.from({ length: repeats }, () =>
    [inMesa, inPopulace].map((run) => run(size, keepsAgents).seconds),
  );
  const [mesa, populace] = [0, 1].map((side) => pairs.map((pair) => pair[side]!)) as [number[], number[]];
  const inWords = (times: number[]) => times.map((seconds) => `${seconds.toFixed(1)} s`).join(", ");
  const ratio = median(mesa) / median(populace);
  console.log(
    `\n${count(size.agents)} agents for ${count(size.steps)} steps, keeping ${keepsAgents ? "every message and view" : "the measures"}`,
  );
  console.log(
    `Mesa: ${inWords(mesa)}. Populace: ${inWords(populace)}. That is ${ratio.toFixed(1)} times as fast.`,
  );
  return ratio;
}

export function benchMesa(): boolean[] {
  installMesa();
  const agrees = judge(
    "Largest difference",
    disagreement({ agents: 1000, steps: 30, runs: 40 }),
    LARGEST_T,
    "standard errors",
  );
  race({ agents: 10_000, steps: 100, runs: 1 }, true, 1);
  const ratio = race({ agents: 10_000, steps: 2000, runs: 1 }, false, REPEATS);
  return [agrees, judge("Time, as a share of Mesa's", 100 / ratio, 100 / TIMES_AS_FAST, "%")];
}
