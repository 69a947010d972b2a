import BoltIcon from "@mui/icons-material/Bolt";
import { Alert, Button, Stack, Typography } from "@mui/material";
import { money, withValues, type Study } from "../../engine/api/shared.ts";
import { useAction, useEngine } from "../api/queries.ts";
import { bytes, count, duration, percent } from "../app/format.ts";
import { Hint } from "../widgets/layout.tsx";
import { changeDraft } from "./draft.ts";
import { mindsIn } from "./field-grid.tsx";

/** Below this, starting the threads and drawing the charts take as long as the runs. */
const FEW_SECONDS = 5;

const roughly = (amount: number) => count(Number(amount.toPrecision(2)));

/** `study` is the last valid state of the form. */
export function TimeEstimate({ study }: { study: Study }) {
  const { data: estimate, error } = useEngine("estimate", { document: study });
  const measure = useAction("measureSpeed");
  const quick = useAction("quickSize");
  const isMeasuring = measure.isPending || quick.isPending;
  const applyQuick = () =>
    quick.mutate(
      { document: study },
      { onSuccess: (values) => changeDraft((draft) => withValues(draft, values)) },
    );

  return (
    <Stack spacing={1} aria-label="Time estimate" role="group">
      {error && <Alert severity="error">{error.message}</Alert>}
      {estimate && (
        <div>
          <Typography variant="h3" component="p">
            {estimate.seconds < FEW_SECONDS ? "A few seconds" : `About ${duration(estimate.seconds)}`}
          </Typography>
          <Hint>
            {roughly(estimate.decisions)} decisions
            {estimate.modelCalls > 0 && ` and ${roughly(estimate.modelCalls)} model calls`}, at the speed
            measured on {estimate.devices.join(" and ") || "this computer"}.
            {estimate.dollars ? ` It may cost about ${money(Number(estimate.dollars.toPrecision(1)))}.` : ""}
            {estimate.bytes !== null && ` A run needs about ${bytes(estimate.bytes)} of memory.`}
          </Hint>
          {estimate.quota && (
            <Hint>
              The budget becomes a quota of {count(estimate.quota.modelCalls)} calls, which pays for{" "}
              {estimate.quota.share < 1 ? percent(estimate.quota.share) : "all"} of the training and audit
              answers.
            </Hint>
          )}
        </div>
      )}
      {estimate === undefined && !error && <Hint>Estimating…</Hint>}
      {estimate === null && (
        <>
          <Hint>
            This model has not been timed yet. Timing it takes about 20 seconds, and asks it some of the
            study's questions.
          </Hint>
          <Button
            variant="outlined"
            loading={measure.isPending}
            loadingPosition="start"
            disabled={isMeasuring}
            onClick={() => measure.mutate({ document: study })}
          >
            Estimate the time
          </Button>
        </>
      )}
      {mindsIn(study).includes("model") && (
        <Button
          variant="outlined"
          startIcon={<BoltIcon />}
          loading={quick.isPending}
          loadingPosition="start"
          disabled={isMeasuring}
          onClick={applyQuick}
        >
          Quick: about ten minutes
        </Button>
      )}
    </Stack>
  );
}
