import { Box, Stack } from "@mui/material";
import { Navigate } from "react-router";
import type { Study } from "../../engine/api/shared.ts";
import { Page, Section, Waiting } from "../widgets/layout.tsx";
import { ArmsEditor } from "./arms-editor.tsx";
import { Contents } from "./contents.tsx";
import { changeDraft, useDraft } from "./draft.ts";
import { byGroup, FieldGrid } from "./field-grid.tsx";
import { FormContext, useStudyForm } from "./form-context.ts";
import { Guide } from "./guide.tsx";
import { LaunchPanel } from "./launch-panel.tsx";
import { OutcomesEditor } from "./outcomes-editor.tsx";
import { SystemsEditor } from "./systems-editor.tsx";
import { TimelineEditor } from "./timeline-editor.tsx";

/** What most studies change comes first. The other general settings follow the systems. */
const LEADING_SETTINGS = ["title", "mind", "population"];

function StudyForm({ study }: { study: Study }) {
  const { form, error } = useStudyForm(study, changeDraft);
  if (!form) return <Waiting error={error} />;

  const sections = byGroup(form.declared.general).map(({ title, description, fields }) => ({
    title: title || "Study",
    rank: LEADING_SETTINGS.indexOf(fields[0]!.path.split(".")[0]!),
    element: (
      <Section key={title} title={title || "Study"} subtitle={description}>
        <FieldGrid fields={fields} />
      </Section>
    ),
  }));
  const leading = sections.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank);
  const following = sections.filter(({ rank }) => rank < 0);
  const systems = form.declared.systems.filter(({ id }) => id in study.systems);
  const titles = [...leading, ...systems, ...following].map(({ title }) => title);
  return (
    <FormContext value={form}>
      <Page title="Set up a study">
        <Box
          sx={{ display: "grid", gridTemplateColumns: "minmax(0, 1fr) 290px", gap: 2, alignItems: "start" }}
        >
          <Stack spacing={2}>
            {leading.map(({ element }) => element)}
            <SystemsEditor />
            {following.map(({ element }) => element)}
            <TimelineEditor />
            <ArmsEditor />
            <OutcomesEditor />
            <Guide guide={study.guide} />
          </Stack>
          <Stack spacing={2} sx={{ position: "sticky", top: 16 }}>
            <LaunchPanel />
            <Contents titles={[...titles, "Timeline", "Arms", "Outcomes"]} />
          </Stack>
        </Box>
      </Page>
    </FormContext>
  );
}

export function DesignPage() {
  const draft = useDraft();
  return draft === null ? <Navigate to="/" replace /> : <StudyForm study={draft} />;
}
