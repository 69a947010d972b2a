import DownloadIcon from "@mui/icons-material/Download";
import { Button, Tab, Tabs } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { Suspense, useState } from "react";
import { useParams } from "react-router";
import { AgentPanel } from "../agent/agent-panel.tsx";
import { exportStudy } from "../api/files.ts";
import { useEngine } from "../api/queries.ts";
import { HOUR, percent } from "../app/format.ts";
import { createStore } from "../app/store.ts";
import { useOpenDraft } from "../design/draft.ts";
import { Guide } from "../design/guide.tsx";
import { SYSTEM_VIEWS } from "../systems/views.ts";
import { Page, Row, Waiting } from "../widgets/layout.tsx";
import { AgentsTab } from "./agents-tab.tsx";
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
  const version = status && versionOf(status, live.dataUpdatedAt);
  const { data: results, error } = useEngine(
    "results",
    { study },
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
  const systemTabs = [...systems].flatMap((id) => SYSTEM_VIEWS[id]?.studyTab ?? []);
  const SystemTab = systemTabs.find(({ title }) => title === tab)?.View;
  const chosenRun = status.runs.find(({ id }) => id === chosen?.run);
  const chosenArm = results.arms.findIndex(({ id }) => id === chosenRun?.arm);
  const isUnfinished = !["done", "cancelled"].includes(status.status);
  // A system's tab needs the room, so it shows progress in the heading unless something is wrong.
  const isCompact = isUnfinished && SystemTab !== undefined && status.cause === null;
  const actions = (
    <>
      {isCompact && <RunControls status={status} />}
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
        fillsWindow={SystemTab !== undefined}
      >
        {isUnfinished && !isCompact && <ProgressCard status={status} />}
        <Tabs
          value={tab}
          onChange={(_, next: typeof tab) => setTab(next)}
          sx={{ borderBottom: 1, borderColor: "divider", flexShrink: 0 }}
        >
          <Tab value="results" label="Results" />
          {systemTabs.map(({ title }) => (
            <Tab key={title} value={title} label={title} />
          ))}
          <Tab value="agents" label="Agents" />
          <Tab value="runs" label="Runs" />
        </Tabs>
        {tab === "results" && (
          <>
            <Dashboard results={results} />

            <Guide guide={results.study.guide} description={results.study.description} />
          </>
        )}
        {SystemTab && (
          <Suspense fallback={<Waiting error={null} />}>
            <SystemTab status={status} results={results} clock={clock} chosen={chosen} onChoose={setChosen} />
          </Suspense>
        )}
        {tab === "agents" && (
          <AgentsTab
            status={status}
            results={results}
            chosen={chosen}
            onChoose={setChosen}
            version={version}
          />
        )}
        {tab === "runs" && <RunsTab status={status} results={results} />}
      </Page>
      {chosen && chosenRun && (
        <AgentPanel
          choice={chosen}
          arm={{ index: chosenArm, title: results.arms[chosenArm]!.title, replicate: chosenRun.replicate }}
          version={version}
          clock={SystemTab && clock}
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
