import type { Network, Tie } from "../../kernel/network.ts";
import { variablesOf } from "../../kernel/system.ts";
import type { OpenRun } from "../open-run.ts";
import { interactionsIn, type History } from "./journals.ts";
import { platformOf } from "./platform-record.ts";

/** Later than any run ends, and still a number in JSON. */
const NEVER = Number.MAX_SAFE_INTEGER;

const isStructural = (act: string) =>
  act === "follow" || act === "unfollow" || act === "cut" || act === "suspend";

/** Kept beside the first network and not in a copy of it, which for a large one takes longer than all the rest. */
function changesTo(start: Network, history: History) {
  const formed = new Map<Tie, number>();
  const ended = new Map<Tie, { time: number; wasCut: boolean }>();
  const suspendedAt = new Float64Array(start.size).fill(NEVER);
  const latestFollows = new Map<number, Tie>();
  const end = (a: number, b: number, time: number, wasCut: boolean) => {
    const tie = latestFollows.get(a * start.size + b) ?? start.tieOf(a, b);
    if (tie !== undefined && !ended.has(tie)) ended.set(tie, { time, wasCut });
  };
  for (const { act, agent, other, time, strength } of interactionsIn(history, { where: isStructural })) {
    if (act === "suspend") suspendedAt[agent] = time;
    if (act === "unfollow" || act === "cut") end(agent, other!, time, act === "cut");
    if (act === "cut") end(other!, agent, time, true);
    if (act !== "follow") continue;
    const tie: Tie = { a: agent, b: other!, kind: "follower", strength: strength! };
    latestFollows.set(agent * start.size + other!, tie);
    formed.set(tie, time);
  }
  return { formed, ended, suspendedAt };
}

/** Every tie that the run has had, with the times between which it stood, and when each account was suspended. */
export function graphOf(run: OpenRun) {
  const { people, network: start } = run.stage.cast;
  const { latestTime } = run;
  const { formed, ended, suspendedAt } = changesTo(start, platformOf(run));
  const ties = [...start.ties, ...formed.keys()];
  const [ends, wasCut] = [new Uint32Array(2 * ties.length), new Uint8Array(ties.length)];
  const [formedAt, endedAt] = [new Float64Array(ties.length), new Float64Array(ties.length).fill(NEVER)];
  formedAt.set([...formed.values()], start.ties.size);
  ties.forEach((tie, index) => {
    ends[2 * index] = tie.a;
    ends[2 * index + 1] = tie.b;
    const ending = ended.get(tie);
    if (ending === undefined) return;
    endedAt[index] = ending.time;
    wasCut[index] = Number(ending.wasCut);
  });
  return {
    latestTime,
    names: people.members.map(({ name }) => name),
    /** The two ends of each tie in turn. */
    ends,
    formedAt,
    endedAt,
    wasCut,
    suspendedAt,
    variables: variablesOf(run.systems).flatMap(({ variable: { id, title, range } }) =>
      range ? [{ id, title, range }] : [],
    ),
  };
}
