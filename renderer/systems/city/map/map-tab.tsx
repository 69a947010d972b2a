import MyLocationIcon from "@mui/icons-material/MyLocation";
import { Box, Chip, Stack, Typography } from "@mui/material";
import { useMemo, useRef, useState } from "react";
import { MAP_CREDIT } from "../../../../engine/api/shared.ts";
import { exportStudy, saveFile } from "../../../api/files.ts";
import { useEngine } from "../../../api/queries.ts";
import { DAY, MINUTE, moment } from "../../../app/format.ts";
import { armColour } from "../../../app/theme.ts";
import { figurePng } from "../../../charts/figure.ts";
import { Camera } from "../../../map/camera.ts";
import { begunRuns, RunPicker, sameAgentIn, type Run } from "../../../study/run-picker.tsx";
import { TimelineBar } from "../../../study/timeline-bar.tsx";
import { ExportMenu } from "../../../widgets/export-menu.tsx";
import { Hint, Legend, Row, Waiting } from "../../../widgets/layout.tsx";
import { Select } from "../../../widgets/select.tsx";
import { storyOptions, useStories } from "../../social/stories.ts";
import type { SystemTabProps } from "../../views.ts";
import { TableToggle } from "../../../widgets/table-toggle.tsx";
import { BY_MODE, BY_NEED, byAttribute, byExposure } from "./palettes.ts";
import { RunMap } from "./run-map.tsx";
import { colouringsOf, LAYER_TITLES, legendOf, type LayerName } from "./settings.ts";

const POLL_MILLISECONDS = 1000;
const FIXED_PALETTES = new Map([
  [":mode", BY_MODE],
  [":need", BY_NEED],
]);

/** What a map needs of one run, which is read again while the run goes on. */
function useMapRun(run: Run | undefined, colourBy: string, { results, version }: SystemTabProps) {
  const input = { run: run?.id ?? "" };
  const { data, error } = useEngine("mapRun", input, {
    enabled: run !== undefined,
    version: run?.status,
    poll: () => run?.status === "running" && POLL_MILLISECONDS,
  });
  const { stories } = useStories(run, results, version);
  const story = stories[storyOptions(stories).findIndex(([id]) => id === colourBy)];
  const exposure = useMemo(() => byExposure(story), [story]);
  const fixed = colourBy.startsWith(":story") ? exposure : FIXED_PALETTES.get(colourBy);
  const colouring = useEngine(
    "mapColouring",
    { ...input, by: colourBy },
    { enabled: data?.run === input.run && !fixed, version: data?.latestTime === 0 },
  ).data;
  return {
    data: run && data,
    error,
    stories,
    palette: fixed ?? (colouring?.by === colourBy ? byAttribute(colouring) : BY_MODE),
  };
}

