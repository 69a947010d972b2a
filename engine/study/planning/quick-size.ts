import { resolveArm } from "../design/arms.ts";
import { fewestAgents } from "../design/declarations.ts";
import { replicateCost, type Machine } from "./estimate.ts";
import type { Study } from "../design/schema.ts";

const QUICK_SECONDS = 600;
const FEWEST_AGENTS = 4;
const ENOUGH_AGENTS = 8;
const MOST_AGENTS = 100;
const MOST_REPLICATES = 100;

/** What is given up, in order, on slower computers. Two replicates are the fewest that give an interval. */
const SIZES = [
  { replicates: 3, shareOfDuration: 1 },
  { replicates: 2, shareOfDuration: 1 },
  { replicates: 2, shareOfDuration: 1 / 3 },
];

/** The size at which a study takes about ten minutes here, or the smallest useful size if none does. */
export async function quickSize(study: Study, machine: Machine) {
  // What a mixture asks of its model hardly depends on the number of agents.
  if (study.mind.kind === "mixture")
    return {
      "population.agents": study.population.agents,
      replicates: Math.min(study.replicates, SIZES.at(-1)!.replicates),
      durationDays: study.durationDays,
      "budget.minutes": QUICK_SECONDS / 60,
    };
  const fewest = Math.max(FEWEST_AGENTS, ...study.arms.map(({ id }) => fewestAgents(resolveArm(study, id))));
  let size = { agents: fewest, replicates: study.replicates, durationDays: study.durationDays };
  for (const { replicates, shareOfDuration } of SIZES) {
    const durationDays = Math.max(
      Math.min(1, study.durationDays),
      Math.round(study.durationDays * shareOfDuration * 100) / 100,
    );
    const costOf = await replicateCost({ ...study, durationDays }, machine);
    let agents = Math.max(fewest, MOST_AGENTS);
    while (agents > fewest && replicates * costOf(agents).seconds > QUICK_SECONDS) agents--;
    const affordable = Math.min(MOST_REPLICATES, Math.floor(QUICK_SECONDS / costOf(agents).seconds));
    size = { agents, replicates: Math.max(replicates, affordable), durationDays };
    if (agents >= ENOUGH_AGENTS) break;
  }
  return { "population.agents": size.agents, replicates: size.replicates, durationDays: size.durationDays };
}
