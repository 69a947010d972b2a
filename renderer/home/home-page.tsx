import AddIcon from "@mui/icons-material/Add";
import { Button, Card, Stack, Typography } from "@mui/material";
import type { Study } from "../../engine/api/shared.ts";
import { useAction, useEngine } from "../api/queries.ts";
import { plural, span } from "../app/format.ts";
import { onModel, useOpenDraft } from "../design/draft.ts";
import { useModels } from "../models/model-chooser.tsx";
import { WelcomePage } from "../models/models-page.tsx";
import { Columns, Hint, Page, Row, Waiting } from "../widgets/layout.tsx";
import { DraftList } from "./draft-list.tsx";
import { OpenBundle, OpenStudyFile } from "./open-buttons.tsx";
import { StudyList } from "./study-list.tsx";

function BlankStudy({ model }: { model: string | null }) {
  const openDraft = useOpenDraft();
  const blank = useAction("blankStudy");
  const start = () => blank.mutate({}, { onSuccess: (study) => openDraft(onModel(study, model)) });
  return (
    <Button variant="contained" startIcon={<AddIcon />} onClick={start}>
      Start from blank
    </Button>
  );
}

function TemplateCard({
  study,
  model,
  modelKind,
}: {
  study: Study;
  model: string | null;
  modelKind: string;
}) {
  const openDraft = useOpenDraft();
  const setUp = () => openDraft(onModel(study, model, modelKind));
  return (
    <Card component="section" aria-label={study.title} sx={{ p: 2.5 }}>
      <Stack spacing={1.25}>
        <Typography variant="h3">{study.title}</Typography>
        <Typography variant="body2">{study.description}</Typography>
        <Row>
          <Button variant="contained" onClick={setUp}>
            Set up
          </Button>
          <Hint>
            {plural(study.population.agents, "agent")} · {plural(study.arms.length, "arm")} ·{" "}
            {span(study.durationDays)}
          </Hint>
        </Row>
      </Stack>
    </Card>
  );
}

export function HomePage() {
  const models = useModels();
  const templates = useEngine("templates", {});
  const studies = useEngine("studies", {});
  if (!models.data || !templates.data || !studies.data)
    return <Waiting error={models.error ?? templates.error ?? studies.error} />;
  if (!models.data.hasChosen && studies.data.length === 0) return <WelcomePage actions={<OpenBundle />} />;
  return (
    <Page
      title="Studies"
      actions={
        <>
          <OpenBundle />
          <OpenStudyFile />
          <BlankStudy model={models.data.preferred} />
        </>
      }
    >
      <StudyList />
      <DraftList />
      <Typography variant="h2">Start from a template</Typography>
      <Columns minWidth={440}>
        {templates.data.map(({ id, study, modelKind }) => (
          <TemplateCard key={id} study={study} modelKind={modelKind} model={models.data.preferred} />
        ))}
      </Columns>
    </Page>
  );
}
