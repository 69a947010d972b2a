import { Alert, Button, InputAdornment, LinearProgress, Link, TextField } from "@mui/material";
import { useState } from "react";
import { Link as RouterLink } from "react-router";
import { metricOf, type Output } from "../../engine/api/shared.ts";
import { useAction, useEngine } from "../api/queries.ts";
import { count, dateAndTime, duration, plural, signed } from "../app/format.ts";
import { Departures } from "../connections/departures.tsx";
import { isLive } from "../study/status-chip.tsx";
import { Hint, Row, Section, Waiting } from "../widgets/layout.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";
import { Select } from "../widgets/select.tsx";
import { noteOf, setNote } from "./draft.ts";
import { useForm } from "./form-context.ts";

const POLL_MILLISECONDS = 1000;
const MOST_REPLICATES = 1000;
const PERCENT = 100;

type Size = Output<"replicatesNeeded">[number]["likely"];

function Plan({ pilot }: { pilot: Output<"studies">[number] }) {
  const { declared, set } = useForm();
  const design = useEngine("designOf", { study: pilot.id }).data;
  const [picked, setPicked] = useState<string>();
  const [typed, setTyped] = useState("");
  const outcome = design?.outcomes.find(({ id }) => id === picked) ?? design?.outcomes[0];
  const metrics = declared.systems.flatMap((system) => system.metrics);
  const unit = (outcome && metricOf(metrics, outcome.metric)?.unit) ?? "";
  const effect = Math.abs(Number(typed.replace(",", "."))) / (unit === "share" ? PERCENT : 1);
  const isAsked = effect > 0 && Number.isFinite(effect);
  const { data: plans, error } = useEngine(
    "replicatesNeeded",
    { study: pilot.id, outcome: outcome?.id ?? "", effect: isAsked ? effect : 1 },
    { enabled: outcome !== undefined, version: pilot.status },
  );
  if (!design || !outcome || !plans) return <Waiting error={error} />;

  const inWords = ({ replicates, seconds }: Size) =>
    isAsked ? `${count(replicates)}, in ${duration(seconds)}` : "–";
  const needed = Math.max(0, ...plans.map(({ cautious }) => cautious.replicates));
  return (
    <>
      <Row wrap>
        <Select
          label="Outcome to detect"
          value={outcome.id}
          options={design.outcomes.map(({ id, title }) => [id, title || id])}
          onChange={setPicked}
          sx={{ width: 260 }}
        />
        <TextField
          label="Smallest effect of interest"
          value={typed}
          error={typed.trim() !== "" && !isAsked}
          onChange={({ target }) => setTyped(target.value)}
          slotProps={{
            input: {
              endAdornment: <InputAdornment position="end">{unit === "share" ? "pp" : unit}</InputAdornment>,
            },
          }}
          sx={{ width: 250 }}
        />
        {isAsked && needed > 0 && needed <= MOST_REPLICATES && (
          <Button variant="outlined" onClick={() => set("replicates", needed)}>
            Use {plural(needed, "replicate")}
          </Button>
        )}
      </Row>
      {plans.length === 0 ? (
        <Alert severity="info">
          The pilot's pairs do not differ on this outcome, or too few have finished, so it tells nothing of
          the spread. Try more agents.
        </Alert>
      ) : (
        <PlainTable
          label="Replicates needed"
          headings={[
            "Arm or factor",
            "Pilot's effect",
            "Spread of a pair",
            "Replicates, likely",
            "Replicates, cautious",
          ]}
          wordColumns={1}
          rows={plans.map((plan) => [
            plan.contrast,
            signed(plan.estimate, unit),
            signed(plan.spread, unit).replace("+", ""),
            inWords(plan.likely),
            inWords(plan.cautious),
          ])}
        />
      )}
      {isAsked && needed > MOST_REPLICATES && (
        <Alert severity="warning">
          A study has at most {count(MOST_REPLICATES)} replicates. More agents in each would lower the spread.
        </Alert>
      )}
      <Hint>
        With that many, the 95% interval excludes zero four times in five. A pilot may understate the spread,
        and “cautious” allows for that. Times are for all arms, at the pilot's speed.
      </Hint>
    </>
  );
}

export function PilotSection() {
  const { study, issues, checked } = useForm();
  const start = useAction("startPilot");
  const studies = useEngine("studies", {}, { poll: (all) => all.some(isLive) && POLL_MILLISECONDS }).data;
  const pilot = studies?.find(({ id }) => id === (start.data ?? noteOf("pilot")));
  const canRun = issues.length === 0 && study.arms.length > 1 && study.outcomes.length > 0;
  return (
    <Section
      title="Pilot"
      subtitle="Five replicates that are no part of the study tell how many it needs, and how long they take. It needs two arms and an outcome."
      actions={
        <Button
          variant="outlined"
          // A spinner would take processor time from the model, and so skew the times.
          disabled={!canRun || (pilot !== undefined && isLive(pilot))}
          loading={start.isPending}
          onClick={() => start.mutate({ document: study }, { onSuccess: (id) => setNote("pilot", id) })}
        >
          Run a pilot
        </Button>
      }
    >
      {canRun && checked?.study && <Departures document={checked.study} />}
      {pilot && (
        <Hint>
          <Link component={RouterLink} to={`/studies/${pilot.id}`}>
            {pilot.title}
          </Link>{" "}
          has the design as it was on {dateAndTime(pilot.createdAt)}. {pilot.cause?.message}
        </Hint>
      )}
      {pilot &&
        (isLive(pilot) ? (
          <LinearProgress
            aria-label="Share of the pilot done"
            variant="determinate"
            value={PERCENT * pilot.share}
          />
        ) : (
          <Plan key={pilot.id} pilot={pilot} />
        ))}
    </Section>
  );
}
