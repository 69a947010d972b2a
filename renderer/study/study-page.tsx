import DownloadIcon from "@mui/icons-material/Download";
import { Alert, Button, Tab, Tabs } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { Suspense, useState } from "react";
import { useParams } from "react-router";
import { AgentPanel } from "../agent/agent-panel.tsx";
import { exportStudy } from "../api/files.ts";
import { useEngine } from "../api/queries.ts";
import { HOUR, percent, plural } from "../app/format.ts";
import { createStore } from "../app/store.ts";
import { useOpenDraft } from "../design/draft.ts";
import { Guide } from "../design/guide.tsx";
import { InterviewsTab } from "../fieldwork/interviews-tab.tsx";
import { SurveysTab } from "../fieldwork/surveys-tab.tsx";
import { SYSTEM_VIEWS, type StudyTab } from "../systems/views.ts";
import { Page, Row, Waiting } from "../widgets/layout.tsx";
import { AgentsTab } from "./agents-tab.tsx";
import { HandLog } from "./by-hand.tsx";
import { Dashboard } from "./dashboard.tsx";
import { ProgressCard, RunControls } from "./progress-card.tsx";
import type { AgentChoice, Status } from "./results.ts";
import { RunsTab } from "./runs-tab.tsx";
import { isLive, StatusChip } from "./status-chip.tsx";

/** A map opens on the morning, since at midnight nobody moves. */
const FIRST_MOMENT = 8 * HOUR;
const STATUS_POLL_MILLISECONDS = 700;
/** Drawing takes processor time from the model, so the charts follow a live study at this pace. */
const REFRESH_MILLISECONDS = 3000;

const COMMON_TABS: StudyTab[] = [
  { title: "Agents", View: AgentsTab },
  { title: "Surveys", View: SurveysTab },
  { title: "Interviews", View: InterviewsTab },
];

/** Changes when the views of a study should be read again. */
function versionOf(status: Status, readAt: number): string {
  return `${status.status} ${isLive(status) ? Math.floor(readAt / REFRESH_MILLISECONDS) : ""}`;
}

function StudyScreen({ study }: { study: string }) {
  const live = useEngine(
    "status",
    { study },
    { poll: (status) => isLive(status) && STATUS_POLL_MILLISECONDS },
  );
  const status = live.data;
  const [tab, setTab] = useState("results");
  const [withTouched, setWithTouched] = useState(false);
  const version = status && versionOf(status, live.dataUpdatedAt);
  const { data: results, error } = useEngine(
    "results",
    { study, withTouched },
    {
      version: tab === "results" || tab === "runs" ? version : status?.status,
      enabled: status !== undefined,
    },
  );
  const [clock] = useState(() => createStore(FIRST_MOMENT));
  const [chosen, setChosen] = useState<AgentChoice | null>(null);
  const openDraft = useOpenDraft();
  const exporting = useMutation({ mutationFn: () => exportStudy(study) });
  if (!status || !results) return <Waiting error={live.error ?? error} />;

  const systems = new Set(results.arms.flatMap((arm) => Object.keys(arm.systems)));
  const tabs = [...new Set([...systems].flatMap((id) => SYSTEM_VIEWS[id]?.studyTabs ?? [])), ...COMMON_TABS];
  const { View, hasClock = false } = tabs.find(({ title }) => title === tab) ?? {};
  const chosenRun = status.runs.find(({ id }) => id === chosen?.run);
  const chosenArm = results.arms.findIndex(({ id }) => id === chosenRun?.arm);
  const isUnfinished = !["done", "cancelled"].includes(status.status);
  // A map needs the room, so it shows progress in the heading unless something is wrong.
  const isCompact = isUnfinished && hasClock && status.cause === null;
  const actions = (
    <>
      {isCompact && <RunControls status={status} results={results} />}
      <Button onClick={() => openDraft(results.study)}>Edit a copy</Button>
      <Button
        variant="outlined"
        startIcon={<DownloadIcon />}
        disabled={!status.runs.some((run) => run.status === "done")}
        loading={exporting.isPending}
        onClick={() => exporting.mutate()}
      >
        Export CSVs
      </Button>
    </>
  );
  return (
    <>
      <Page
        title={status.title}
        subtitle={
          <Row>
            <StatusChip status={status.status} />
            {study}
            {isCompact && ` · ${percent(status.share)} done`}
          </Row>
        }
        actions={actions}
        fillsWindow={hasClock}
      >
        {isUnfinished && !isCompact && <ProgressCard status={status} results={results} />}
        {isUnfinished && tab === "results" && !isLive(status) && (
          <HandLog status={status} results={results} />
        )}
        <Tabs
          value={tab}
          variant="scrollable"
          onChange={(_, next: typeof tab) => setTab(next)}
          sx={{ borderBottom: 1, borderColor: "divider", flexShrink: 0 }}
        >
          <Tab value="results" label="Results" />
          {tabs.map(({ title }) => (
            <Tab key={title} value={title} label={title} />
          ))}
          <Tab value="runs" label="Runs" />
        </Tabs>
        {tab === "results" && (
          <>
            {results.touchedRuns > 0 && (
              <Alert
                severity="warning"
                action={
                  <Button color="inherit" size="small" onClick={() => setWithTouched(!withTouched)}>
                    {withTouched ? "Leave them out" : "Include them"}
                  </Button>
                }
              >
                You intervened by hand in {plural(results.touchedRuns, "run")}. Such runs are{" "}
                {withTouched
                  ? "included in these charts and effects, though not in the exported effects"
                  : "left out of the charts and effects"}
                .
              </Alert>
            )}
            <Dashboard results={results} />
            <Guide guide={results.study.guide} description={results.study.description} />
          </>
        )}
        {View && (
          <Suspense fallback={<Waiting error={null} />}>
            <View
              status={status}
              results={results}
              clock={clock}
              version={version}
              chosen={chosen}
              onChoose={setChosen}
            />
          </Suspense>
        )}
        {tab === "runs" && <RunsTab status={status} results={results} />}
      </Page>
      {chosen && chosenRun && (
        <AgentPanel
          choice={chosen}
          arm={{ index: chosenArm, title: results.arms[chosenArm]!.title, replicate: chosenRun.replicate }}
          version={version}
          clock={hasClock ? clock : undefined}
          onChoose={setChosen}
        />
      )}
    </>
  );
}

export function StudyPage() {
  const study = useParams().study!;
  return <StudyScreen key={study} study={study} />;
}
