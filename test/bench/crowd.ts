import { withValues } from "../../engine/study/design/paths.ts";
import { readTemplate } from "../../engine/study/design/study-file.ts";
import { openLab } from "../support/lab.ts";
import { costOf, medianCostOf } from "./commands.ts";
import { judge } from "./target.ts";

type Values = Record<string, unknown>;

const CASCADING = { "systems.crowd.spread.relaying": 0.5, "systems.crowd.spread.influencersListen": true };

const commandFor = (agents: number, values: Values = {}) => [
  ..."run mass-opinion --arm random --replicates 1 --agents".split(" "),
  String(agents),
  ...Object.entries(values).flatMap(([path, value]) => ["--set", `${path}=${String(value)}`]),
];

/** The template's first arm, once. */
export function oneCrowd(agents: number, values: Values = {}) {
  const study = readTemplate("mass-opinion");
  return withValues(study, {
    "population.agents": agents,
    replicates: 1,
    arms: study.arms.slice(0, 1),
    ...values,
  });
}

/** Prints what a command took beside what the form would have said. */
async function withEstimate(agents: number, values: Values, measure: typeof medianCostOf) {
  await using lab = openLab();
  const { seconds, bytes } = (await lab.api("estimate", { document: oneCrowd(agents, values) }))!;
  const cost = measure(commandFor(agents, values));
  console.log(
    `${cost.seconds.toFixed(1)} s and ${Math.round(cost.memory)} MB, with ${cost.disk.toFixed(1)} MB of disk. ` +
      `The estimate was ${seconds.toFixed(1)} s and ${Math.round(bytes! / 1e6)} MB.`,
  );
  return cost;
}

function once(command: string[]) {
  console.log(`\npopulace ${command.join(" ")}, once`);
  return costOf(command);
}

export async function benchCrowd(): Promise<boolean[]> {
  const verdicts = [judge("Time", (await withEstimate(1e7, {}, medianCostOf)).seconds, 10, "s")];
  const { seconds, memory } = await withEstimate(1e8, {}, medianCostOf);
  verdicts.push(judge("Time", seconds, 90, "s"), judge("Memory", memory, 2000, "MB"));
  await withEstimate(1e8, CASCADING, once);
  return verdicts;
}

export async function benchBillion(): Promise<boolean[]> {
  const { seconds, memory } = await withEstimate(1e9, {}, once);
  return [judge("Time", seconds, 900, "s"), judge("Memory", memory, 16_000, "MB")];
}
