import DownloadIcon from "@mui/icons-material/Download";
import { Alert, Button, LinearProgress } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import type { Output } from "../../engine/api/shared.ts";
import { call } from "../api/connection.ts";
import { saveFile } from "../api/files.ts";
import { useAction, useEngine } from "../api/queries.ts";
import { count } from "../app/format.ts";
import { Confirm } from "../widgets/confirm.tsx";
import { Hint, Row } from "../widgets/layout.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";

const POLL_MILLISECONDS = 800;

export type Fieldwork = Output<"fieldwork">;
export type Round = Omit<Fieldwork["codings"][number], "order">;

export function useFieldwork(study: string) {
  const poll = ({ surveys, interviews, comparisons, codings }: Fieldwork) =>
    [...surveys, ...interviews, ...comparisons, ...codings].some(({ status }) => status === "running") &&
    POLL_MILLISECONDS;
  return useEngine("fieldwork", { study }, { poll });
}

/** How far a round has got, unless it is done. */
export function RoundProgress({ round: { id, status, answers, total, cause, mind } }: { round: Round }) {
  const stop = useAction("stopRound");
  const done = `${count(answers)} of ${count(total)} answers`;
  if (status === "done") return null;
  if (status === "stopped")
    return (
      <Alert severity={cause ? "error" : "info"}>
        This round stopped after {done}. {cause?.message}
      </Alert>
    );
  return (
    <Row>
      <LinearProgress
        aria-label="Answers so far"
        variant={answers === 0 ? "indeterminate" : "determinate"}
        value={(100 * answers) / total}
        sx={{ flex: 1 }}
      />
      <Hint>
        {done} from {mind}
      </Hint>
      <Button size="small" loading={stop.isPending} onClick={() => stop.mutate({ round: id })}>
        Stop
      </Button>
    </Row>
  );
}

export function DeleteRound({ round }: { round: number }) {
  const remove = useAction("deleteRound");
  return (
    <Confirm
      question={`Delete round ${round}?`}
      consequence="Its answers go, with their codings and rankings. The run is untouched."
      confirmLabel="Delete"
      onConfirm={() => remove.mutate({ round })}
    >
      {(open) => <RemoveButton label={`Delete round ${round}`} onClick={open} />}
    </Confirm>
  );
}

export function ExportAnswers({
  study,
  source,
  label = "Export answers",
}: {
  study: string;
  source: string;
  label?: string;
}) {
  const saving = useMutation({
    mutationFn: async () => {
      const { name, text } = await call("fieldworkCsv", { study, source });
      await saveFile(name, new Blob([text], { type: "text/csv" }));
    },
    meta: { changesNothing: true },
  });
  return (
    <Button
      size="small"
      startIcon={<DownloadIcon />}
      loading={saving.isPending}
      onClick={() => saving.mutate()}
    >
      {label}
    </Button>
  );
}