export default function MapTab(props: SystemTabProps) {
  const { status, results, clock, chosen, onChoose } = props;
  const runs = begunRuns(status).filter(({ arm }) => results.arms.find(({ id }) => id === arm)!.systems.city);
  const [picked, setPicked] = useState(chosen?.run);
  const [compared, setCompared] = useState("");
  const [colourBy, setColourBy] = useState(":mode");
  const [shown, setShown] = useState<LayerName[]>(["agents"]);
  const [isFollowing, setFollowing] = useState(false);
  const [isTable, setTable] = useState(false);
  const [camera] = useState(() => new Camera());
  const maps = useRef<HTMLDivElement>(null);

  const run = runs.find(({ id }) => id === picked) ?? runs[0];
  const others = runs.filter((other) => other.replicate === run?.replicate && other !== run);
  const second = others.find(({ arm }) => arm === compared);
  const [first, beside] = [useMapRun(run, colourBy, props), useMapRun(second, colourBy, props)];
  if (run === undefined) return <Hint>The map appears when the first run has begun.</Hint>;
  if (!first.data || first.error) return <Waiting error={first.error} />;

  const armOf = ({ arm }: Run) => {
    const index = results.arms.findIndex(({ id }) => id === arm);
    return { title: results.arms[index]!.title, colour: armColour(index) };
  };
  const panes = [{ ...first, of: run }, ...(second ? [{ ...beside, of: second }] : [])];
  const latest = Math.max(...panes.map(({ data }) => data?.latestTime ?? 0));
  const legend = legendOf(shown, first.data, first.palette);
  const { city } = first.data;
  const note = city.buses === "reconstructed" ? " Bus lines are reconstructed from the stops." : "";
  const caption = `${city.title}. Decisions by ${results.arms.find(({ id }) => id === run.arm)!.mind}.${first.data.hasOwnHomes ? "" : " The agents are not its real residents."}${note}`;

  const pick = (next: Run) => {
    setPicked(next.id);
    onChoose(sameAgentIn(next, run, chosen));
  };
  const follow = () => {
    if (!isFollowing) camera.closeIn();
    setFollowing(!isFollowing);
  };
  const savePng = () => {
    const title = `${second ? `${armOf(run).title} (left) and ${armOf(second).title} (right)` : armOf(run).title}: ${moment(Math.min(clock.get(), latest))}`;
    const items = legend.flatMap((group) =>
      group.items.map((item, index) => (index === 0 ? { ...item, heading: group.title } : item)),
    );
    return saveFile(
      "map.png",
      figurePng({ title, legend: items, caption: `${caption} Map data ${MAP_CREDIT}.` }, maps.current!),
    );
  };

  return (
    <Stack spacing={1.25} sx={{ flex: 1 }}>
      <Row wrap>
        {status.runs.length > 1 && <RunPicker runs={runs} results={results} run={run} onPick={pick} />}
        {results.arms.length > 1 && (
          <Select
            label="Side by side with"
            value={second ? compared : ""}
            options={[
              ["", "Nothing"],
              ...others.map((other): [string, string] => [other.arm, armOf(other).title]),
            ]}
            onChange={setCompared}
            sx={{ width: 140 }}
          />
        )}
        <Select
          label="Colour by"
          value={colourBy}
          options={[...storyOptions(first.stories), ...colouringsOf(first.data)]}
          onChange={setColourBy}
          sx={{ width: 160 }}
        />
        {(Object.keys(LAYER_TITLES) as LayerName[]).map((name) => (
          <Chip
            key={name}
            label={LAYER_TITLES[name]}
            aria-pressed={shown.includes(name)}
            {...(shown.includes(name) ? { color: "primary" } : { variant: "outlined" })}
            onClick={() =>
              setShown(shown.includes(name) ? shown.filter((other) => other !== name) : [...shown, name])
            }
          />
        ))}
        {chosen && (
          <Chip
            icon={<MyLocationIcon />}
            label="Follow"
            aria-pressed={isFollowing}
            color="primary"
            variant={isFollowing ? "filled" : "outlined"}
            onClick={follow}
          />
        )}
        <Box sx={{ ml: "auto", display: "flex", gap: 1 }}>
          <TableToggle isOn={isTable} onChange={setTable} />
          <ExportMenu
            items={{
              "Map as PNG": savePng,
              "This run's trips as CSV and GeoJSON": () => exportStudy(status.id, run.id),
            }}
          />
        </Box>
      </Row>
      <Box ref={maps} sx={{ flex: 1, minHeight: 340, display: "flex", gap: 1 }}>
        {panes.map(({ data, error, palette, of }, index) =>
          data ? (
            <RunMap
              key={index}
              {...{ clock, camera, shown, palette, isTable }}
              run={data}
              arm={armOf(of)}
              chosen={panes.some((pane) => pane.of.id === chosen?.run) ? chosen?.agent : undefined}
              isFollowing={isFollowing && chosen?.run === of.id}
              onChoose={(agent) => onChoose({ run: of.id, agent })}
            />
          ) : (
            <Waiting key={index} error={error} />
          ),
        )}
      </Box>
      <TimelineBar
        clock={clock}
        subject="map"
        initialSpeed={MINUTE}
        latest={latest}
        end={run.status === "done" ? latest : Math.max(latest, results.study.durationDays * DAY)}
      />
      <Box sx={{ display: "flex", flexWrap: "wrap", columnGap: 4, rowGap: 0.5 }}>
        {legend.map(({ title, items }) => (
          <Legend key={title} items={items}>
            <Typography variant="body2" sx={{ fontWeight: 600 }}>
              {title}
            </Typography>
          </Legend>
        ))}
      </Box>
      <Hint>Click an agent, or find them under Table, to see their day and interview them. {caption}</Hint>
    </Stack>
  );
}
