import PlayArrowIcon from "@mui/icons-material/PlayArrow";
import { Button, Typography } from "@mui/material";
import { useNavigate } from "react-router";
import type { Study } from "../../engine/api/shared.ts";
import { useAction } from "../api/queries.ts";
import { DeviceSummary, ModelChooser, ServerChooser } from "../models/model-chooser.tsx";
import { Heading, Hint, Page, Row, Section } from "../widgets/layout.tsx";
import { OpenBundle } from "./open-buttons.tsx";
import { Recordings } from "./recordings.tsx";
import { inGalleryOrder, type Template } from "./template-gallery.tsx";

const WIDTH = 920;

function FirstStudy({ study }: { study: Study }) {
  const navigate = useNavigate();
  const start = useAction("startStudy");
  const prefer = useAction("preferModel");
  // The page gives way as soon as a study is listed, and a callback of `mutate` would then be dropped.
  const run = () =>
    start.mutateAsync({ document: study, queue: null }).then(
      (id) => navigate(`/studies/${id}`),
      () => undefined,
    );
  return (
    <Section title="Start here, with no download">
      <Typography>
        <b>{study.title}.</b> {study.description}
      </Typography>
      <Row wrap>
        <Button
          variant="contained"
          size="large"
          startIcon={<PlayArrowIcon />}
          loading={start.isPending}
          onClick={() => void run()}
        >
          Run this study
        </Button>
        <Button variant="outlined" size="large" onClick={() => prefer.mutate({ reference: null })}>
          See all templates to try with rules
        </Button>
      </Row>
      <Hint>
        Simple stated rules make the decisions, so a study takes seconds. For agents who read, write and can
        be interviewed, choose a language model below, now or later.
      </Hint>
    </Section>
  );
}

export function WelcomePage({ templates }: { templates: Template[] }) {
  return (
    <Page
      title="Welcome to Populace"
      subtitle="Run experiments on a society of agents who play real survey respondents."
      actions={<OpenBundle />}
      maxWidth={WIDTH}
    >
      <FirstStudy study={inGalleryOrder(templates)[0]!.study} />
      <Recordings />
      <Heading level="h2" title="Or let a language model decide" />
      <DeviceSummary isBrief />
      <ModelChooser />
      <ServerChooser />
    </Page>
  );
}
