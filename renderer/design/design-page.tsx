import { Box, Stack } from "@mui/material";
import { useEffect, useState } from "react";
import { Navigate } from "react-router";
import type { Study } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { useReadyModels } from "../models/model-chooser.tsx";
import { Page, Section, Waiting } from "../widgets/layout.tsx";
import { ArmsEditor } from "./arms-editor.tsx";
import { useDraft } from "./draft.ts";
import { byGroup, FieldGrid } from "./field-grid.tsx";
import { FormContext } from "./form-context.ts";
import { Guide } from "./guide.tsx";
import { LaunchPanel } from "./launch-panel.tsx";
import { OutcomesEditor } from "./outcomes-editor.tsx";
import { SystemsEditor } from "./systems-editor.tsx";
import { TimelineEditor } from "./timeline-editor.tsx";

const TYPING_PAUSE_MILLISECONDS = 250;
/** What most studies change comes first. The other general settings follow the systems. */
const LEADING_SETTINGS = ["title", "mind", "population"];

function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_PAUSE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

function StudyForm({ study }: { study: Study }) {
  const { data: declared, error } = useEngine("declarations", {});
  const checked = useEngine("checkStudy", { document: useSettled(study) }).data;
  const models = useReadyModels();
  const inputs = useEngine("inputs", {});
  if (!declared || !inputs.data) return <Waiting error={error ?? inputs.error} />;

  const sections = byGroup(declared.general).map(({ title, description, fields }) => ({
    rank: LEADING_SETTINGS.indexOf(fields[0]!.path.split(".")[0]!),
    element: (
      <Section key={title} title={title || "Study"} subtitle={description}>
        <FieldGrid fields={fields} />
      </Section>
    ),
  }));
  const leading = sections.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank);
  return (
    <FormContext value={{ study, declared, models, inputs: inputs.data, issues: checked?.issues ?? [] }}>
      <Page title="Set up a study">
        <Box
          sx={{ display: "grid", gridTemplateColumns: "minmax(0, 1fr) 290px", gap: 2, alignItems: "start" }}
        >
          <Stack spacing={2}>
            {leading.map(({ element }) => element)}
            <SystemsEditor />
            {sections.filter(({ rank }) => rank < 0).map(({ element }) => element)}
            <TimelineEditor />
            <ArmsEditor />
            <OutcomesEditor />
            <Guide guide={study.guide} />
          </Stack>
          <Box sx={{ position: "sticky", top: 16 }}>
            <LaunchPanel checked={checked} />
          </Box>
        </Box>
      </Page>
    </FormContext>
  );
}

export function DesignPage() {
  const draft = useDraft();
  return draft === null ? <Navigate to="/" replace /> : <StudyForm study={draft} />;
}
