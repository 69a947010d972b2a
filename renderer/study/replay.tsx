import ReplayIcon from "@mui/icons-material/Replay";
import { Alert, Button } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Output } from "../../engine/api/shared.ts";
import { call } from "../api/connection.ts";
import { count, plural } from "../app/format.ts";
import { Hint, Section } from "../widgets/layout.tsx";
import type { Status } from "./results.ts";

const MOST_LISTED = 10;

function Verdict({ runs }: Pick<Output<"replayStudy">, "runs">) {
  const differing = runs.filter(({ status }) => status === "differs");
  if (differing.length > 0)
    return (
      <Alert severity="error">
        The replay differs from the record in {count(differing.length)} of {plural(runs.length, "run")}.
        {differing.slice(0, MOST_LISTED).map(({ id, cause }) => (
          <div key={id}>
            {id}: {cause}
          </div>
        ))}
      </Alert>
    );
  if (runs.some(({ status }) => status === "withheld"))
    return (
      <Alert severity="warning">
        No run could be replayed and no digest checked, since the bundle leaves out the microdata. The
        outcomes of {plural(runs.length, "run")} do follow from the recorded metrics.
      </Alert>
    );
  return (
    <Alert severity="success">
      Replayed {plural(runs.length, "run")} with no model. Every digest and outcome is as recorded.
    </Alert>
  );
}

export function Replay({ status }: { status: Status }) {
  const [progress, setProgress] = useState("");
  const replay = useMutation({
    mutationFn: () => call("replayStudy", { study: status.id }, setProgress),
    onMutate: () => setProgress(""),
  });
  return (
    <Section
      title="Check the record"
      subtitle="Replay runs each finished run again from its recorded answers, with no model, and compares its digest and outcomes."
      actions={
        <Button
          variant="outlined"
          startIcon={<ReplayIcon />}
          disabled={!status.runs.some((run) => run.status === "done")}
          loading={replay.isPending}
          onClick={() => replay.mutate()}
        >
          Replay
        </Button>
      }
    >
      {replay.isPending && <Hint>{progress === "" ? "Replaying…" : `Replayed ${progress}…`}</Hint>}
      {replay.data && <Verdict runs={replay.data.runs} />}
    </Section>
  );
}
