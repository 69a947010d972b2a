import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { populace } from "../support/cli.ts";
import { newFolder, readCsv, ROOT } from "../support/files.ts";

const STUDY = ["run", "polarization", "--agents", "20", "--replicates", "2"];
const SET_BY_NPM_RUN = /^(npm_(package|lifecycle)_|npm_config_(local_prefix|allow_scripts)$|INIT_CWD$)/;

/** A user's shell, which has the computer's own Node and nothing of the checkout's. */
function userEnvironment(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !SET_BY_NPM_RUN.test(name));
  const folders = process.env.PATH!.split(delimiter).filter((folder) => !folder.includes("node_modules"));
  return { ...Object.fromEntries(kept), PATH: folders.join(delimiter) };
}

function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, env: userEnvironment(), encoding: "utf8", stdio: "pipe" }).trim();
}

interface Result {
  study: string;
  runs: { status: string; digest: string; decisions: { model: number } }[];
}

function expectItWorks(command: string): void {
  const folder = newFolder();
  const installed = (...args: string[]) =>
    JSON.parse(run(folder, command, ...args, "--workspace", "workspace", "--json")) as Result;
  const digests = ({ runs }: Result) => runs.map(({ digest }) => digest);

  const result = installed(...STUDY);
  expect(digests(result)).toEqual(digests(populace(newFolder(), ...STUDY).json as Result));
  installed("export", result.study, "--out", "tables");
  expect(readCsv(folder, "tables/runs.csv")).toHaveLength(result.runs.length);

  const small = ["--agents", "2", "--replicates", "1", "--model", process.env.TEST_MODEL!];
  const [onModel] = installed("run", "dictator", "--smoke", ...small).runs;
  expect(onModel!.status).toBe("done");
  expect(onModel!.decisions.model).toBeGreaterThan(0);
}

test.beforeAll(() => {
  const version = run(ROOT, "node", "--version");
  console.log(`The computer's own Node is ${version}.`);
  if (process.env.CI) expect(version, "CI tests the oldest Node that is supported").toMatch(/^v20\./);
});

test("the command line installs from npm pack", () => {
  const prefix = newFolder();
  // Its only script would build again.
  const tarball = run(ROOT, "npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", prefix);
  run(prefix, "npm", "install", "--global", "--prefix", prefix, `./${tarball}`);
  expect(existsSync(join(prefix, "lib/node_modules/populace/dist/NOTICES.txt"))).toBe(true);
  expectItWorks(join(prefix, "bin/populace"));
});

test("the command line installs from a git URL, at the last commit", () => {
  const project = newFolder();
  writeFileSync(join(project, "package.json"), "{}");
  const commit = run(ROOT, "git", "rev-parse", "HEAD");
  run(project, "npm", "install", `git+${pathToFileURL(ROOT).href}#${commit}`);
  expectItWorks(join(project, "node_modules/.bin/populace"));
});
