import { setImmediate } from "node:timers/promises";
import { mean } from "simple-statistics";
import type { Workspace } from "../store/workspace.ts";
import { resolveArm, rulesCannotTellApart } from "../study/design/arms.ts";
import { contrastsOf } from "../study/variants/robustness.ts";
import { finalValues } from "./agent-measures.ts";
import { untouched } from "./effects.ts";
import { grouping, groupOf, MOST_GROUPS, type Group } from "./groups.ts";
import { meanInterval } from "./intervals.ts";
import type { RunShelf } from "./open-run.ts";
import { weightedMean } from "./people/weighted.ts";

export interface SubgroupQuery {
  study: string;
  /** A state's id, or a survey's metric. */
  measure: string;
  /** A trait, as people were drawn with it. */
  by: string;
}

/** Before any intervention, so that a treatment cannot move people between groups. */
const AS_DRAWN = -1;

/** Each arm's mean and effect within each subgroup, paired by replicate as the whole study's effects are. */
export async function subgroupEffects(workspace: Workspace, shelf: RunShelf, query: SubgroupQuery) {
  const { document: study } = workspace.study(query.study);
  const members: { arm: string; replicate: number; group: Group; value: number; weight: number }[] = [];
  for (const { id, arm, replicate, result } of untouched(workspace.runs(query.study))) {
    if (result === null) continue;
    // The engine answers the window on this thread.
    await setImmediate();
    using run = shelf.open(id);
    run.requireIndividuals();
    const groupOfAgent = groupOf(run, query.by, AS_DRAWN);
    for (const [agent, value] of finalValues(run, query.measure))
      members.push({
        arm,
        replicate,
        group: groupOfAgent(agent),
        value,
        weight: run.stage.cast.people.weight(agent),
      });
  }

  const { nameOf, names } = grouping(members.map(({ group }) => group));
  const byGroup = Map.groupBy(members, ({ group }) => nameOf(group));
  const groups = names.filter((name) => byGroup.has(name));
  const contrasts = contrastsOf(study).filter(
    ({ arm, versus }) => !rulesCannotTellApart(resolveArm(study, arm), resolveArm(study, versus)),
  );
  const rows = groups.slice(0, MOST_GROUPS).flatMap((group) => {
    const byArm = Map.groupBy(byGroup.get(group)!, ({ arm }) => arm);
    const runsOf = (arm: string) => [...Map.groupBy(byArm.get(arm) ?? [], ({ replicate }) => replicate)];
    const meansOf = (arm: string) =>
      new Map(runsOf(arm).map(([replicate, own]) => [replicate, weightedMean(own, ({ value }) => value)]));
    return study.arms
      .filter(({ id }) => byArm.has(id))
      .map(({ id: arm }) => {
        const versus = contrasts.find((each) => each.arm === arm)?.versus;
        const [own, other] = [meansOf(arm), meansOf(versus ?? "")];
        const differences = [...own].flatMap(([replicate, value]) =>
          other.has(replicate) ? value - other.get(replicate)! : [],
        );
        return {
          group,
          arm,
          agentsPerRun: mean(runsOf(arm).map(([, agents]) => agents.length)),
          mean: meanInterval([...own.values()]),
          effect: versus === undefined ? null : meanInterval(differences),
        };
      });
  });
  return { rows, groupsLeftOut: Math.max(0, groups.length - MOST_GROUPS) };
}
