import AddIcon from "@mui/icons-material/Add";
import { Button, Typography } from "@mui/material";
import { useAction, useEngine } from "../api/queries.ts";
import { onModel, useOpenDraft } from "../design/draft.ts";
import { useModels } from "../models/model-chooser.tsx";
import { Page, Waiting } from "../widgets/layout.tsx";
import { DraftList } from "./draft-list.tsx";
import { OpenBundle, OpenStudyFile } from "./open-buttons.tsx";
import { Recordings } from "./recordings.tsx";
import { StudyList } from "./study-list.tsx";
import { TemplateGallery } from "./template-gallery.tsx";
import { WelcomePage } from "./welcome-page.tsx";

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

export function HomePage() {
  const models = useModels();
  const templates = useEngine("templates", {});
  const studies = useEngine("studies", {});
  if (!models.data || !templates.data || !studies.data)
    return <Waiting error={models.error ?? templates.error ?? studies.error} />;
  if (!models.data.hasChosen && studies.data.length === 0) return <WelcomePage templates={templates.data} />;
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
      <TemplateGallery templates={templates.data} model={models.data.preferred} />
      <Recordings />
    </Page>
  );
}
