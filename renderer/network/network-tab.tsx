import { Box, Stack, Typography } from "@mui/material";
import { useRef, useState, type ReactNode } from "react";
import type { Input } from "../../engine/api/shared.ts";
import { call } from "../api/connection.ts";
import { saveFile } from "../api/files.ts";
import { useEngine } from "../api/queries.ts";
import { DAY, HOUR, MINUTE, moment } from "../app/format.ts";
import { armColour } from "../app/theme.ts";
import { figurePng } from "../charts/figure.ts";
import { useTime } from "../study/clock.ts";
import { RunPicker, sameAgentIn, useRunChoice, type Run } from "../study/run-picker.tsx";
import { TimelineBar } from "../study/timeline-bar.tsx";
import { useStories } from "../systems/social/stories.ts";
import type { SystemTabProps } from "../systems/views.ts";
import { ExportMenu } from "../widgets/export-menu.tsx";
import { Hint, Legend, Row, Waiting } from "../widgets/layout.tsx";
import { Select } from "../widgets/select.tsx";
import { TableToggle } from "../widgets/table-toggle.tsx";
import { colouringsOf, useColouring } from "./colouring.ts";
import { LINE_COLOURS } from "./layers.ts";
import { NetworkView, RECENT_HOURS } from "./network-view.tsx";
import { Structure } from "./structure.tsx";
import type { Graph } from "./use-layout.ts";

/** The shortest step of any system that has a network, so that playing draws no more often than things can change. */
const GRAIN_SECONDS = 6 * MINUTE;
const SHOWN: [string, string][] = [
  ["drawing", "Drawing"],
  ["start", "Structure at the start"],
  ["end", "Structure at the end"],
];

function fileExports(run: string, time?: number) {
  const saver = (name: Input<"networkFile">["name"]) => () =>
    saveFile(
      name,
      call("networkFile", { run, name, time }).then((text) => new Blob([text])),
    );
  return {
    GraphML: saver("network.graphml"),
    "Nodes as CSV": saver("nodes.csv"),
    "Edges as CSV": saver("edges.csv"),
  };
}

interface DrawingProps extends SystemTabProps {
  run: Run;
  graph: Graph;
  pickers: ReactNode;
}

function Drawing({ run, graph, pickers, results, clock, version, chosen, onChoose }: DrawingProps) {
  const area = useRef<HTMLDivElement>(null);
  const [picked, setPicked] = useState<string>();
  const [isTable, setTable] = useState(false);
  const stories = useStories(run, results, version).stories;
  const options = colouringsOf(graph, stories);
  const by = options.find(([id]) => id === picked)?.[0] ?? options[0]?.[0] ?? "";
  const now = useTime(clock);
  const time = now >= graph.latestTime ? graph.latestTime : GRAIN_SECONDS * Math.floor(now / GRAIN_SECONDS);
  const colouring = useColouring(run.id, graph, stories, by, time);

  const arm = results.arms.find(({ id }) => id === run.arm)!;
  const hasSuspended = graph.suspendedAt.some((at) => at <= graph.latestTime);
  const marks = [
    ...(colouring.story
      ? [
          {
            label: `Line: told in the last ${RECENT_HOURS} hours`,
            colour: LINE_COLOURS.telling,
          },
        ]
      : []),
    ...(graph.wasCut.includes(1) ? [{ label: "Line: cut", colour: LINE_COLOURS.cut }] : []),
    ...(hasSuspended ? [{ label: "Ring: suspended", colour: LINE_COLOURS.cut, isOutline: true }] : []),
  ];
  const legend = [...colouring.legend, ...marks];
  const caption = `Agents who are tied lie close together. Decisions by ${arm.mind}.`;
  const title = `${arm.title}, replicate ${run.replicate}: ${options.find(([id]) => id === by)?.[1] ?? "the network"}, ${moment(time)}`;
  return (
    <>
      <Row wrap>
        {pickers}
        <Select
          label="Colour by"
          value={by}
          options={options}
          onChange={setPicked}
          sx={{ minWidth: 200, maxWidth: 340 }}
        />
        <Box sx={{ flex: 1 }} />
        <TableToggle isOn={isTable} onChange={setTable} />
        <ExportMenu
          items={{
            "Drawing as PNG": () =>
              saveFile("network.png", figurePng({ title, legend, caption }, area.current!)),
            ...fileExports(run.id, time),
          }}
        />
      </Row>
      <NetworkView
        key={run.id}
        ref={area}
        {...{ graph, time, colouring, isTable }}
        run={run.id}
        chosen={chosen?.run === run.id ? chosen.agent : undefined}
        onChoose={(agent) => onChoose({ run: run.id, agent })}
      />
      <TimelineBar
        clock={clock}
        subject="network"
        initialSpeed={2 * HOUR}
        latest={graph.latestTime}
        end={
          run.status === "done"
            ? graph.latestTime
            : Math.max(graph.latestTime, results.study.durationDays * DAY)
        }
      />
      <Legend items={legend}>
        <Typography variant="body2" sx={{ fontWeight: 600 }}>
          {colouring.title}
        </Typography>
      </Legend>
      <Hint>
        Click an agent to open them, or find them under Table. Drag to move, and scroll to zoom. {caption}
      </Hint>
    </>
  );
}

export default function NetworkTab(props: SystemTabProps) {
  const { status, results, version, chosen, onChoose } = props;
  const choice = useRunChoice(status, chosen?.run);
  const [shown, setShown] = useState("drawing");
  const { run } = choice;
  const { data: graph, error } = useEngine(
    "graph",
    { run: run?.id ?? "" },
    { enabled: run !== undefined, version },
  );
  if (run === undefined) return <Hint>The network appears when the first run has begun.</Hint>;
  if (!graph || error) return <Waiting error={error} />;

  const pick = (next: Run) => {
    choice.onPick(next);
    onChoose(sameAgentIn(next, run, chosen));
  };
  const pickers = (
    <>
      <RunPicker runs={choice.runs} run={run} results={results} onPick={pick} />
      <Select label="Show" value={shown} options={SHOWN} onChange={setShown} sx={{ width: 190 }} />
    </>
  );
  // The last run's network stays in view until the next has arrived.
  const drawn = choice.runs.find(({ id }) => id === graph.run) ?? run;
  return (
    <Stack spacing={1.25} sx={{ flex: 1 }}>
      {shown === "drawing" ? (
        <Drawing {...props} run={drawn} graph={graph} pickers={pickers} />
      ) : (
        <>
          <Row wrap>
            {pickers}
            <Box sx={{ flex: 1 }} />
            <ExportMenu items={fileExports(run.id, shown === "start" ? 0 : undefined)} />
          </Row>
          <Structure
            run={run.id}
            at={shown as "start" | "end"}
            version={version}
            colour={armColour(results.arms.findIndex(({ id }) => id === run.arm))}
          />
        </>
      )}
    </Stack>
  );
}
