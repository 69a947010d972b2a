import { newFile } from "../support/files.ts";
import { BUSY_PLATFORM } from "./busy-platform.ts";
import { medianCostOf } from "./commands.ts";
import { judge } from "./target.ts";

const FEWEST_INTERACTIONS = 5_000_000;

export function benchPlatform(): boolean[] {
  const { seconds, memory, disk, output } = medianCostOf([
    "run",
    newFile("busy.json", JSON.stringify(BUSY_PLATFORM)),
    "--json",
  ]);
  const { exposures, ...acts } = (JSON.parse(output) as { runs: [{ outcomes: Record<string, number> }] })
    .runs[0].outcomes;
  const done = Object.values(acts).reduce((sum, each) => sum + each);
  const isEnough = exposures! + done >= FEWEST_INTERACTIONS;
  console.log(
    `${exposures} exposures and ${done} acts${isEnough ? "" : ", which is TOO FEW"}:`,
    acts,
    `Disk: ${Math.round(disk)} MB`,
  );
  return [isEnough, judge("Time", seconds, 60, "s"), judge("Memory", memory, 2000, "MB")];
}
