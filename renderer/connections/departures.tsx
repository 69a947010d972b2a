import { Alert } from "@mui/material";
import type { Input } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";

/** Says what would leave this computer. It stands beside each button that would send it. */
export function Departures(what: Input<"departures">) {
  const { data: sentences = [], error } = useEngine("departures", what);
  if (error) return <Alert severity="error">{error.message}</Alert>;
  if (sentences.length === 0) return null;
  return (
    <Alert
      severity="info"
      icon={false}
      role="note"
      aria-label="What is sent"
      sx={{ overflowWrap: "anywhere" }}
    >
      {sentences.join(" ")}
    </Alert>
  );
}
