import { Alert, AlertTitle, Button } from "@mui/material";
import { useAction } from "../api/queries.ts";
import { count, plural } from "../app/format.ts";
import type { Status } from "../study/results.ts";
import { isLive } from "../study/status-chip.tsx";

const MOST_NAMED = 3;

/** Names a study's runs whose files cannot be used, and offers to run them again. */
export function DamageNotice({ status }: { status: Status }) {
  const [reset, resume] = [useAction("resetDamaged"), useAction("resumeStudy")];
  const { id: study, damaged } = status;
  if (damaged.length === 0) return null;
  const runAgain = async () => {
    await reset.mutateAsync({ study });
    await resume.mutateAsync({ study });
  };
  const action = status.status !== "cancelled" && !isLive(status) && (
    <Button
      color="inherit"
      size="small"
      sx={{ whiteSpace: "nowrap" }}
      loading={reset.isPending}
      // A failure is shown as a notice.
      onClick={() => void runAgain().catch(() => undefined)}
    >
      Run again
    </Button>
  );
  return (
    <Alert severity="error" action={action} sx={{ flexShrink: 0 }}>
      <AlertTitle>{plural(damaged.length, "run is", "runs are")} left out of the results</AlertTitle>
      {damaged.slice(0, MOST_NAMED).map(({ problem }) => `${problem} `)}
      {damaged.length > MOST_NAMED && `The Runs tab shows ${count(damaged.length - MOST_NAMED)} more. `}A file
      that is put back from a backup counts again.
    </Alert>
  );
}
