import { Button, Tab, Tabs } from "@mui/material";
import { Suspense, useState } from "react";
import { useParams } from "react-router";
import { AgentPanel } from "../agent/agent-panel.tsx";
import { HOUR, percent } from "../app/format.ts";
import { createStore } from "../app/store.ts";
import { DrillContext, type Point } from "../charts/drill.ts";
import { Departures } from "../connections/departures.tsx";
import { copyOf, useOpenDraft } from "../design/draft.ts";
import { GuideButton } from "../design/guide.tsx";
import { InterviewsTab } from "../fieldwork/interviews-tab.tsx";
import { SurveysTab } from "../fieldwork/surveys-tab.tsx";
import { DamageNotice } from "../storage/damage-notice.tsx";
import { MembersTab } from "../systems/crowd/members-tab.tsx";
import { SYSTEM_VIEWS, type StudyTab } from "../systems/views.ts";
import { PeopleComparisonTab } from "../trust/people-tab.tsx";
import { RobustnessTab } from "../trust/robustness-tab.tsx";
import { SubgroupsTab } from "../trust/subgroups-tab.tsx";
import { Page, Row, Waiting } from "../widgets/layout.tsx";
import { AgentsTab } from "./agents-tab.tsx";
import { BehindDialog } from "./behind-dialog.tsx";
import { BranchButton } from "./branch-button.tsx";
import { HandLog } from "./by-hand.tsx";
import { useLiveStudy } from "./live-study.ts";
import { ProgressCard, RunControls } from "./progress-card.tsx";
import { ResultsTab } from "./results-tab.tsx";
import { isCrowd, sizeInWords, type AgentChoice, type Results } from "./results.ts";
import { RunsTab } from "./runs-tab.tsx";
import { isLive, StatusChip } from "./status-chip.tsx";
import { StudyExport } from "./study-export.tsx";
import { WhoAnsweredTab } from "./who-answered-tab.tsx";
import { useWithheld, WithheldNotice } from "./withheld.tsx";

/** A map opens on the morning, since at midnight nobody moves. */
const FIRST_MOMENT = 8 * HOUR;

const COMMON_TABS: StudyTab[] = [
  { title: "Agents", View: AgentsTab },
  { title: "Surveys", View: SurveysTab },
  { title: "Interviews", View: InterviewsTab },
];

const ROBUSTNESS: StudyTab = { title: "Robustness", View: RobustnessTab };
const TESTS: StudyTab[] = [{ title: "Subgroups", View: SubgroupsTab }, ROBUSTNESS];
const COMPARISON: StudyTab = { title: "Compare with people", View: PeopleComparisonTab };

function tabsFor({ arms, hasComparisons, study }: Results): StudyTab[] {
  if (isCrowd({ arms }))
    return [
      { title: "Agents", View: MembersTab },
      ...(arms.length > 1 ? [{ title: "Interviews", View: InterviewsTab }] : []),
      ...(study.robustnessOf === undefined ? [ROBUSTNESS] : []),
    ];
  const systems = new Set(arms.flatMap((arm) => Object.keys(arm.systems)));
  return [
    ...(hasComparisons ? [COMPARISON] : []),
    ...new Set([...systems].flatMap((id) => SYSTEM_VIEWS[id]?.studyTabs ?? [])),
    ...COMMON_TABS,
    ...(study.robustnessOf === undefined ? TESTS : []),
  ];
}

