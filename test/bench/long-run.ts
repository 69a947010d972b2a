import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { SHIPPED_ONLY } from "../../engine/inputs/catalogue.ts";
import { planRuns } from "../../engine/study/design/arms.ts";
import { parseStudy } from "../../engine/study/design/check.ts";
import { inputsOf } from "../../engine/study/design/declarations.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import { executeRun } from "../../engine/study/run/execute-run.ts";
import { readTemplate } from "../../engine/study/design/study-file.ts";
import { newFolder } from "../support/files.ts";
import { judge } from "./target.ts";

const [AGENTS, DAYS, DAYS_PER_READING] = [1000, 30, 5];
const MEGABYTE = 1e6;

/** What a recorded run holds on to. The process's own size also counts garbage, which is collected when V8 sees fit. */
export async function benchLongRun(): Promise<boolean[]> {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc") as () => void;
  const values = { "systems.cognition": {}, "population.agents": AGENTS, durationDays: DAYS };
  const study = parseStudy(withValues(readTemplate("daily-life"), values));
  const order = {
    path: join(newFolder(), "run.sqlite"),
    study,
    run: planRuns(study)[0]!,
    inputs: inputsOf(study, SHIPPED_ONLY),
  };
  const held: number[] = [];
  const onProgress = ({ share }: { share: number }) => {
    if (share * DAYS < DAYS_PER_READING * (held.length + 1) - 1 / 2) return;
    collect();
    const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
    held.push((heapUsed + arrayBuffers) / MEGABYTE);
    console.log(
      `Day ${Math.round(share * DAYS)}: ${Math.round(held.at(-1)!)} MB held, in a process of ${Math.round(rss / MEGABYTE)} MB`,
    );
  };
  console.log(`\ndaily-life with cognition, ${AGENTS} agents for ${DAYS} days`);
  await executeRun(
    { ...order, model: null, embedder: null },
    { model: undefined as never, shouldStop: () => false, onProgress },
  );
  return [judge("Growth over the second half", held.at(-1)! / held[held.length / 2 - 1]!, 1.05, "times")];
}
