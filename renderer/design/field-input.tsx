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
import { useForm } from "./form-context.ts";

interface Props {
  field: Field;
  value: unknown;
  error: string | undefined;
  onChange: (value: unknown) => void;
  label?: string;
}

const LONGEST_LINE = 1000;

export const isProse = ({ type, names, max = 0 }: Field) => type === "string" && !names && max > LONGEST_LINE;

function useOptions({ options, names }: Field): [string, string][] | undefined {
  const { study, declared, models } = useForm();
  const population = declared.populations.find(({ id }) => id === study.population.source);
  switch (names) {
    case undefined:
      return options && Object.entries(options);
    case "model":
      return models;
    case "population":
      return declared.populations.map(({ id, title }) => [id, title]);
    case "column":
      return (population?.columns ?? [])
        .filter(({ middle }) => middle !== undefined)
        .map(({ id, title }) => [id, title]);
    case "metric":
      return declared.systems
        .filter(({ id }) => id in study.systems)
        .flatMap(({ metrics }) => metrics.map(({ id, title }): [string, string] => [id, title]));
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
  const getModel = field.names === "model" && (
    <>
      {" "}
      <Link component={RouterLink} to="/models">
        Get a model
      </Link>
    </>
  );
  const common = {
    label,
    error: error !== undefined,
    helperText: (
      <>
        {error ?? field.description}
        {getModel}
      </>
    ),
    fullWidth: true,
  };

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
