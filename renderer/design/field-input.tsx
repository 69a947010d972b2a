import {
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
import type { Field } from "../../engine/api/shared.ts";
import { Select } from "../widgets/select.tsx";
import { Drawings } from "./drawings.tsx";
import { measurables, useForm, zoneNames } from "./form-context.ts";

interface Props {
  field: Field;
  value: unknown;
  error: string | undefined;
  onChange: (value: unknown) => void;
  label?: string;
}

const LONGEST_LINE = 1000;
const SOURCES: Partial<Record<NonNullable<Field["names"]>, { to: string; label: string }>> = {
  model: { to: "/models", label: "Get a model" },
  city: { to: "/data", label: "Import a city" },
  population: { to: "/data", label: "Import a population" },
};

export const isProse = ({ type, names, max = 0 }: Field) => type === "string" && !names && max > LONGEST_LINE;

function useOptions({ options, names, whenEmpty = "None" }: Field): [string, string][] | undefined {
  const form = useForm();
  const { study, inputs, models } = form;
  const population = inputs.populations.find(({ id }) => id === study.population.source);
  switch (names) {
    case undefined:
      return options && Object.entries(options);
    case "model":
      return models;
    case "population":
      return inputs.populations.map(({ id, title }) => [id, title]);
    case "city":
      return inputs.cities.map(({ id, title }) => [id, title]);
    case "area":
      return [["", whenEmpty], ...zoneNames(form).map((name): [string, string] => [name, name])];
    case "column":
      return (population?.columns ?? [])
        .filter(({ middle }) => middle !== undefined)
        .map(({ id, title }) => [id, title]);
    case "metric":
      return measurables(form);
  }
}

/** Text that is no number is passed on as it is, so that the engine says what is wrong with it. */
function parse({ type }: Field, text: string): unknown {
  if (type === "string") return text;
  if (type === "list") return text.split(/[\s,;]+/).filter(Boolean);
  return text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** The input for one declared value, chosen by its type. */
export function FieldInput({ field, value, error, onChange, label = field.title }: Props) {
  const options = useOptions(field);
  // While typing, "0." must not turn into "0".
  const [typed, setTyped] = useState<string | null>(null);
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
        {error ?? field.description}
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
    ? value.join(", ")
    : String((value as string | number | undefined) ?? "");
  if (options !== undefined)
    return <Select {...common} value={shown} options={options} onChange={onChange} />;
  return (
    <TextField
      {...common}
      multiline={isProse(field)}
      maxRows={6}
      value={typed ?? shown}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(parse(field, target.value));
      }}
      onBlur={() => setTyped(null)}
      slotProps={{
        input: { endAdornment: field.unit && <InputAdornment position="end">{field.unit}</InputAdornment> },
      }}
    />
  );
}
