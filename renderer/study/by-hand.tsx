import { Button } from "@mui/material";
import { useState } from "react";
import { useEngine } from "../api/queries.ts";
import { HOUR, moment } from "../app/format.ts";
import { audienceInWords } from "../fieldwork/audience.ts";
import { Section } from "../widgets/layout.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";
import { InterveneDialog } from "./intervene-dialog.tsx";
import { isCrowd, runName, type Results, type Status } from "./results.ts";
import { isLive } from "./status-chip.tsx";

interface Props {
  status: Status;
  results: Results;
}

const POLL_MILLISECONDS = 2000;

const useInterventions = (status: Status) =>
  useEngine("interventions", { study: status.id }, { enabled: !isLive(status), version: status.status })
    .data ?? [];

/** Offered while a study is stopped part-way. */
export function InterveneButton({ status, results }: Props) {
  const [isOpen, setOpen] = useState(false);
  const waiting = useInterventions(status).filter(({ run }) =>
    status.runs.some(({ id, status: own, share }) => id === run && own !== "done" && share > 0),
  );
  if (isLive(status) || status.status === "cancelled" || waiting.length === 0 || isCrowd(results))
    return null;
  return (
    <>
      <Button variant="outlined" onClick={() => setOpen(true)}>
        Intervene
      </Button>
      {isOpen && (
        <InterveneDialog status={status} results={results} waiting={waiting} onClose={() => setOpen(false)} />
      )}
    </>
  );
}

export function HandLog({ status, results }: Props) {
  const kinds = useEngine("declarations", {}, { isLasting: true }).data?.interventions ?? [];
  // Messages from outside arrive while the study runs.
  const poll = () => isLive(status) && POLL_MILLISECONDS;
  const log = useEngine("interventions", { study: status.id }, { poll, version: status.status }).data ?? [];
  const rows = log.flatMap(({ run, entries }) =>
    entries.map(({ atHour, action, settings, request, ...audience }) => {
      const { title = action, fields = [] } = kinds.find((kind) => kind.action === action) ?? {};
      const leading = fields.slice(0, 2).map(({ path }) => settings[path.slice("settings.".length)]);
      return [
        runName(status, results, run),
        moment(atHour * HOUR),
        request === undefined ? "You" : `Outside (${request})`,
        title,
        audienceInWords(audience),
        leading.join(" · "),
      ];
    }),
  );
  if (rows.length === 0) return null;
  return (
    <Section
      title="Interventions by hand and from outside"
      subtitle="Each is in its run's file, and a replay repeats it."
    >
      <PlainTable
        label="Interventions by hand"
        headings={["Run", "When", "From", "What", "To whom", "Details"]}
        wordColumns={6}
        rows={rows}
      />
    </Section>
  );
}
