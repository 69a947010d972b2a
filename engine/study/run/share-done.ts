import { totalDecisions } from "../../kernel/question.ts";
import { firstWhere } from "../../kernel/search.ts";
import { rulesMind } from "../../minds/rules-mind.ts";
import { runUnrecorded, type Stage } from "./stage.ts";

/**
 * A model spends minutes on one instant, so its progress is counted against a rehearsal under rules. It may be asked many
 * more questions than the rules were, so each instant counts for no more than it did there.
 */
export async function rehearseProgress(stage: Stage, shouldStop: () => boolean) {
  const simulation = stage.simulate(rulesMind);
  const marks: { time: number; decided: number }[] = [];
  const mark = () => {
    const decided = totalDecisions(simulation.decisions);
    if (decided > (marks.at(-1)?.decided ?? 0)) marks.push({ time: simulation.time, decided });
  };
  await runUnrecorded(simulation, () => {
    mark();
    return shouldStop();
  });
  mark();

  /** The share of the run that is done, after so many decisions of the instant at `time`. */
  return (time: number, decidedInInstant: number): number => {
    const next = firstWhere(marks.length, (index) => marks[index]!.time >= time);
    const before = marks[next - 1]?.decided ?? 0;
    const after = marks[next]?.time === time ? marks[next].decided : before;
    return Math.min(after, before + decidedInInstant) / (marks.at(-1)?.decided ?? 1);
  };
}
