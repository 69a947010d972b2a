import { Alert, Box, Button, Chip, Typography, type ChipProps } from "@mui/material";
import type { Output } from "../../../engine/api/shared.ts";
import { useAction, useEngine } from "../../api/queries.ts";
import { capitalized, count } from "../../app/format.ts";
import { Hint, Section } from "../../widgets/layout.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";

type Status = Output<"bridgeStatus">;

const REQUESTS_SHOWN = 8;

const STATES: Record<Status["state"], Pick<ChipProps, "label" | "color">> = {
  off: { label: "Off" },
  connecting: { label: "Connecting" },
  connected: { label: "Connected", color: "success" },
  stuck: { label: "The broker is not answering", color: "warning" },
  retrying: { label: "Trying to connect", color: "warning" },
};

function Figures({ status }: { status: Status }) {
  const { published, waitingRuns, dropped, deferred, droppedReplies, requests } = status;
  const figures = Object.entries({
    "Items published": published,
    "Runs with more to send": waitingRuns,
    "Items dropped": dropped,
    ...(deferred > 0 && { "Items kept for a resume": deferred }),
    "Requests served": requests.served,
    "Requests refused": requests.refused,
    ...(droppedReplies > 0 && { "Replies dropped": droppedReplies }),
  });
  return (
    <Box sx={{ display: "flex", flexWrap: "wrap", columnGap: 5, rowGap: 1 }}>
      {figures.map(([label, value]) => (
        <Box key={label} role="group" aria-label={label}>
          <Typography variant="h2" component="div">
            {count(value)}
          </Typography>
          <Hint>{label}</Hint>
        </Box>
      ))}
    </Box>
  );
}

export function BridgeState({ saved, status }: { saved: Output<"bridgeSettings">; status: Status }) {
  const notice = useEngine("bridgeNotice", {}).data;
  const save = useAction("saveBridge");
  const isOn = status.state !== "off";
  const hasBeenUsed = status.published + status.dropped + status.deferred > 0;
  const turnOff = () => save.mutate({ settings: { ...saved, isOn: false } });
  return (
    <Section
      title="Bridge"
      subtitle={
        notice ??
        "Other programs can follow your runs through an MQTT broker and, if you allow it, talk to the agents. While the bridge is off, nothing is sent."
      }
      actions={
        <>
          <Chip role="status" size="small" {...STATES[status.state]} />
          {isOn && (
            <Button variant="outlined" loading={save.isPending} onClick={turnOff}>
              Turn off
            </Button>
          )}
        </>
      }
    >
      {isOn && status.problem && (
        <Alert severity="warning">
          {status.problem}
          {status.state === "retrying" && " Runs go on, and are published once the broker is there."}
        </Alert>
      )}
      {(isOn || hasBeenUsed) && <Figures status={status} />}
    </Section>
  );
}

export function RecentRequests({ status: { recent } }: { status: Status }) {
  const rows = recent.slice(0, REQUESTS_SHOWN).map(({ receivedAt, kind, id, run, fate, detail }) => [
    <Box key="time" sx={{ whiteSpace: "nowrap" }}>
      {new Date(receivedAt).toLocaleTimeString()}
    </Box>,
    <Box key="request" sx={{ minWidth: 200, overflowWrap: "anywhere" }}>
      {capitalized(kind ?? "request")} {id ?? "with no id"}
      <Hint>{run}</Hint>
    </Box>,
    capitalized(fate),
    <Box key="detail" sx={{ overflowWrap: "anywhere" }}>
      {detail}
    </Box>,
  ]);
  return (
    <Section
      title="Requests from outside"
      subtitle={rows.length === 0 && "None yet. The topics below say how to send one."}
    >
      {rows.length > 0 && (
        <PlainTable
          label="Requests from outside"
          headings={["Received", "Request", "Fate", "Details"]}
          wordColumns={4}
          rows={rows}
        />
      )}
    </Section>
  );
}
