import { Alert, Button, Link } from "@mui/material";
import { useState } from "react";
import { Link as RouterLink } from "react-router";
import { isServerReference } from "../../engine/api/shared.ts";
import { useAction, useEngine } from "../api/queries.ts";
import { duration, plural } from "../app/format.ts";
import { useQueue, VenueChoice } from "../connections/cluster/venue.tsx";
import { Departures } from "../connections/departures.tsx";
import { useReadyModels } from "../models/model-chooser.tsx";
import { useLiveStudy } from "../study/live-study.ts";
import { ProgressCard } from "../study/progress-card.tsx";
import type { Results } from "../study/results.ts";
import { Hint, Section, Waiting } from "../widgets/layout.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";
import { Select } from "../widgets/select.tsx";
import { RobustnessView } from "./robustness-view.tsx";

function Check({ study }: { study: string }) {
  const { status, results, error } = useLiveStudy(study);
  if (!status || !results) return <Waiting error={error} />;
  return (
    <>
      {!["done", "cancelled"].includes(status.status) && <ProgressCard status={status} results={results} />}
      <RobustnessView results={results} />
      <Hint>
        The check is{" "}
        <Link component={RouterLink} to={`/studies/${study}`}>
          a study of its own
        </Link>
        , whose runs can be opened, replayed and exported.
      </Hint>
    </>
  );
}

function Offer({ results, isRepeat }: { results: Results; isRepeat: boolean }) {
  const { id: study, arms, study: design } = results;
  const others = useReadyModels("chat").filter(
    ([reference]) => reference !== design.mind.model || design.mind.kind === "rules",
  );
  const [picked, setPicked] = useState<string>();
  const usesModel = arms.some(({ mind }) => mind !== "rules");
  // A server is never picked for the user, since it is sent personas and may charge.
  const suggested = others.find(([reference]) => !isServerReference(reference))?.[0];
  const secondModel = (picked ?? (usesModel ? suggested : "")) || null;
  const { data: plan, error } = useEngine("robustnessPlan", { study, secondModel });
  const queue = useQueue();
  const start = useAction("startRobustness");
  if (error) return <Alert severity="info">{error.message}</Alert>;
  if (!plan) return <Waiting error={null} />;
  const time = plan.seconds === null || queue !== null ? "" : `, in about ${duration(plan.seconds)}`;
  return (
    <Section
      title={isRepeat ? "Check again" : "Does the effect hold?"}
      subtitle={`The check runs the design again with the same seeds, and changes one thing at a time: ${plural(plan.runs, "run")}${time}.`}
      actions={
        <>
          {others.length > 0 && (
            <Select
              label="Second model"
              value={secondModel ?? ""}
              options={[["", "None"], ...others]}
              onChange={setPicked}
              sx={{ width: 220 }}
            />
          )}
          <VenueChoice />
          <Button
            variant={isRepeat ? "outlined" : "contained"}
            loading={start.isPending}
            onClick={() => start.mutate({ study, secondModel, queue })}
          >
            Check robustness
          </Button>
        </>
      }
    >
      <Departures queue={queue} document={design} models={secondModel === null ? [] : [secondModel]} />
      {!isRepeat && (
        <PlainTable
          label="Variations"
          headings={["Variation", "In this check"]}
          wordColumns={2}
          rows={plan.variations.map(({ title, leftOut }) => [
            title,
            leftOut ? <Hint key="why">No. {leftOut}</Hint> : "Yes",
          ])}
        />
      )}
    </Section>
  );
}

export function RobustnessTab({ results }: { results: Results }) {
  const { data: checks, error } = useEngine("robustnessChecks", { study: results.id });
  if (!checks) return <Waiting error={error} />;
  const [latest] = checks;
  return (
    <>
      {latest && <Check key={latest} study={latest} />}
      <Offer results={results} isRepeat={latest !== undefined} />
    </>
  );
}
