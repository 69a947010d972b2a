import { useState } from "react";
import { Select } from "../widgets/select.tsx";
import type { AgentChoice, Results, Status } from "./results.ts";

export type Run = Status["runs"][number];

export const begunRuns = ({ runs }: Pick<Status, "runs">) => runs.filter(({ share }) => share > 0);

/** The run that was picked, or else the first that has begun. */
export function useRunChoice(status: Pick<Status, "runs">, initial?: string) {
  const runs = begunRuns(status);
  const [picked, setPicked] = useState(initial);
  return {
    runs,
    run: runs.find(({ id }) => id === picked) ?? runs[0],
    onPick: (next: Run) => setPicked(next.id),
  };
}

/** Within a replicate an index is the same person in every arm, so the panel can follow them. */
export function sameAgentIn(next: Run, current: Run, chosen: AgentChoice | null): AgentChoice | null {
  return chosen && next.replicate === current.replicate ? { ...chosen, run: next.id } : null;
}

interface Props {
  runs: Run[];
  results: Results;
  run: Run;
  onPick: (run: Run) => void;
}

/** Chooses among runs by arm and replicate. */
export function RunPicker({ runs, results, run, onPick }: Props) {
  const pick = (arm: string, replicate: number) => {
    const ofArm = runs.filter((other) => other.arm === arm);
    onPick(ofArm.find((other) => other.replicate === replicate) ?? ofArm[0]!);
  };
  const arms = results.arms.filter(({ id }) => runs.some(({ arm }) => arm === id));
  const replicates = runs.filter(({ arm }) => arm === run.arm).map(({ replicate }) => String(replicate));
  return (
    <>
      <Select
        label="Arm"
        value={run.arm}
        options={arms.map(({ id, title }) => [id, title])}
        onChange={(arm) => pick(arm, run.replicate)}
        sx={{ minWidth: 150, maxWidth: 220 }}
      />
      <Select
        label="Replicate"
        value={String(run.replicate)}
        options={replicates.map((each) => [each, each])}
        onChange={(each) => pick(run.arm, Number(each))}
        sx={{ width: 90 }}
      />
    </>
  );
}
