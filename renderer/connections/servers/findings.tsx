import { Alert, Stack } from "@mui/material";
import type { Output } from "../../../engine/api/shared.ts";

interface Props {
  test: { data: Output<"testServer"> | undefined; error: Error | null };
}

/** The result of a connection test: each address that failed, and then those that work. */
export function Findings({ test: { data: findings, error } }: Props) {
  if (error) return <Alert severity="error">{error.message}</Alert>;
  if (findings === undefined) return null;
  const working = findings.filter(({ found }) => found !== null);
  const found = working[0]?.found;
  return (
    <Stack spacing={1} sx={{ overflowWrap: "anywhere" }}>
      {findings.map(
        ({ failure }, index) =>
          failure && (
            <Alert key={index} severity="error">
              {failure.message}
            </Alert>
          ),
      )}
      {found && (
        <Alert severity="success">
          Connected to {found.model} on {working.map(({ host }) => host).join(", ")}. {found.reading}
        </Alert>
      )}
      {working.some((each) => each.found!.isChanged) && (
        <Alert severity="warning">
          This is not the model, or the way of asking it, that was saved, so studies on it would pause. Put it
          back, or edit and save the server.
        </Alert>
      )}
    </Stack>
  );
}
