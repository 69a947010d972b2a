import { useMemo } from "react";
import { count, moment } from "../app/format.ts";
import { DrawnAgents } from "../widgets/canvas-table.tsx";
import type { Colouring } from "./colouring.ts";
import { pairOf } from "./layers.ts";
import type { Graph } from "./use-layout.ts";

const MOST_NAMED = 8;

interface Props {
  graph: Graph;
  time: number;
  /** Those that stand at that time. */
  ties: number[];
  colouring: Colouring;
  onChoose: (agent: number) => void;
}

/** What the drawing of a network shows, in words. */
export function NetworkTable({ graph, time, ties, colouring, onChoose }: Props) {
  const { names, suspendedAt } = graph;
  const neighbours = useMemo(() => {
    const all = graph.names.map(() => new Set<number>());
    for (const [from, to] of ties.map((tie) => pairOf(graph, tie))) {
      all[from]!.add(to);
      all[to]!.add(from);
    }
    return all;
  }, [graph, ties]);
  const classOf = (agent: number) =>
    colouring.legend[colouring.classOf(agent)]!.label + (suspendedAt[agent]! <= time ? ", suspended" : "");
  const tiedTo = (agent: number) => {
    const others = [...neighbours[agent]!];
    const named = others.slice(0, MOST_NAMED).map((other) => names[other]);
    return (
      named.join(", ") + (others.length > MOST_NAMED ? ` and ${count(others.length - MOST_NAMED)} more` : "")
    );
  };
  return (
    <DrawnAgents
      label="Agents in the network"
      names={names}
      classOf={classOf}
      columns={[
        { heading: `${colouring.title || "Kind"} at ${moment(time)}`, cell: classOf },
        { heading: "Others tied to", isNumber: true, cell: (agent) => count(neighbours[agent]!.size) },
        { heading: "Who they are", cell: tiedTo },
      ]}
      onChoose={onChoose}
    />
  );
}
