import { InputAdornment, TextField } from "@mui/material";
import { useState } from "react";
import { alone, withValues, type Study } from "../../engine/api/shared.ts";
import { HOUR, moment } from "../app/format.ts";
import type { Results } from "../study/results.ts";

/** The study as one arm ran it. */
export function studyOfArm({ study }: Pick<Results, "study">, arm: string): Study {
  return alone(withValues(study, study.arms.find(({ id }) => id === arm)!.overrides));
}

/** A moment of a run, typed in hours. `time` is unset for the latest. */
export function useMomentInput() {
  const [typed, setTyped] = useState("");
  const isValid = typed.trim() === "" || (Number.isFinite(Number(typed)) && Number(typed) >= 0);
  const time = typed.trim() === "" || !isValid ? undefined : Math.round(Number(typed) * HOUR);
  const input = (
    <TextField
      label="As of"
      value={typed}
      error={!isValid}
      placeholder="the latest"
      helperText={!isValid ? "Must be a number from 0 up." : time === undefined ? undefined : moment(time)}
      onChange={({ target }) => setTyped(target.value)}
      slotProps={{
        inputLabel: { shrink: true },
        input: { endAdornment: <InputAdornment position="end">hours</InputAdornment> },
      }}
      sx={{ width: 160 }}
    />
  );
  return { time, isValid, input };
}

/** Texts, typed one to a line. */
export function useLinesInput(label: string, helperText: string, initial: string[]) {
  const [typed, setTyped] = useState(initial.join("\n"));
  const lines = [...new Set(typed.split("\n").map((line) => line.trim()))].filter(Boolean);
  const input = (
    <TextField
      label={label}
      helperText={helperText}
      multiline
      minRows={4}
      maxRows={12}
      value={typed}
      onChange={({ target }) => setTyped(target.value)}
    />
  );
  return { lines, input };
}

export const useQuestionsInput = ({ study }: Results) =>
  useLinesInput(
    "Questions",
    "One to a line. Each is asked by itself, so no answer sways the next.",
    study.interview.map(({ text }) => text.replaceAll("\n", " ")),
  );
