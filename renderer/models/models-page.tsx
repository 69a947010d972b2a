import { Button } from "@mui/material";
import { useAction } from "../api/queries.ts";
import { Page, Section } from "../widgets/layout.tsx";
import { DeviceSummary, EmbedderChooser, ModelChooser, ServerChooser, useModels } from "./model-chooser.tsx";

const WIDTH = 920;

function RulesChoice() {
  const prefer = useAction("preferModel");
  return (
    <Section
      title="No download"
      subtitle="Simple stated rules can make the decisions. Studies take seconds, but agents write nothing, and interviews need a model."
      actions={
        <Button variant="contained" onClick={() => prefer.mutate({ reference: null })}>
          Use rules for new studies
        </Button>
      }
    />
  );
}

export function ModelsPage() {
  const { preferred, models = [] } = useModels().data ?? {};
  const hasServer = models.some(({ hosts }) => hosts !== undefined);
  return (
    <Page
      title="Models"
      subtitle="A model makes the agents' decisions, writes their messages and answers interviews. Check one before you trust its results."
      maxWidth={WIDTH}
    >
      <DeviceSummary />
      {hasServer && <ServerChooser />}
      <ModelChooser />
      {!hasServer && <ServerChooser />}
      <EmbedderChooser />
      {preferred && <RulesChoice />}
    </Page>
  );
}
