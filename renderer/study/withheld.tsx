import { Alert, AlertTitle } from "@mui/material";
import { useEngine } from "../api/queries.ts";

/** What a study lacks for having come in a bundle without microdata. `null` for any other study. */
export const useWithheld = (study: string) => useEngine("withheld", { study }).data ?? null;

export function WithheldNotice({ study }: { study: string }) {
  const withheld = useWithheld(study);
  if (withheld === null) return null;
  return (
    <Alert severity="info" sx={{ flexShrink: 0 }}>
      <AlertTitle>This study came in a bundle without microdata</AlertTitle>
      {withheld.leftOut} {withheld.lost} {withheld.kept}
    </Alert>
  );
}
