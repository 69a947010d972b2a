/** An engine that resumes a study, and works on it until its tripwire kills it. */
import { readFileSync, writeSync } from "node:fs";
import { setEnvironmentData } from "node:worker_threads";
import { openLab } from "../lab.ts";
import { keepRunsOnThisThread } from "./same-thread.ts";
import type { SetTrap, Trap } from "./traps.ts";
import { LOST, unrulyModel } from "./unruly-model.ts";

export interface Life {
  workspace: string;
  study: string;
  manners: Parameters<typeof unrulyModel>[0];
  jobs: number;
  trap: Trap;
}

const [STDIN, STDOUT] = [0, 1];
const { workspace, study, manners, jobs, trap } = JSON.parse(readFileSync(STDIN, "utf8")) as Life;
if (jobs === 1) await keepRunsOnThisThread();
const { api, engine } = openLab(unrulyModel(manners), workspace);

const { status } = await api("status", { study });
writeSync(STDOUT, `${JSON.stringify({ status })}\n`);
const unfinished = engine.workspace.runs(study).filter(({ result }) => result === null);
const run = unfinished[Math.floor(trap.position * unfinished.length)]?.id;
setEnvironmentData("trap", { ...trap, run } satisfies SetTrap);

let cause;
do {
  await api("resumeStudy", { study, jobs });
  ({ cause } = await api("awaitStudy", { study }));
} while (cause?.message === LOST);
console.error(cause?.message);
process.exit(1);
