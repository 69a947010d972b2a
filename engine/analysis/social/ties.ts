import { isMutual, Network, type Tie } from "../../kernel/network.ts";
import type { OpenRun } from "../open-run.ts";
import { interactionsIn } from "./journals.ts";
import { applyChanges } from "./network.ts";
import { platformOf } from "./platform-record.ts";

const CHANGES_SHOWN = 30;

/** An agent's ties as of a moment, each with what has been done to it. Those that have ended are among them. */
export function tiesOf(run: OpenRun, agent: number, asOf: number | undefined) {
  run.requireAgent(agent);
  const until = run.moment(asOf);
  const { people, network } = run.stage.cast;
  const changes = [...interactionsIn(platformOf(run), { until, involving: agent })];
  const own: Tie[] = [];
  for (const tie of network.ties) if (tie.a === agent || tie.b === agent) own.push(tie);
  const now = new Network(network.size, own);
  const histories = new Map<Tie, { time: number; act: string; isOwn: boolean; strength: number | null }[]>();
  applyChanges(now, changes, (tie, { time, act, agent: actor, strength }) => {
    if (!histories.has(tie)) histories.set(tie, []);
    histories.get(tie)!.push({ time, act, isOwn: actor === agent, strength });
  });
  const ties = Array.from(new Set([...now.ties, ...histories.keys()]), (tie) => {
    const [other, history] = [tie.a === agent ? tie.b : tie.a, histories.get(tie) ?? []];
    const role = isMutual(tie) ? tie.kind : tie.a === agent ? ("followed" as const) : ("follower" as const);
    return {
      agent: other,
      name: people.name(other),
      role,
      atStart: history[0]?.act === "follow" ? null : network.tieOf(tie.a, tie.b)!.strength,
      strength: now.ties.has(tie) ? tie.strength : null,
      changes: history.length,
      history: history.slice(-CHANGES_SHOWN),
    };
  });
  const suspension = changes.find((change) => change.act === "suspend" && change.agent === agent);
  return {
    suspendedAt: suspension?.time ?? null,
    ties: ties.sort((a, b) => (b.strength ?? Infinity) - (a.strength ?? Infinity) || 0),
  };
}
