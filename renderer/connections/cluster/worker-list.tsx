import { Alert, Box, Chip } from "@mui/material";
import { sum } from "simple-statistics";
import type { Output } from "../../../engine/api/shared.ts";
import { count, plural } from "../../app/format.ts";
import { Hint, Section } from "../../widgets/layout.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";

type Found = Output<"workers">;
type Worker = Found["workers"][number];

const answerRate = (perSecond: number) => (perSecond < 100 ? perSecond.toFixed(1) : count(perSecond));

function Activity({ worker: { refusal, runsInHand, groupsInHand, jobs } }: { worker: Worker }) {
  if (runsInHand > 0) return <Chip size="small" color="primary" label={`Running ${runsInHand} of ${jobs}`} />;
  if (groupsInHand > 0) return <Chip size="small" color="primary" label="Answering" />;
  return refusal ? <Chip size="small" color="error" label="Refused" /> : <Chip size="small" label="Idle" />;
}

export function WorkerList({ found: { workers, address } }: { found: Found }) {
  const decisions = sum(workers.map(({ decisionsPerSecond }) => decisionsPerSecond));
  const answers = sum(workers.map(({ answersPerSecond }) => answersPerSecond));
  return (
    <Section
      title="Workers"
      subtitle={
        workers.length === 0
          ? "None has joined yet."
          : `${plural(workers.length, "worker")}. Over the last ten seconds: ${count(decisions)} decisions a second under rules, and ${answerRate(answers)} answers a second from models.`
      }
    >
      {workers.length > 0 && (
        <PlainTable
          label="Workers"
          headings={["Worker", "Device", "Model", "Now", "Runs", "Decisions/s", "Answers", "Answers/s"]}
          wordColumns={4}
          rows={workers.map((worker) => [
            worker.name,
            <div key="device">
              {worker.device}
              <Hint>{worker.hardware.replace(`${worker.device}, `, "")}</Hint>
            </div>,
            worker.model ?? "–",
            <Activity key="now" worker={worker} />,
            count(worker.runsDone),
            count(worker.decisionsPerSecond),
            count(worker.answersGiven),
            answerRate(worker.answersPerSecond),
          ])}
        />
      )}
      {workers
        .filter(({ refusal }) => refusal)
        .map(({ id, name, refusal }) => (
          <Alert key={id} severity="warning">
            {name} is refused. {refusal}
          </Alert>
        ))}
      <Hint>
        To add a computer, install this version of Populace on it and run the command below. Give it any
        password in POPULACE_QUEUE_PASSWORD, and add --model FILE for studies with a model.
      </Hint>
      <Box component="code" sx={{ p: 1.5, borderRadius: 1, bgcolor: "action.hover", userSelect: "all" }}>
        populace worker --queue {address}
      </Box>
    </Section>
  );
}
