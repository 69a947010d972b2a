import { Button } from "@mui/material";
import { useState } from "react";
import { moment } from "../app/format.ts";
import { isCrowd, runName } from "../study/results.ts";
import { begunRuns } from "../study/run-picker.tsx";
import type { SystemTabProps } from "../systems/views.ts";
import { Row, Section, Waiting } from "../widgets/layout.tsx";
import { Select } from "../widgets/select.tsx";
import { Comparison } from "./comparison.tsx";
import { ComparisonDialog, GroupDialog } from "./interview-dialogs.tsx";
import { OpenAnswers } from "./open-answers.tsx";
import { DeleteRound, ExportAnswers, RoundProgress, useFieldwork } from "./rounds.tsx";
import { SingleInterviews } from "./single-interviews.tsx";

const DIALOGS = { group: GroupDialog, comparison: ComparisonDialog };

export function InterviewsTab({ status, results, onChoose }: SystemTabProps) {
  const { data: fieldwork, error } = useFieldwork(status.id);
  const [dialog, setDialog] = useState<keyof typeof DIALOGS>();
  const [picked, setPicked] = useState<number>();
  const [pickedQuestion, setQuestion] = useState<string>();
  if (!fieldwork || error) return <Waiting error={error} />;

  const rounds = [...fieldwork.interviews, ...fieldwork.comparisons].sort((a, b) => b.id - a.id);
  const titleOf = ({ id, order }: (typeof rounds)[number]) =>
    `Round ${id} · ${order.kind === "interview" ? `A group in ${runName(status, results, order.run)}` : `Agent ${order.agent} across the arms`} · ${moment(order.time)}`;
  const shown = rounds.find(({ id }) => id === picked) ?? rounds[0];
  const isGroup = shown?.order.kind === "interview";
  const question =
    shown && (shown.order.questions.find((each) => each === pickedQuestion) ?? shown.order.questions[0]!);
  const Dialog = dialog && DIALOGS[dialog];
  const hasBegun = begunRuns(status).length > 0;
  const actions = (
    <>
      {results.arms.length > 1 && (
        <Button variant="outlined" disabled={!hasBegun} onClick={() => setDialog("comparison")}>
          Compare the arms
        </Button>
      )}
      {!isCrowd(results) && (
        <Button variant="contained" disabled={!hasBegun} onClick={() => setDialog("group")}>
          Interview a group
        </Button>
      )}
    </>
  );
  return (
    <>
      <Section
        title="Interviews"
        subtitle={
          shown
            ? `Accounts after the fact, written by ${shown.mind}. The decisions were made by ${[...new Set(results.arms.map(({ mind }) => mind))].join(" or ")}.`
            : `Put the same questions to ${isCrowd(results) ? "" : "a group, or to "}one agent in every arm. To talk to a single agent, open them under Agents.`
        }
        actions={actions}
      >
        {shown && (
          <Row wrap>
            <Select
              label="Round"
              value={String(shown.id)}
              options={rounds.map((round) => [String(round.id), titleOf(round)])}
              onChange={(id) => setPicked(Number(id))}
              sx={{ flex: "1 1 240px", minWidth: 0 }}
            />
            {isGroup && (
              <Select
                label="Question"
                value={question!}
                options={shown.order.questions.map((each) => [each, each])}
                onChange={setQuestion}
                sx={{ flex: "1 1 240px", minWidth: 0 }}
              />
            )}
            <ExportAnswers
              study={status.id}
              source={`round:${shown.id}`}
              label={isGroup ? undefined : "Export shown answers"}
            />
            <DeleteRound round={shown.id} />
          </Row>
        )}
        {shown && <RoundProgress round={shown} />}
      </Section>
      {isGroup && (
        <OpenAnswers
          results={results}
          fieldwork={fieldwork}
          question={{ source: `round:${shown.id}`, key: question! }}
          title={question!}
          version={shown.answers}
          onChoose={onChoose}
        />
      )}
      {shown && !isGroup && (
        <Comparison key={shown.id} results={results} round={shown} ranks={fieldwork.ranks} />
      )}
      <SingleInterviews status={status} results={results} onChoose={onChoose} />
      {Dialog && (
        <Dialog
          status={status}
          results={results}
          onClose={() => setDialog(undefined)}
          onStart={(round) => {
            setPicked(round);
            setDialog(undefined);
          }}
        />
      )}
    </>
  );
}
