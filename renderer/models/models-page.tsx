import { Button } from "@mui/material";
import type { ReactNode } from "react";
import { useAction } from "../api/queries.ts";
import { Page, Section } from "../widgets/layout.tsx";
import { DeviceSummary, EmbedderChooser, ModelChooser, ServerChooser, useModels } from "./model-chooser.tsx";

const WIDTH = 920;

function RulesChoice({ label }: { label: string }) {
  const prefer = useAction("preferModel");
  return (
    <Section
      title="No download"
      subtitle="Simple stated rules can make the decisions. Studies take seconds, but agents write nothing, and interviews need a model."
      actions={
        <Button variant="contained" onClick={() => prefer.mutate({ reference: null })}>
          {label}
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
      {preferred && <RulesChoice label="Use rules for new studies" />}
    </Page>
  );
}

export function WelcomePage({ actions }: { actions: ReactNode }) {
  return (
    <Page
      title="Welcome to Populace"
      actions={actions}
      subtitle="Run experiments on a society of agents who play real survey respondents. First, choose what makes their decisions."
      maxWidth={WIDTH}
    >
      <DeviceSummary />
      <RulesChoice label="Try with rules" />
      <ModelChooser />
      <ServerChooser />
    </Page>
  );
}
