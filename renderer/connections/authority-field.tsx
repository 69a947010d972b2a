import { TextField } from "@mui/material";

const MOST_ROWS = 3;

export function AuthorityField({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  return (
    <TextField
      label="Certificate of your own authority"
      multiline
      maxRows={MOST_ROWS}
      value={value}
      onChange={({ target }) => onChange(target.value)}
      helperText="Paste it in PEM form. Leave it empty if a public authority signed the server's certificate."
    />
  );
}
