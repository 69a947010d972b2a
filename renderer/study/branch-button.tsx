import BranchIcon from "@mui/icons-material/CallSplit";
import { Box, Button, Slider, Typography } from "@mui/material";
import { useState } from "react";
import { useAction, useEngine } from "../api/queries.ts";
import { DAY, HOUR, LONGEST_IN_DAYS, momentIn, MONTH } from "../app/format.ts";
import { useOpenDraft } from "../design/draft.ts";
import { FormDialog } from "../widgets/form-dialog.tsx";
import { Row } from "../widgets/layout.tsx";
import type { Results, Status } from "./results.ts";
import { begunRuns, RunPicker, useRunChoice } from "./run-picker.tsx";

interface Props {
  status: Status;
  results: Results;
}

function BranchDialog({ status, results, onClose }: Props & { onClose: () => void }) {
  const choice = useRunChoice(status);
  const run = choice.run!;
  const last = useEngine("lastBranchTime", { run: run.id }).data ?? 0;
  const step = last > LONGEST_IN_DAYS ? MONTH : last > DAY / 2 ? HOUR : HOUR / 12;
  const most = Math.max(0, last - (last % step));
  const [picked, setPicked] = useState<number>();
  const time = Math.min(most, picked ?? step * Math.round(last / 2 / step));
  const inWords = (seconds: number) => momentIn(last, seconds);
  const branching = useAction("branchOf", { showsItsError: true });
  const openDraft = useOpenDraft();
  return (
    <FormDialog
      title="Branch a run"
      explanation="All runs of the new study share this run's past, answers included, up to the moment that you choose. Its arms are different futures."
      action="Design the futures"
      isReady
      state={branching}
      onSubmit={() => branching.mutate({ run: run.id, time }, { onSuccess: (study) => openDraft(study) })}
      onClose={onClose}
    >
      <Row>
        <RunPicker {...choice} run={run} results={results} />
        <Box sx={{ flex: 1, px: 2 }}>
          <Typography variant="body2">Part ways after {inWords(time)}</Typography>
          <Slider
            aria-label="Moment of the branch"
            getAriaValueText={inWords}
            max={most}
            step={step}
            shiftStep={8 * step}
            value={time}
            onChange={(_, next) => setPicked(next)}
          />
        </Box>
      </Row>
    </FormDialog>
  );
}

export function BranchButton(props: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        startIcon={<BranchIcon />}
        disabled={begunRuns(props.status).length === 0}
        onClick={() => setOpen(true)}
      >
        Branch
      </Button>
      {isOpen && <BranchDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
