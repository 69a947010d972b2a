import { Alert, Button, LinearProgress, Stack } from "@mui/material";
import { useAction, useEngine } from "../api/queries.ts";
import { notify } from "../app/notices.tsx";
import { Hint, Section } from "../widgets/layout.tsx";
import { CityImportForm } from "./city-import-form.tsx";
import { CitySummary } from "./city-summary.tsx";

const POLL_MILLISECONDS = 250;

export function CityImport({ shipped }: { shipped: { id: string; title: string }[] }) {
  const { data: state } = useEngine(
    "cityImport",
    {},
    { poll: ({ status }) => status === "working" && POLL_MILLISECONDS },
  );
  const keep = useAction("keepCity");
  const discard = useAction("discardCity");
  const isOpen = state?.status === "idle" || state?.status === "failed";
  const actions = state && !isOpen && (
    <>
      <Button onClick={() => discard.mutate({})}>{state.status === "ready" ? "Discard" : "Cancel"}</Button>
      {state.status === "ready" && (
        <Button
          variant="contained"
          onClick={() =>
            keep.mutate(
              {},
              { onSuccess: ({ title }) => notify("success", `${title} can now be chosen as a study's map.`) },
            )
          }
        >
          Keep this city
        </Button>
      )}
    </>
  );
  return (
    <Section
      title="Import a city"
      subtitle={
        state?.status === "ready"
          ? `This is ${state.description.title}. Nothing is stored until you keep it.`
          : "You see a preview before anything is stored."
      }
      actions={actions}
    >
      {state?.status === "failed" && <Alert severity="error">{state.failure.message}</Alert>}
      {state?.status === "working" && (
        <>
          <LinearProgress
            aria-label="Import"
            variant={state.share === null ? "indeterminate" : "determinate"}
            value={100 * (state.share ?? 0)}
          />
          <Hint>{state.step}</Hint>
        </>
      )}
      {state?.status === "ready" && <CitySummary city={state.description} />}
      {/* Kept while hidden, so that the choices are still there after a failure. */}
      <Stack key={keep.data?.id} spacing={2} sx={{ display: isOpen ? "flex" : "none" }}>
        <CityImportForm shipped={shipped} />
      </Stack>
    </Section>
  );
}
