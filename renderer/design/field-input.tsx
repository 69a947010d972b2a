import {
  Autocomplete,
  FormControl,
  FormControlLabel,
  FormHelperText,
  InputAdornment,
  Link,
  Switch,
  TextField,
} from "@mui/material";
import { useState } from "react";
import { Link as RouterLink } from "react-router";
import { LAST_HOUR, siblingPath, valueAt, type Field, type Study } from "../../engine/api/shared.ts";
import { count, DAY, HOUR, LONGEST_IN_DAYS, MONTH, span } from "../app/format.ts";
import { useModels, useReadyModels } from "../models/model-chooser.tsx";
import { Select } from "../widgets/select.tsx";
import { Drawings } from "./drawings.tsx";
import { useForm } from "./form-context.ts";

interface Props {
  field: Field;
  value: unknown;
  error: string | undefined;
  onChange: (value: unknown) => void;
  label?: string;
}

const LONGEST_LINE = 1000;
const LONGEST_RANGE = 1000;
const SOURCES: Partial<Record<NonNullable<Field["names"]>, { to: string; label: string }>> = {
  model: { to: "/models", label: "Get a model" },
  embedder: { to: "/models", label: "Get one" },
  city: { to: "/data", label: "Import a city" },
  network: { to: "/data", label: "Import a network" },
  population: { to: "/data", label: "Import a population" },
};

export const isProse = ({ type, names, max = 0 }: Field) => type === "string" && !names && max > LONGEST_LINE;

function useOptions({ options, names: kind, whenEmpty }: Field): [string, string][] | undefined {
  const { inputs, names } = useForm();
  const models = useReadyModels(kind === "embedder" ? "embedder" : "chat");
  const listed = (): [string, string][] => {
    switch (kind!) {
      case "model":
      case "embedder":
        return models;
      case "population":
        return inputs.populations.map(({ id, title }) => [id, title]);
      case "city":
        return inputs.cities.map(({ id, title }) => [id, title]);
      case "network":
        return inputs.networks.map(({ id, title }) => [id, title]);
      default:
        return names?.[kind as "area"] ?? [];
    }
  };
  if (kind === undefined) return options && Object.entries(options);
  return whenEmpty ? [["", whenEmpty], ...listed()] : listed();
}

const asNumber = (text: string) =>
  text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;

/** A range such as 3-5 stands for its numbers. */
function spelledOut(word: string): string[] {
  const [, from, to] = (/^(\d+)-(\d+)$/.exec(word) ?? []).map(Number);
  const length = to! - from! + 1;
  return length > 0 && length <= LONGEST_RANGE
    ? Array.from({ length }, (_, step) => String(from! + step))
    : [word];
}

/** Text that is no number is passed on as it is, so that the engine says what is wrong with it. */
function parse({ type }: Field, text: string): unknown {
  const words = text.split(/[\s,;]+/).filter(Boolean);
  if (type === "string") return text;
  if (type === "lines")
    return text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  if (type === "weights")
    return words.map((word) => (/^[\d.]+%$/.test(word) ? Number.parseFloat(word) / 100 : asNumber(word)));
  return type === "list" ? words.flatMap(spelledOut) : asNumber(text);
}

/** In a run of years, the timeline's hours are shown as months. */
function unitOf({ unit, max }: Field, { durationDays }: Study) {
  const isMonthly = unit === "hours" && max === LAST_HOUR && durationDays * DAY > LONGEST_IN_DAYS;
  return isMonthly ? { unit: "months", factor: MONTH / HOUR } : { unit, factor: 1 };
}

/** The engine speaks of hours, and cannot tell which comma was meant. */
function inOwnWords(error: string, value: unknown, factor: number): string {
  if (typeof value === "string" && /^-?\d+(,\d+)+(\.\d+)?$/.test(value.trim()))
    return "must be written without commas, and with a point for decimals";
  return factor === 1 || !error.includes(" from 0 to ")
    ? error
    : `must be a number from 0 to ${count(Math.floor(LAST_HOUR / factor))}`;
}

/** The input for one declared value, chosen by its type. */
export function FieldInput({ field, value, error, onChange, label = field.title }: Props) {
  const options = useOptions(field);
  const hasModelList = useModels().data !== undefined;
  const { study, names } = useForm();
  const labels =
    field.labelOf && names?.labels[valueAt(study, siblingPath(field.path, field.labelOf)) as string];
  // While typing, "0." must not turn into "0".
  const [typed, setTyped] = useState<string | null>(null);
  const { unit, factor } = unitOf(field, study);
  const isLong = field.path === "durationDays" && Number(value) * DAY > LONGEST_IN_DAYS;
  const source = field.names && SOURCES[field.names];
  const getMore = source && (
    <>
      {" "}
      <Link component={RouterLink} to={source.to}>
        {source.label}
      </Link>
    </>
  );
  const common = {
    label,
    error: error !== undefined,
    helperText: (
      <>
        {error === undefined
          ? field.description
          : field.type === "string"
            ? error
            : inOwnWords(error, value, factor)}
        {isLong && !error && ` That is ${span(Number(value))}.`}
        {getMore}
      </>
    ),
    fullWidth: true,
  };

  if (field.draws) return <Drawings inputs={[{ field, value, error, onChange }]} />;
  if (field.type === "boolean") {
    return (
      <FormControl error={common.error}>
        <FormControlLabel
          label={label}
          control={<Switch checked={value === true} onChange={(_, isOn) => onChange(isOn)} />}
        />
        <FormHelperText>{common.helperText}</FormHelperText>
      </FormControl>
    );
  }
  const shown = Array.isArray(value)
    ? value.join(field.type === "lines" ? "\n" : ", ")
    : String(
        typeof value === "number" && factor !== 1
          ? Number((value / factor).toFixed(3))
          : ((value as string | number | undefined) ?? ""),
      );
  if (options !== undefined) {
    // The engine checks a model only when the study starts, since it may yet be downloaded.
    const namesModel = field.names === "model" || field.names === "embedder";
    const isAbsent = namesModel && hasModelList && shown !== "" && !options.some(([id]) => id === shown);
    const marked = isAbsent && {
      error: true,
      helperText: <>It is not on this computer. Choose another.{getMore}</>,
    };
    return <Select {...common} {...marked} value={shown} options={options} onChange={onChange} />;
  }
  if (Array.isArray(labels)) {
    return (
      <Autocomplete
        freeSolo
        disableClearable
        forcePopupIcon
        options={labels}
        inputValue={shown}
        filterOptions={(all) => all}
        onInputChange={(event, text) => event && onChange(text)}
        renderInput={(input) => <TextField {...input} {...common} />}
      />
    );
  }
  return (
    <TextField
      {...common}
      multiline={isProse(field) || field.type === "lines"}
      minRows={field.type === "lines" ? 2 : 1}
      maxRows={8}
      value={typed ?? shown}
      onChange={({ target }) => {
        setTyped(target.value);
        const parsed = parse(field, target.value);
        onChange(typeof parsed === "number" ? parsed * factor : parsed);
      }}
      onBlur={() => setTyped(null)}
      slotProps={{
        input: { endAdornment: unit && <InputAdornment position="end">{unit}</InputAdornment> },
      }}
    />
  );
}
