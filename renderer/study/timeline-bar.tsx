import PauseIcon from "@mui/icons-material/Pause";
import PlayArrowIcon from "@mui/icons-material/PlayArrow";
import { Box, IconButton, Slider } from "@mui/material";
import { useEffect, useState } from "react";
import { DAY, HOUR, moment } from "../app/format.ts";
import { useTime, type Clock } from "./clock.ts";
import { Select } from "../widgets/select.tsx";

/** Simulated seconds to a real one. */
const SPEEDS: [string, string][] = [
  ["10", "10 s a second"],
  ["60", "1 min a second"],
  ["300", "5 min a second"],
  ["1800", "30 min a second"],
  ["7200", "2 h a second"],
  ["28800", "8 h a second"],
];
const STEP_MILLISECONDS = 40;
const MOST_MARKS = 10;

function marksUpTo(end: number) {
  const step =
    [3 * HOUR, 6 * HOUR, 12 * HOUR, DAY].find((size) => end / size <= MOST_MARKS) ??
    DAY * Math.ceil(end / DAY / MOST_MARKS);
  const labelOf = (time: number) => moment(time).split(", ")[time % DAY === 0 ? 0 : 1];
  return Array.from({ length: Math.ceil(end / step) }, (_, index) => ({
    value: index * step,
    label: labelOf(index * step),
  }));
}

interface Props {
  clock: Clock;
  subject: "map" | "network";
  /** One of the speeds. */
  initialSpeed: number;
  /** As far as the runs have got, and where they will end. */
  latest: number;
  end: number;
}

/** Playing a live run waits at its latest moment, and goes on as more is recorded. */
export function TimelineBar({ clock, subject, initialSpeed, latest, end }: Props) {
  const time = Math.min(useTime(clock), latest);
  const [isPlaying, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(String(initialSpeed));
  useEffect(() => {
    if (!isPlaying) return;
    let last = performance.now();
    const timer = setInterval(() => {
      const now = performance.now();
      clock.set(Math.min(latest, clock.get() + (Number(speed) * (now - last)) / 1000));
      last = now;
      if (clock.get() >= end) setPlaying(false);
    }, STEP_MILLISECONDS);
    return () => clearInterval(timer);
  }, [clock, isPlaying, speed, latest, end]);

  const toggle = () => {
    if (!isPlaying && time >= end) clock.set(0);
    setPlaying(!isPlaying);
  };
  const recorded = `${(100 * latest) / end}%`;
  return (
    <Box data-latest={latest} sx={{ display: "flex", alignItems: "center", gap: 3 }}>
      <IconButton
        aria-label={`${isPlaying ? "Pause" : "Play"} the ${subject}`}
        color="primary"
        onClick={toggle}
        sx={{ border: 1 }}
      >
        {isPlaying ? <PauseIcon /> : <PlayArrowIcon />}
      </IconButton>
      <Slider
        aria-label={`Time on the ${subject}`}
        size="small"
        min={0}
        max={end}
        step={60}
        shiftStep={HOUR}
        marks={marksUpTo(end)}
        value={time}
        valueLabelDisplay="auto"
        valueLabelFormat={moment}
        getAriaValueText={moment}
        onChange={(_, next) => clock.set(Math.min(next, latest))}
        slotProps={{
          rail: {
            style: { background: `linear-gradient(to right, currentColor ${recorded}, #8884 ${recorded})` },
          },
        }}
        sx={{
          "& .MuiSlider-markLabel": { fontSize: 11, top: 24 },
          "& .MuiSlider-thumb, & .MuiSlider-track": { transition: "none" },
        }}
      />
      <Select
        label="Speed"
        value={speed}
        options={SPEEDS}
        onChange={setSpeed}
        sx={{ width: 160, flexShrink: 0 }}
      />
    </Box>
  );
}
