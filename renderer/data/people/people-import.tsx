import { Alert, Button, LinearProgress } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import type { Output } from "../../../engine/api/shared.ts";
import { call } from "../../api/connection.ts";
import { useAction, useEngine } from "../../api/queries.ts";
import { upload } from "../../api/upload.ts";
import { plural } from "../../app/format.ts";
import { FileButton } from "../../widgets/file-button.tsx";
import { Hint, Row } from "../../widgets/layout.tsx";
import { Wizard } from "./wizard.tsx";

const POLL_MILLISECONDS = 200;
const FORMATS = ".csv,.tsv,.txt,.tab,.xlsx,.sav,.zsav,.dta,.json,.jsonl,.ndjson";

function Imported({ result: { counts, network } }: { result: Output<"keepPeople"> }) {
  return (
    <Alert severity="success">
      Imported {plural(counts.people, "person", "people")} with {plural(counts.columns, "column")}.
      {counts.badRows !== undefined && ` Left out: ${plural(counts.badRows, "bad row")}.`}
      {network !== undefined && " Their friends became a network, which is listed below."} In a study, choose
      them under People.
    </Alert>
  );
}

/** From choosing a file, through reading it, to the wizard. */
export function PeopleImport() {
  const { data: state } = useEngine(
    "peopleImport",
    {},
    { poll: ({ status }) => status === "working" && POLL_MILLISECONDS },
  );
  const [sent, setSent] = useState(0);
  const [result, setResult] = useState<Output<"keepPeople">>();
  const stop = useRef(new AbortController());
  const discard = useAction("discardPeople");
  const start = useMutation({
    async mutationFn(file: File) {
      const { signal } = (stop.current = new AbortController());
      setResult(undefined);
      setSent(0);
      try {
        const source = await upload(file, (share) => {
          signal.throwIfAborted();
          setSent(share);
        });
        await call("startPeopleImport", { source });
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    },
  });
  const cancel = () => {
    stop.current.abort();
    discard.mutate({});
  };
  const share = start.isPending ? sent : state?.status === "working" ? state.share : undefined;
  const isFree = !start.isPending && (state?.status === "idle" || state?.status === "failed");
  const step = start.isPending
    ? "Copying the file"
    : share === 1
      ? "Looking at the columns"
      : "Reading the table";
  return (
    <>
      <Row>
        <FileButton
          label="Import a population"
          accept={FORMATS}
          takes={isFree ? "population" : undefined}
          disabled={share !== undefined}
          onChoose={start.mutate}
        />
        {share !== undefined && (
          <>
            <LinearProgress
              aria-label="Reading the population"
              sx={{ flex: 1, mx: 1 }}
              variant={share === null ? "indeterminate" : "determinate"}
              value={100 * (share ?? 0)}
            />
            <Hint>{step}</Hint>
            <Button onClick={cancel}>Cancel</Button>
          </>
        )}
      </Row>
      {state?.status === "failed" && !start.isPending && (
        <Alert severity="error">{state.failure.message}</Alert>
      )}
      {state?.status === "ready" && (
        <Wizard key={state.table} table={state.table} onKept={setResult} onCancel={cancel} />
      )}
      {result && state?.status === "idle" && <Imported result={result} />}
    </>
  );
}
