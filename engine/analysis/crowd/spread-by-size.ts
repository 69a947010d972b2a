import { isDeepStrictEqual } from "node:util";
import { sampleStandardDeviation } from "simple-statistics";
import { resolveArm } from "../../study/design/arms.ts";
import { withValue } from "../../study/design/paths.ts";
import type { Study } from "../../study/design/schema.ts";
import { outcomeValues, type Finished } from "../effects.ts";
import { FEWEST_REPLICATES } from "../intervals.ts";

/** The arms in families whose members differ in nothing but their number of agents, smallest first. */
function familiesOf(study: Study) {
  const families: { design: Study; arms: { arm: string; agents: number }[] }[] = [];
  for (const { id } of study.arms) {
    const resolved = resolveArm(study, id);
    const design = withValue(resolved, "population.agents", 0);
    const member = { arm: id, agents: resolved.population.agents };
    const family = families.find((other) => isDeepStrictEqual(other.design, design));
    if (family === undefined) families.push({ design, arms: [member] });
    else family.arms.push(member);
  }
  return families.map(({ arms }) => ({
    family: arms[0]!.arm,
    arms: arms.toSorted((a, b) => a.agents - b.agents),
  }));
}

/** How much each outcome varies between the runs of each arm. An arm's family is named by its first arm. */
export function spreadBySize(study: Study, runs: Finished[]) {
  const families = familiesOf(study);
  return study.outcomes.flatMap(({ id: outcome }) =>
    families.flatMap(({ family, arms }) =>
      arms.flatMap(({ arm, agents }) => {
        const values = [...outcomeValues(runs, arm, outcome).values()];
        if (values.length < FEWEST_REPLICATES) return [];
        const deviation = sampleStandardDeviation(values);
        return {
          outcome,
          family,
          arm,
          agents,
          replicates: values.length,
          deviation,
          variance: deviation ** 2,
        };
      }),
    ),
  );
}
