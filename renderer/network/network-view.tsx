import { Box, Typography } from "@mui/material";
import { useMemo, type Ref } from "react";
import { count, HOUR, moment, plural } from "../app/format.ts";
import { GREY, rgba } from "../map/colours.ts";
import { TableOverCanvas } from "../widgets/canvas-table.tsx";
import { Waiting } from "../widgets/layout.tsx";
import { Overlay } from "../widgets/overlay.tsx";
import type { Colouring } from "./colouring.ts";
import {
  LINE_COLOURS,
  lineLayer,
  MOST_TIES_DRAWN,
  nodeLayer,
  pairOf,
  ringLayer,
  type Pair,
} from "./layers.ts";
import { NetworkCanvas } from "./network-canvas.tsx";
import { NetworkTable } from "./network-table.tsx";
import { useLayout, type Graph } from "./use-layout.ts";

export const RECENT_HOURS = 3;
const MOST_TELLINGS_DRAWN = 500;

interface Props {
  run: string;
  graph: Graph;
  time: number;
  colouring: Colouring;
  chosen: number | undefined;
  isTable: boolean;
  onChoose: (agent: number) => void;
  ref: Ref<HTMLDivElement>;
}

/** The ties that stand at a moment, and those cut by then. They are worked out again only when one changes. */
function useTies(graph: Graph, time: number) {
  const changes = useMemo(() => [...new Set([...graph.formedAt, ...graph.endedAt])], [graph]);
  const since = changes.reduce((latest, each) => (each <= time ? Math.max(latest, each) : latest), 0);
  return useMemo(() => {
    const all = [...graph.formedAt.keys()];
    const standing = all.filter((tie) => graph.formedAt[tie]! <= since && since < graph.endedAt[tie]!);
    const stride = Math.ceil(all.length / MOST_TIES_DRAWN);
    const pairs = (ties: number[]) => ties.map((tie) => pairOf(graph, tie));
    return {
      standing,
      drawn: pairs(standing.filter((tie) => tie % stride === 0)),
      cut: pairs(all.filter((tie) => graph.wasCut[tie] === 1 && graph.endedAt[tie]! <= since)),
    };
  }, [graph, since]);
}

/** One run's network at one moment. */
export function NetworkView({ run, graph, time, colouring, chosen, isTable, onChoose, ref }: Props) {
  const layout = useLayout(run, graph);
  const ties = useTies(graph, time);
  const { positions, isFinal = false } = layout instanceof Error ? {} : (layout ?? {});
  const { legend, classOf, story } = colouring;
  const nodes = useMemo(() => {
    const colours = legend.map(({ colour }) => rgba(colour));
    return positions && nodeLayer(positions, (node) => colours[classOf(node)]!);
  }, [positions, legend, classOf]);
  const own = useMemo(
    () =>
      chosen === undefined
        ? []
        : ties.standing.map((tie) => pairOf(graph, tie)).filter((pair) => pair.includes(chosen)),
    [graph, ties, chosen],
  );
  if (!positions) return <Waiting error={layout instanceof Error ? layout : null} />;

  const reached = story?.hearers.filter((hearer) => hearer.time <= time) ?? [];
  const tellings = reached
    .filter((hearer) => hearer.from !== null && hearer.time > time - RECENT_HOURS * HOUR)
    .slice(-MOST_TELLINGS_DRAWN)
    .map(({ from, agent }): Pair => [from!, agent]);
  const suspended = [...graph.suspendedAt.keys()].filter((agent) => graph.suspendedAt[agent]! <= time);
  const isDense = graph.names.length > 1000;
  const layers = [
    lineLayer("ties", positions, ties.drawn, rgba(GREY, isDense ? 0.15 : 0.35)),
    lineLayer(
      "cut",
      positions,
      ties.cut.slice(0, MOST_TIES_DRAWN),
      rgba(LINE_COLOURS.cut, 0.8),
      isDense ? 1 : 2,
    ),
    lineLayer(
      "tellings",
      positions,
      tellings,
      rgba(LINE_COLOURS.telling, isDense ? 0.35 : 0.9),
      isDense ? 1 : 2,
    ),
    lineLayer("own", positions, own, rgba(LINE_COLOURS.own), 2.5),
    nodes,
    ringLayer("suspended", positions, suspended, LINE_COLOURS.cut, 2),
    ringLayer("chosen", positions, chosen === undefined ? [] : [chosen], LINE_COLOURS.own, 4),
  ];
  const notes = [
    plural(graph.names.length, "agent"),
    plural(ties.standing.length, "tie") +
      (ties.drawn.length < ties.standing.length ? `, of which ${count(ties.drawn.length)} are drawn` : ""),
    story && `${count(reached.length)} reached`,
    ties.cut.length > 0 && `${count(ties.cut.length)} cut`,
    suspended.length > 0 && `${count(suspended.length)} suspended`,
    !isFinal && "tidying the drawing…",
  ];
  return (
    <Box ref={ref} sx={{ flex: 1, minHeight: 340, display: "flex" }}>
      <TableOverCanvas
        table={isTable && <NetworkTable {...{ graph, time, colouring, onChoose }} ties={ties.standing} />}
      >
        <NetworkCanvas
          layers={layers}
          isBusy={!isFinal}
          isSmooth={!isDense}
          describe={(node) =>
            `${graph.names[node]}\n${colouring.title}: ${legend[classOf(node)]!.label}${suspended.includes(node) ? "\nSuspended" : ""}`
          }
          onChoose={onChoose}
        >
          <Overlay time={time} notes={notes}>
            <Typography variant="body2" sx={{ fontWeight: 600, fontVariantNumeric: "tabular-nums" }}>
              {moment(time)}
            </Typography>
          </Overlay>
        </NetworkCanvas>
      </TableOverCanvas>
    </Box>
  );
}
