import { Alert, Button } from "@mui/material";
import { useState } from "react";
import { useAction, useEngine } from "../../api/queries.ts";
import { Section, Waiting } from "../../widgets/layout.tsx";
import { QueueForm } from "./queue-form.tsx";
import { WorkerList } from "./worker-list.tsx";

const POLL_MILLISECONDS = 2000;

const PURPOSE =
  "A cluster spreads a study over your lab's computers, with the same results. They meet at a Redis or Valkey server that you run.";

function Connected({ address, onEdit }: { address: string; onEdit: () => void }) {
  const workers = useEngine("workers", { queue: address }, { poll: () => POLL_MILLISECONDS });
  const forget = useAction("forgetCluster");
  const found = workers.error ? undefined : workers.data;
  const actions = (
    <>
      <Button onClick={() => void workers.refetch()}>Test again</Button>
      <Button onClick={onEdit}>Edit</Button>
      <Button color="inherit" onClick={() => forget.mutate({})}>
        Forget
      </Button>
    </>
  );
  return (
    <>
      <Section title="Queue" subtitle={PURPOSE} actions={actions}>
        {found ? (
          <Alert severity="success">
            Connected to {found.server} at {address}. To use it, choose the cluster under “Run on” in a
            study's form.
          </Alert>
        ) : (
          <Waiting error={workers.error} />
        )}
        {found && !found.keepsItsData && (
          <Alert severity="info">
            If this server crashes, runs that wait in it are made again. Set “appendonly yes” in it to keep
            them.
          </Alert>
        )}
      </Section>
      {found && <WorkerList found={found} />}
    </>
  );
}

export function ClusterTab() {
  const { data: saved, error } = useEngine("cluster", {});
  const [isEditing, setEditing] = useState(false);
  if (!saved) return <Waiting error={error} />;
  if (saved.address !== null && !isEditing)
    return <Connected key={saved.address} address={saved.address} onEdit={() => setEditing(true)} />;
  return (
    <Section title="Queue" subtitle={PURPOSE}>
      <QueueForm saved={saved} onClose={() => setEditing(false)} />
    </Section>
  );
}
