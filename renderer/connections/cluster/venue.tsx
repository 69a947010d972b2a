import { Button } from "@mui/material";
import { useState, useSyncExternalStore } from "react";
import type { Study } from "../../../engine/api/shared.ts";
import { useAction, useEngine } from "../../api/queries.ts";
import { createStore } from "../../app/store.ts";
import { FormDialog } from "../../widgets/form-dialog.tsx";
import { Select } from "../../widgets/select.tsx";
import { Departures } from "../departures.tsx";

/** Not stored, so that each launch begins on this computer. */
const chosen = createStore("");

const useSavedQueue = () => useEngine("cluster", {}).data?.address ?? null;

/** The cluster on which the next study is to run, or `null` for this computer. */
export function useQueue(): string | null {
  const saved = useSavedQueue();
  return useSyncExternalStore(chosen.subscribe, chosen.get) === saved ? saved : null;
}

/** Shows nothing until a cluster is set up. */
export function VenueChoice() {
  const [saved, queue] = [useSavedQueue(), useQueue()];
  if (saved === null) return null;
  return (
    <Select
      label="Run on"
      value={queue ?? ""}
      options={[
        ["", "This computer"],
        [saved, "The cluster"],
      ]}
      onChange={chosen.set}
      sx={{ minWidth: 170 }}
    />
  );
}

interface Stopped {
  study: string;
  document: Study;
  queue: string | null;
}

/** Resumes a study in the place where it did not run before. */
export function ResumeElsewhere({ study, document, queue }: Stopped) {
  const saved = useSavedQueue();
  const resume = useAction("resumeStudy", queue === null ? { showsItsError: true } : undefined);
  const [isAsking, setAsking] = useState(false);
  if (queue !== null) {
    return (
      <Button loading={resume.isPending} onClick={() => resume.mutate({ study, queue: null })}>
        Resume here
      </Button>
    );
  }
  if (saved === null) return null;
  return (
    <>
      <Button onClick={() => setAsking(true)}>Resume on the cluster</Button>
      {isAsking && (
        <FormDialog
          title="Resume on the cluster"
          explanation="Runs under rules that have begun on this computer end here."
          action="Resume"
          isReady
          state={resume}
          onSubmit={() => resume.mutate({ study, queue: saved }, { onSuccess: () => setAsking(false) })}
          onClose={() => setAsking(false)}
        >
          <Departures document={document} queue={saved} />
        </FormDialog>
      )}
    </>
  );
}
