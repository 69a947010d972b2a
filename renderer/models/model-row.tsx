import CheckIcon from "@mui/icons-material/Check";
import DownloadIcon from "@mui/icons-material/Download";
import { Alert, Box, Button, Chip, LinearProgress, Stack, Typography } from "@mui/material";
import type { Output } from "../../engine/api/shared.ts";
import { useAction, useEngine } from "../api/queries.ts";
import { bytes } from "../app/format.ts";
import { Confirm } from "../widgets/confirm.tsx";
import { Hint, Row } from "../widgets/layout.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import { CheckButton, CheckStatus, useModelCheck, VerdictChip } from "./model-check.tsx";

type Model = Output<"models">["models"][number];
type Fit = Output<"device">["fits"][string];

const FITS = {
  gpu: { label: "Fits on the GPU", color: "success" },
  split: { label: "Fits, partly on the GPU", color: "default" },
  cpu: { label: "Fits, on the CPU", color: "default" },
  no: { label: "Too large for this computer", color: "warning" },
} as const;

interface Props {
  model: Model;
  fit: Fit | undefined;
  isPreferred: boolean;
}

function MainAction({ model: { reference, status, kind }, fit, isPreferred }: Props) {
  const start = useAction("startDownload");
  const stop = useAction("stopDownload");
  const prefer = useAction("preferModel");
  if (isPreferred) return <Chip color="primary" icon={<CheckIcon />} label="Used for new studies" />;
  switch (status) {
    case "missing":
      return <Chip color="warning" label="File not found" />;
    case "ready":
      if (kind === "embedder") return <Chip icon={<CheckIcon />} label="Ready" />;
      return (
        <Button variant="outlined" loading={prefer.isPending} onClick={() => prefer.mutate({ reference })}>
          Use
        </Button>
      );
    case "downloading":
      return (
        <Button loading={stop.isPending} onClick={() => stop.mutate({ reference })}>
          Cancel
        </Button>
      );
    default:
      return (
        <Button
          variant="outlined"
          startIcon={<DownloadIcon />}
          disabled={fit === "no"}
          onClick={() => start.mutate({ reference })}
        >
          {status === "stopped" ? "Resume" : "Download"}
        </Button>
      );
  }
}

export function ModelRow(props: Props) {
  const { model, fit } = props;
  const remove = useAction("removeModel");
  const check = useModelCheck(model.reference, model.status === "ready" && model.kind === "chat");
  const isOnServer = model.hosts !== undefined;
  const departure = useEngine("departures", { models: [model.reference] }, { enabled: isOnServer }).data?.[0];
  const isDownload = model.reference.startsWith("hf:");
  const total = model.totalBytes || model.bytes;
  const showsProgress =
    model.status === "downloading" || (model.status === "stopped" && model.downloadedBytes > 0);
  return (
    <Stack
      component="li"
      aria-label={model.name}
      spacing={1}
      sx={{ py: 1.5, borderTop: 1, borderColor: "divider" }}
    >
      <Row>
        <Box sx={{ flex: 1, minWidth: 0 }}>
          <Row wrap>
            <Typography variant="h3">{model.name}</Typography>
            {!isOnServer && <Hint>{[bytes(model.bytes), model.licence].filter(Boolean).join(" · ")}</Hint>}
            {fit && model.status !== "missing" && <Chip variant="outlined" {...FITS[fit]} />}
            {check && <VerdictChip check={check} />}
          </Row>
          <Hint>{departure ?? model.note ?? model.reference}</Hint>
        </Box>
        {check && <CheckButton check={check} />}
        <MainAction {...props} />
        {!isOnServer && !["absent", "downloading"].includes(model.status) && (
          <Confirm
            question={`Remove ${model.name}?`}
            consequence={`${isDownload ? "The download is deleted." : "The file stays where it is."} Finished studies still open and replay.`}
            confirmLabel="Remove"
            onConfirm={() => remove.mutate({ reference: model.reference })}
          >
            {(open) => <RemoveButton label="Remove" onClick={open} />}
          </Confirm>
        )}
      </Row>
      {showsProgress && (
        <Row>
          <LinearProgress
            aria-label="Download"
            variant="determinate"
            value={(100 * model.downloadedBytes) / total}
            sx={{ flex: 1 }}
          />
          <Hint>
            {bytes(model.downloadedBytes)} of {bytes(total)}
          </Hint>
        </Row>
      )}
      {model.error && <Alert severity="error">{model.error}</Alert>}
      {check && <CheckStatus check={check} />}
    </Stack>
  );
}
