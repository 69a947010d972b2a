import { Alert, Box, Stack } from "@mui/material";
import { Navigate } from "react-router";
import { isIgnored, type Study } from "../../engine/api/shared.ts";
import { HOUR, moment } from "../app/format.ts";
import { Page, Section, Waiting } from "../widgets/layout.tsx";
import { ArmsEditor } from "./arms-editor.tsx";
import { Contents } from "./contents.tsx";
import { changeDraft, openDraftId, useDraft } from "./draft.ts";
import { byGroup, FieldGrid, mindsIn } from "./field-grid.tsx";
import { FormContext, useStudyForm } from "./form-context.ts";
import { FreezeSection } from "./freeze-section.tsx";
import { GuideEditor } from "./guide-editor.tsx";
import { GuideButton } from "./guide.tsx";
import { HeldOutColumns } from "./held-out.tsx";
import { LaunchPanel } from "./launch-panel.tsx";
import { OutcomesEditor } from "./outcomes-editor.tsx";
import { PilotSection } from "./pilot-section.tsx";
import { SamplePanel } from "./sample-panel.tsx";
import { SystemsEditor } from "./systems-editor.tsx";
import { TimelineEditor } from "./timeline-editor.tsx";

/** What most studies change comes first, and the budget last. The other general settings follow the systems. */
const LEADING_SETTINGS = ["title", "mind", "population"];
/** A branch takes the rest from its parent. */
const OPEN_IN_A_BRANCH = ["title", "description", "replicates", "salt", "pauseAtHour", "mind", "budget"];

const topOf = (path: string) => path.split(".")[0]!;

function StudyForm({ study }: { study: Study }) {
  const { form, error } = useStudyForm(study, changeDraft);
  if (!form) return <Waiting error={error} />;

  const { branch } = study;
  const general = form.declared.general.filter(
    ({ path, readBy }) =>
      (!branch || OPEN_IN_A_BRANCH.includes(topOf(path))) &&
      (readBy !== "mixture" || mindsIn(study).includes(readBy)),
  );
  const isWrong = (top: string) => form.checked?.issues.some(({ path }) => topOf(path) === top);
  const groups = byGroup(general).filter(({ fields }) =>
    fields.some((field) => !isIgnored(field, study) || isWrong(topOf(field.path))),
  );
  // A compact system runs alone and with no timeline. What is still on beside it stays, so that it can be switched off.
  const isAlone = form.declared.systems.some(({ id, isCompact }) => isCompact && id in study.systems);
  const hasTimeline = !isAlone || study.timeline.length > 0;
  const sections = groups.map(({ title, description, fields }) => ({
    title: title || "Study",
    top: topOf(fields[0]!.path),
    element: (
      <Section key={title} title={title || "Study"} subtitle={description}>
        <FieldGrid fields={fields} />
        {title === "People" && <SamplePanel />}
        {title === "People" && <HeldOutColumns />}
      </Section>
    ),
  }));
  const leading = LEADING_SETTINGS.flatMap((wanted) => sections.filter(({ top }) => top === wanted));
  const budget = sections.find(({ top }) => top === "budget")!;
  const following = sections.filter((section) => !leading.includes(section) && section !== budget);
  const systems = form.declared.systems.filter(({ id }) =>
    isAlone ? !branch && id in study.systems : !branch || id === "survey",
  );
  const titles = [...leading, ...systems, ...following].map(({ title }) => title);
  return (
    <FormContext value={form}>
      <Page title={branch ? "Set up a branch" : "Set up a study"} actions={<GuideButton study={study} />}>
        <Box
          sx={{ display: "grid", gridTemplateColumns: "minmax(0, 1fr) 290px", gap: 2, alignItems: "start" }}
        >
          {/* It comes first for the keyboard, which would otherwise have the whole form to cross. */}
          <Stack
            spacing={2}
            sx={{ order: 1, position: "sticky", top: 16, maxHeight: "calc(100vh - 32px)", overflowY: "auto" }}
          >
            <LaunchPanel />
            <Contents
              titles={[
                ...titles,
                ...(hasTimeline ? ["Timeline"] : []),
                "Arms",
                "Outcomes",
                "Pilot",
                budget.title,
                "Frozen design",
                "About this study",
              ]}
            />
          </Stack>
          <Stack spacing={2}>
            {branch && (
              <Alert severity="info">
                Every run shares the past of {branch.run} up to {moment(branch.atHour * HOUR)}, and each
                replicate has other luck from there.{" "}
                {isAlone
                  ? "A crowd takes no interventions and has given all its answers, so its futures differ only in luck."
                  : "What you add to the timeline is switched off in the first arm. Arms can also change the mind."}
              </Alert>
            )}
            {leading.map(({ element }) => element)}
            <SystemsEditor systems={systems} />
            {following.map(({ element }) => element)}
            {hasTimeline && <TimelineEditor />}
            <ArmsEditor />
            <OutcomesEditor />
            <PilotSection />
            {budget.element}
            <FreezeSection />
            <GuideEditor />
          </Stack>
        </Box>
      </Page>
    </FormContext>
  );
}

export function DesignPage() {
  const draft = useDraft();
  return draft === null ? <Navigate to="/" replace /> : <StudyForm key={openDraftId()} study={draft} />;
}
