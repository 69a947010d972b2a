import PlayArrowIcon from "@mui/icons-material/PlayArrow";
import { Alert, Button, Divider, Link } from "@mui/material";
import { useState } from "react";
import { useNavigate } from "react-router";
import type { Issue, Study } from "../../engine/api/shared.ts";
import { saveDesign } from "../api/files.ts";
import { useAction } from "../api/queries.ts";
import { useCommands } from "../app/commands.ts";
import { agentsInWords, plural } from "../app/format.ts";
import { useQueue, VenueChoice } from "../connections/cluster/venue.tsx";
import { Departures } from "../connections/departures.tsx";
import { Row, Section } from "../widgets/layout.tsx";
import { openDraftId } from "./draft.ts";
import { titleAt, useForm } from "./form-context.ts";
import { PromptPreview } from "./prompt-preview.tsx";
import { TimeEstimate } from "./time-estimate.tsx";

const ISSUES_SHOWN = 4;

function reveal(path: string): void {
  const inputs = [...document.querySelectorAll<HTMLElement>("[data-path]")];
  const nearest = inputs.findLast(({ dataset }) => `${path}.`.startsWith(`${dataset.path}.`));
  nearest
    ?.querySelector<HTMLElement>("[role=combobox], input, textarea, button")
    ?.focus({ preventScroll: true });
  nearest?.scrollIntoView({ block: "center", behavior: "smooth" });
}

function Problem({ issue: { path, message } }: { issue: Issue }) {
  const form = useForm();
  const [, armIndex, inArm] = /^arms\.(\d+)\.overrides\.(.+)/.exec(path) ?? [];
  const title = titleAt(form, inArm ?? path);
  const arm = form.study.arms[Number(armIndex)];
  return (
    <Alert severity="error" icon={false}>
      <Link
        component="button"
        color="inherit"
        onClick={() => reveal(path)}
        sx={{ font: "inherit", fontWeight: 600, verticalAlign: "baseline" }}
      >
        {title ?? path}
        {title && arm && ` in ${arm.title || arm.id}`}
      </Link>{" "}
      {message}.
    </Alert>
  );
}

function agentsIn({ arms, population: { agents, characters } }: Study): string {
  const sizes = arms.map(
    ({ overrides }) => Number(overrides["population.agents"] ?? agents) + characters.length,
  );
  return agentsInWords(sizes);
}

export function LaunchPanel() {
  const { study, issues, checked } = useForm();
  const navigate = useNavigate();
  const start = useAction("startStudy");
  const queue = useQueue();
  const [isPreviewing, setPreviewing] = useState(false);
  const valid = issues.length === 0 ? checked?.study : null;

  const forget = useAction("deleteDraft");
  const onSuccess = (id: string) => {
    // The study now holds the design, so the list of drafts need not.
    forget.mutate({ draft: openDraftId() });
    void navigate(`/studies/${id}`);
  };
  const run = () => start.mutate({ document: study, queue }, { onSuccess });
  const save = () => void saveDesign(study);
  useCommands(valid && !start.isPending ? { run, "save-study-file": save } : {});
  const size =
    valid &&
    `${plural(valid.arms.length, "arm")} × ${plural(valid.replicates, "replicate")}, with ${agentsIn(valid)} each.`;

  return (
    <Section title="Run" subtitle={size}>
      {issues.slice(0, ISSUES_SHOWN).map((issue) => (
        <Problem key={issue.path + issue.message} issue={issue} />
      ))}
      {checked?.warnings.map((warning) => (
        <Alert key={warning} severity="warning" icon={false}>
          {warning}
        </Alert>
      ))}
      {checked && checked.deviations.length > 0 && (
        <Alert severity="warning" icon={false}>
          {plural(checked.deviations.length, "deviation")} from the frozen design.
        </Alert>
      )}
      <VenueChoice />
      {valid && <Departures document={valid} queue={queue} />}
      {valid && queue === null && <TimeEstimate study={valid} />}
      <Button
        variant="contained"
        size="large"
        startIcon={<PlayArrowIcon />}
        disabled={!valid}
        loading={start.isPending}
        onClick={run}
      >
        Run study
      </Button>
      <Divider />
      <Row wrap>
        <Button size="small" disabled={!valid} onClick={() => setPreviewing(true)}>
          Preview prompts
        </Button>
        <Button size="small" disabled={!valid} onClick={save}>
          Save as a file
        </Button>
      </Row>
      {isPreviewing && valid && <PromptPreview study={valid} onClose={() => setPreviewing(false)} />}
    </Section>
  );
}
