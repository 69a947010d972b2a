import AddIcon from "@mui/icons-material/Add";
import FolderOpenIcon from "@mui/icons-material/FolderOpen";
import { Button, Typography } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { PopulaceError, type Study } from "../../engine/api/shared.ts";
import { call } from "../api/connection.ts";
import { useAction, useEngine } from "../api/queries.ts";
import { base64Of } from "../api/upload.ts";
import { useOpenDraft } from "../design/draft.ts";
import { useModels } from "../models/model-chooser.tsx";
import { FileButton } from "../widgets/file-button.tsx";
import { Page, Waiting } from "../widgets/layout.tsx";
import { DraftList } from "./draft-list.tsx";
import { OpenBundle } from "./open-bundle.tsx";
import { StudyList } from "./study-list.tsx";
import { onModel, TemplateGallery } from "./template-gallery.tsx";
import { WelcomePage } from "./welcome-page.tsx";

/** Above the engine's own limit, which gives the precise message, and below what a channel can carry. */
const LARGEST_UPLOAD_BYTES = 10_000_000;

async function readStudyFile(file: File): Promise<Study> {
  if (file.size > LARGEST_UPLOAD_BYTES)
    throw new PopulaceError("broken-study-file", `${file.name} is too large to be a study file.`);
  return call("readStudyFile", { name: file.name, base64: await base64Of(file) });
}

function OpenStudyFile() {
  const openDraft = useOpenDraft();
  const read = useMutation({ mutationFn: readStudyFile, onSuccess: (study) => openDraft(study) });
  return (
    <FileButton
      label="Open a study file"
      accept=".json"
      startIcon={<FolderOpenIcon />}
      onChoose={read.mutate}
    />
  );
}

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
    </Page>
  );
}
