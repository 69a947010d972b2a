import { MenuItem, TextField, type TextFieldProps } from "@mui/material";

type Props = Omit<TextFieldProps, "onChange" | "value"> & {
  value: string;
  options: [value: string, label: string][];
  onChange: (value: string) => void;
};

const SHOWING_EMPTY = { select: { displayEmpty: true }, inputLabel: { shrink: true } };

/** A value that is not among the options is still shown, so that an error about it makes sense. */
export function Select({ value, options, onChange, ...rest }: Props) {
  const hasEmptyOption = options.some(([option]) => option === "");
  const isListed = value === "" || options.some(([option]) => option === value);
  return (
    <TextField
      select
      value={value}
      onChange={(event) => onChange(event.target.value)}
      slotProps={hasEmptyOption ? SHOWING_EMPTY : undefined}
      {...rest}
    >
      {(isListed ? options : [...options, [value, value]]).map(([option, label]) => (
        <MenuItem key={option} value={option}>
          {label}
        </MenuItem>
      ))}
    </TextField>
  );
}
