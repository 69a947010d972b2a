import PauseIcon from "@mui/icons-material/Pause";
import PlayArrowIcon from "@mui/icons-material/PlayArrow";
import { Alert, Box, Button, LinearProgress, Typography } from "@mui/material";
import { usageInWords } from "../../engine/api/shared.ts";
import { useAction } from "../api/queries.ts";
import { useCommands } from "../app/commands.ts";
import { count, duration, percent } from "../app/format.ts";
import { ResumeElsewhere } from "../connections/cluster/venue.tsx";
import { Departures } from "../connections/departures.tsx";
import { Confirm } from "../widgets/confirm.tsx";
import { Hint, Section } from "../widgets/layout.tsx";
import { BudgetForm, budgetUsed } from "./budget-form.tsx";
import { InterveneButton } from "./by-hand.tsx";
import type { Results, Status } from "./results.ts";
import { isLive } from "./status-chip.tsx";

export function describeSources(decisions: Status["decisions"]): string {
  const total = Object.values(decisions).reduce((sum, amount) => sum + amount, 0);
  const used = Object.entries(decisions).filter(([, amount]) => amount > 0);
  return (
    used
      .map(
        ([source, amount]) =>
          `${amount < total / 1000 ? "under 0.1%" : percent(amount / total, amount < total / 100 ? 1 : 0)} ${source}`,
      )
      .join(" · ") || "–"
  );
}

function Reading({ label, value }: { label: string; value: string }) {
  return (
    <div role="group" aria-label={label}>
      <Hint>{label}</Hint>
      <Typography variant="h3" component="p" sx={{ fontVariantNumeric: "tabular-nums" }}>
        {value}
      </Typography>
    </div>
  );
}

export function RunControls({ status, results }: { status: Status; results: Results }) {
  const pause = useAction("pauseStudy");
  const resume = useAction("resumeStudy");
  const cancel = useAction("cancelStudy");
  const input = { study: status.id };
  useCommands(isLive(status) ? { pause: () => pause.mutate(input) } : { resume: () => resume.mutate(input) });
  return (
    <>
      <InterveneButton status={status} results={results} />
      {!isLive(status) && <ResumeElsewhere study={status.id} document={results.study} queue={status.queue} />}
      {isLive(status) ? (
        <Button
          variant="outlined"
          startIcon={<PauseIcon />}
          loading={pause.isPending}
          onClick={() => pause.mutate(input)}
        >
          Pause
        </Button>
      ) : (
        <Button
          variant="contained"
          startIcon={<PlayArrowIcon />}
          loading={resume.isPending}
          onClick={() => resume.mutate(input)}
        >
          Resume
        </Button>
      )}
      <Confirm
        question="Cancel this study?"
        consequence="Its finished runs are kept, but it cannot be resumed."
        confirmLabel="Cancel the study"
        onConfirm={() => cancel.mutate(input)}
      >
        {(open) => (
          <Button color="inherit" onClick={open}>
            Cancel
          </Button>
        )}
      </Confirm>
    </>
  );
}

/** The live view of a study that has not ended. */
export function ProgressCard({ status, results }: { status: Status; results: Results }) {
  const { decisionsPerSecond: speed, secondsLeft, runs, teaching, workers, notes } = status;
  return (
    <Section title="Progress" actions={<RunControls status={status} results={results} />}>
      {status.cause && <Alert severity="error">{status.cause.message}</Alert>}
      {status.cause?.code === "budget-spent" && <BudgetForm status={status} />}
      {status.status === "interrupted" && (
        <Alert severity="info">
          Populace stopped while this study was running. Resuming gives the same result as an unbroken run.
          {status.queue !== null && " It also collects the runs that workers have finished since."}
        </Alert>
      )}
      {notes.map((note) => (
        <Alert key={note} severity="warning">
          {note}
        </Alert>
      ))}
      {["paused", "interrupted"].includes(status.status) && (
        <Departures document={results.study} queue={status.queue} />
      )}
      {teaching && (
        <Hint>
          {teaching.total === 0
            ? "Rehearsing the study, to draw the questions from which the surrogate will learn."
            : teaching.answered < teaching.total
              ? `Teaching the surrogate: the model has given ${count(teaching.answered)} of ${count(teaching.total)} answers.${teaching.secondsLeft === null ? "" : ` The runs begin in about ${duration(teaching.secondsLeft)}.`}`
              : "Fitting the surrogate to the model's answers."}
        </Hint>
      )}
      <LinearProgress
        aria-label="Share done"
        variant={status.status === "loading" || teaching?.total === 0 ? "indeterminate" : "determinate"}
        value={100 * (teaching ? teaching.answered / (teaching.total || 1) : status.share)}
        sx={{ height: 6, borderRadius: 3 }}
      />
      <Box sx={{ display: "flex", flexWrap: "wrap", columnGap: 5, rowGap: 1 }}>
        <Reading label="Done" value={percent(status.share)} />
        <Reading
          label="Runs finished"
          value={`${runs.filter((run) => run.status === "done").length} of ${runs.length}`}
        />
        {workers !== null && <Reading label="Workers" value={count(workers)} />}
        <Reading label="Time left" value={secondsLeft === null ? "–" : `About ${duration(secondsLeft)}`} />
        <Reading
          label="Decisions per second"
          value={!speed ? "–" : speed < 100 ? speed.toFixed(1) : count(speed)}
        />
        <Reading label="Decisions by source" value={describeSources(status.decisions)} />
        {status.spent.onServers && (
          <Reading label="On model servers" value={usageInWords(status.spent.onServers)} />
        )}
        {budgetUsed(status) && <Reading label="Budget used" value={budgetUsed(status)} />}
      </Box>
    </Section>
  );
}
