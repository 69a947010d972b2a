import { Divider, FormControlLabel, Switch } from "@mui/material";
import { useMemo, useState } from "react";
import type { Output, Study } from "../../engine/api/shared.ts";
import { useAction } from "../api/queries.ts";
import { HOUR, moment, plural } from "../app/format.ts";
import { notify } from "../app/notices.tsx";
import { defaultsOf } from "../design/entries.ts";
import { FieldGrid } from "../design/field-grid.tsx";
import { firstProblem, FormContext, useStudyForm } from "../design/form-context.ts";
import { interventionsFor, within } from "../design/timeline-editor.tsx";
import { studyOfArm } from "../fieldwork/inputs.tsx";
import { Pickers } from "../fieldwork/sample-form.tsx";
import { FormDialog } from "../widgets/form-dialog.tsx";
import { Hint } from "../widgets/layout.tsx";
import { Select } from "../widgets/select.tsx";
import type { Results, Status } from "./results.ts";
import { RunPicker, useRunChoice } from "./run-picker.tsx";

const ID = "by-hand";
const TIMES = ["atHour", "everyHours", "untilHour"];

type Entry = Study["timeline"][number];

interface Props {
  status: Status;
  results: Results;
  /** The runs that have begun and not finished. */
  waiting: Output<"interventions">;
  onClose: () => void;
}

export function InterveneDialog({ status, results, waiting, onClose }: Props) {
  const choice = useRunChoice({
    runs: status.runs.filter(({ id }) => waiting.some(({ run }) => run === id)),
  });
  const run = choice.run!;
  const { nextTime } = waiting.find((each) => each.run === run.id)!;
  const [entry, setEntry] = useState<Entry>();
  const [isForArm, setForArm] = useState(false);
  const { study: whole } = results;
  const study = useMemo(
    () => ({
      ...studyOfArm({ study: whole }, run.arm),
      timeline: entry ? [{ ...entry, atHour: nextTime / HOUR }] : [],
    }),
    [whole, run.arm, entry, nextTime],
  );
  const { form } = useStudyForm(study, (edit) => setEntry(edit(study).timeline[0]));
  const intervene = useAction("intervene", { showsItsError: true });
  const kinds = form ? interventionsFor(form).filter(({ isMeasurement }) => !isMeasurement) : [];
  const kind = kinds.find(({ action }) => action === entry?.action);
  const ofArm = choice.runs.filter(({ arm }) => arm === run.arm);
  const runs = (isForArm ? ofArm : [run]).map(({ id }) => id);

  const choose = (action: string) => {
    const { fields } = kinds.find((each) => each.action === action)!;
    setEntry({ id: ID, action, ...defaultsOf(fields, form!.names) } as Entry);
  };
  const onSuccess = () => {
    notify("success", `Recorded for ${plural(runs.length, "run")}. It happens when the study resumes.`);
    onClose();
  };
  return (
    <FormDialog
      title="Intervene by hand"
      explanation="It happens as the run resumes, and is recorded so that replay still holds. It cannot be taken back, and the run is then left out of effects by default."
      action="Record the intervention"
      problem={kind && firstProblem(form)}
      isReady={kind !== undefined && form?.checked?.issues.length === 0}
      state={intervene}
      onSubmit={() => intervene.mutate({ study: status.id, runs, entry: { ...entry } }, { onSuccess })}
      onClose={onClose}
    >
      <Pickers>
        <RunPicker {...choice} run={run} results={results} />
        <Select
          label="What to do"
          value={entry?.action ?? ""}
          options={kinds.map(({ action, title }) => [action, title])}
          onChange={choose}
          sx={{ flex: 1, minWidth: 220 }}
        />
        {ofArm.length > 1 && (
          <FormControlLabel
            label={`In all ${ofArm.length} waiting runs of this arm`}
            control={<Switch checked={isForArm} onChange={(_, isOn) => setForArm(isOn)} />}
          />
        )}
      </Pickers>
      <Hint>
        This run waits at {moment(nextTime)}. {kind?.description}
      </Hint>
      {form && kind && (
        <FormContext value={form}>
          <Divider />
          <FieldGrid
            key={kind.action}
            fields={within(
              ID,
              kind.fields.filter(({ path }) => !TIMES.includes(path)),
            )}
          />
        </FormContext>
      )}
    </FormDialog>
  );
}