function StudyScreen({ study }: { study: string }) {
  const [tab, setTab] = useState("results");
  const [withTouched, setWithTouched] = useState(false);
  const followsCharts = ["results", "answers", "runs"].includes(tab);
  const { status, results, version, error } = useLiveStudy(study, { withTouched, followsCharts });
  const [point, setPoint] = useState<Point>();
  /** The moment at which the agent's panel was last opened from a chart. */
  const [drilled, setDrilled] = useState<{ time: number; key: string }>();
  const [clock] = useState(() => createStore(FIRST_MOMENT));
  const [chosen, setChosen] = useState<AgentChoice | null>(null);
  const openDraft = useOpenDraft();
  const isWithheld = useWithheld(study) !== null;
  if (!status || !results) return <Waiting error={error} />;

  const tabs = isWithheld ? [] : tabsFor(results);
  const { View, hasClock = false } = tabs.find(({ title }) => title === tab) ?? {};
  const chosenRun = status.runs.find(({ id }) => id === chosen?.run);
  const chosenArm = results.arms.findIndex(({ id }) => id === chosenRun?.arm);
  const isUnfinished = !["done", "cancelled"].includes(status.status);
  // A map needs the room, so it shows progress in the heading unless something is wrong.
  const isCompact = isUnfinished && hasClock && status.cause === null && status.notes.length === 0;
  const actions = (
    <>
      {isCompact && <RunControls status={status} results={results} />}
      <GuideButton study={results.study} />
      {!isCompact && !isWithheld && <BranchButton status={status} results={results} />}
      <Button onClick={() => openDraft(copyOf(results.study))}>Edit a copy</Button>
      <StudyExport status={status} />
    </>
  );
  const choose = (choice: AgentChoice | null) => {
    setChosen(choice);
    if (choice === null) setDrilled(undefined);
  };
  const openBehind = (choice: AgentChoice, time: number) => {
    setPoint(undefined);
    setChosen(choice);
    setDrilled({ time, key: `${choice.run} ${choice.agent} ${time}` });
  };
  return (
    <DrillContext value={setPoint}>
      <Page
        title={status.title}
        subtitle={
          <Row>
            <StatusChip status={status.status} />
            {study}
            {isCompact && ` · ${percent(status.share)} done`}
            {!isCompact && ` · ${sizeInWords(results, status.backing, " · ")}`}
          </Row>
        }
        actions={actions}
        fillsWindow={hasClock}
      >
        <WithheldNotice study={study} />
        <DamageNotice status={status} />
        {isUnfinished && !isCompact && <ProgressCard status={status} results={results} />}
        {isCompact && !isLive(status) && <Departures document={results.study} queue={status.queue} />}
        {isUnfinished && tab === "results" && !isLive(status) && (
          <HandLog status={status} results={results} />
        )}
        <Tabs
          aria-label="Views of the study"
          value={tab}
          variant="scrollable"
          onChange={(_, next: typeof tab) => setTab(next)}
          sx={{ borderBottom: 1, borderColor: "divider", flexShrink: 0 }}
        >
          <Tab value="results" label="Results" />
          {tabs.map(({ title }) => (
            <Tab key={title} value={title} label={title} />
          ))}
          {results.arms.some(({ mixture }) => mixture) && <Tab value="answers" label="Who answered" />}
          <Tab value="runs" label="Runs" />
        </Tabs>
        {tab === "results" && <ResultsTab results={results} onInclude={setWithTouched} />}
        {View && (
          <Suspense fallback={<Waiting error={null} />}>
            <View
              status={status}
              results={results}
              clock={clock}
              version={version}
              chosen={chosen}
              onChoose={choose}
            />
          </Suspense>
        )}
        {tab === "answers" && <WhoAnsweredTab results={results} />}
        {tab === "runs" && <RunsTab status={status} results={results} />}
      </Page>
      {chosen && chosenRun && (
        <AgentPanel
          choice={chosen}
          arm={{ index: chosenArm, title: results.arms[chosenArm]!.title, replicate: chosenRun.replicate }}
          version={version}
          clock={hasClock ? clock : undefined}
          key={drilled?.key}
          decisionsAt={drilled?.time}
          onChoose={choose}
        />
      )}
      {point && (
        <BehindDialog
          results={results}
          point={point}
          onOpen={openBehind}
          onClose={() => setPoint(undefined)}
        />
      )}
    </DrillContext>
  );
}

export function StudyPage() {
  const study = useParams().study!;
  return <StudyScreen key={study} study={study} />;
}
