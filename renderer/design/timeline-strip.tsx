import { Box, Slider, Typography } from "@mui/material";
import { useState } from "react";
import { withValues, type Study } from "../../engine/api/shared.ts";
import { DAY, HOUR, momentIn } from "../app/format.ts";
import { timeTicks } from "../charts/axes.tsx";
import { Hint } from "../widgets/layout.tsx";
import { useForm } from "./form-context.ts";

const MOST_MARKS = 120;
/** A drag moves by the first of these, in hours, that leaves few enough positions. */
const STEPS = [0.25, 1, 6, 24, 730];
/** An end at hour 0 would mean no end. */
const JUST_AFTER_THE_START = 0.01;
const MOST_POSITIONS = 200;
const COLUMNS = {
  display: "grid",
  gridTemplateColumns: "190px minmax(0, 1fr)",
  columnGap: 2,
  alignItems: "center",
  pr: 5,
};

function Lane({
  entry,
  title,
  endHour,
}: {
  entry: Study["timeline"][number];
  title: string;
  endHour: number;
}) {
  const { study, change } = useForm();
  // The draft changes when the drag ends, since each change redraws and checks the whole form.
  const [dragged, setDragged] = useState<number[]>();
  const { id, everyHours } = entry;
  const repeats = everyHours > 0;
  const [first = 0, last = first] =
    dragged ??
    [entry.atHour, ...(repeats ? [entry.untilHour || endHour] : [])].map((hour) => Number(hour) || 0);
  const times = repeats ? Math.floor((Math.min(last, endHour) - first) / everyHours) + 1 : 0;
  const marks = Array.from({ length: times > MOST_MARKS ? 0 : times }, (_, count) => ({
    value: first + count * everyHours,
  }));
  const inWords = (hour: number) => momentIn(endHour * HOUR, Math.round(hour * HOUR));
  const commit = ([atHour, untilHour]: number[]) => {
    const until =
      untilHour === undefined
        ? {}
        : {
            [`timeline.${id}.untilHour`]:
              untilHour >= endHour ? 0 : Math.max(untilHour, JUST_AFTER_THE_START),
          };
    change((before) => withValues(before, { [`timeline.${id}.atHour`]: atHour, ...until }));
    setDragged(undefined);
  };
  return (
    <Box sx={COLUMNS}>
      <Typography variant="body2" noWrap title={title}>
        <b>{id}</b> · {title}
      </Typography>
      <Slider
        min={0}
        max={endHour}
        step={STEPS.find((step) => endHour / step <= MOST_POSITIONS) ?? STEPS.at(-1)}
        value={repeats ? [first, last] : first}
        track={repeats && "normal"}
        marks={marks}
        disableSwap
        valueLabelDisplay="auto"
        valueLabelFormat={inWords}
        getAriaLabel={(thumb) => `${thumb === 0 ? "Start" : "End"} of ${id}`}
        getAriaValueText={inWords}
        onChange={(_, next) => setDragged([next].flat())}
        onChangeCommitted={(_, next) => commit([next].flat())}
        sx={{
          "& .MuiSlider-mark": { height: 12, bgcolor: "primary.main", opacity: 1 },
          "& .MuiSlider-thumb": { width: 16, height: 16 },
          "& .MuiSlider-rail": { opacity: 0.2 },
          ...(study.branch && {
            background: `linear-gradient(to right, var(--mui-palette-action-selected) ${(100 * study.branch.atHour) / endHour}%, transparent 0)`,
            borderRadius: 0,
          }),
        }}
      />
    </Box>
  );
}

/** The timeline as lanes on one axis, where each entry can be dragged to its time. */
export function TimelineStrip() {
  const { study, declared } = useForm();
  const end = study.durationDays * DAY;
  if (study.timeline.length === 0 || !(end > 0)) return null;
  const { label, seconds, ticks } = timeTicks(end);
  return (
    <Box role="group" aria-label="Timeline at a glance">
      {study.timeline.map((entry) => (
        <Lane
          key={entry.id}
          entry={entry}
          title={declared.interventions.find(({ action }) => action === entry.action)!.title}
          endHour={end / HOUR}
        />
      ))}
      <Box sx={{ ...COLUMNS, alignItems: "start" }}>
        <Hint>Drag to move.{study.branch && " Grey is the shared past."}</Hint>
        <Box
          sx={{ position: "relative", pt: 2.5, textAlign: "center", borderTop: 1, borderColor: "divider" }}
        >
          {ticks.map((time) => (
            <Typography
              key={time}
              variant="caption"
              sx={{ position: "absolute", top: 2, transform: "translateX(-50%)" }}
              style={{ left: `${(100 * time) / end}%` }}
            >
              {time / seconds}
            </Typography>
          ))}
          <Hint>{label}</Hint>
        </Box>
      </Box>
    </Box>
  );
}
