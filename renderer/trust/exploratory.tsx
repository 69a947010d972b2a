import { Alert } from "@mui/material";

export const EXPLORATORY =
  "Exploratory: these subgroups were chosen after the run, and nothing corrects for how many were looked at.";

export function Exploratory() {
  return (
    <Alert severity="warning" icon={false}>
      {EXPLORATORY} Some will differ by chance. Test one that matters in a new, frozen study.
    </Alert>
  );
}
