import { TextField } from "@mui/material";
import { useEngine } from "../api/queries.ts";

interface Props {
  label: string;
  /** What has been typed. The engine never sends a secret back. */
  value: string;
  onChange: (value: string) => void;
  /** Whether the engine already holds one, which an empty field leaves as it is. */
  isSet: boolean;
  /** The environment variable that can hold it instead. */
  variable: string;
}

export function SecretField({ label, value, onChange, isSet, variable }: Props) {
  const areKept = useEngine("secretsAreKept", {}).data;
  const keeping = areKept
    ? `Kept in this computer's secure storage. You can set ${variable} instead.`
    : `Kept until Populace closes, since there is no secure storage here. To keep it longer, set ${variable}.`;
  return (
    <TextField
      type="password"
      label={label}
      value={value}
      onChange={({ target }) => onChange(target.value)}
      placeholder={isSet ? "Unchanged" : "None"}
      helperText={keeping}
      autoComplete="off"
      slotProps={{ inputLabel: { shrink: true } }}
    />
  );
}
