import { Box } from "@mui/material";
import { useMemo, useState, type ReactNode } from "react";
import { valueAt, withWave, type Study } from "../../engine/api/shared.ts";
import { FieldGrid } from "../design/field-grid.tsx";
import { useForm, useStudyForm } from "../design/form-context.ts";
import { within } from "../design/timeline-editor.tsx";
import type { Results, Status } from "../study/results.ts";
import { RunPicker, useRunChoice } from "../study/run-picker.tsx";
import { Heading } from "../widgets/layout.tsx";
import { studyOfArm, useMomentInput } from "./inputs.tsx";

export const QUESTIONNAIRE = "systems.survey.questionnaires.0";

const parts = (study: Study) => {
  const { who, share } = study.timeline[0]!;
  return { questionnaire: valueAt(study, QUESTIONNAIRE) as Record<string, unknown>, who, share };
};

/** A run, a moment, an audience and a questionnaire, edited and checked as a wave of that run's study. */
export function useSampleForm(
  status: Status,
  results: Results,
  questionnaire: object,
  mind: Study["mind"]["kind"],
) {
  const choice = useRunChoice(status);
  const run = choice.run!;
  const asOf = useMomentInput();
  const [edited, setEdited] = useState({
    questionnaire: questionnaire as Record<string, unknown>,
    who: { agents: [], where: [] } as Study["timeline"][number]["who"],
    share: 1,
  });
  const { study: whole } = results;
  const study = useMemo(() => {
    const ofArm = studyOfArm({ study: whole }, run.arm);
    return withWave(
      { ...ofArm, mind: { ...ofArm.mind, kind: mind, model: "any" } },
      edited.questionnaire,
      edited,
    );
  }, [whole, run.arm, edited, mind]);
  const { form } = useStudyForm(study, (edit) => setEdited(parts(edit(study))));
  return {
    form,
    request: { run: run.id, time: asOf.time, ...edited },
    isReady: asOf.isValid && form?.checked?.issues.length === 0,
    pickers: (
      <>
        <RunPicker {...choice} run={run} results={results} />
        {asOf.input}
      </>
    ),
  };
}

export function Pickers({ children }: { children: ReactNode }) {
  return <Box sx={{ display: "flex", flexWrap: "wrap", gap: 1, alignItems: "start" }}>{children}</Box>;
}

export function AudienceFields() {
  const { study, declared } = useForm();
  const { id, action } = study.timeline[0]!;
  const { fields } = declared.interventions.find((kind) => kind.action === action)!;
  return (
    <>
      <Heading level="h3" title="Whom to ask" subtitle="Everyone, unless narrowed here." />
      <FieldGrid
        fields={within(
          id,
          fields.filter(({ path }) => /^(who|share)\b/.test(path)),
        )}
      />
    </>
  );
}
