import AddIcon from "@mui/icons-material/Add";
import { Button } from "@mui/material";
import { useState } from "react";
import { moment } from "../app/format.ts";
import { runName } from "../study/results.ts";
import { begunRuns } from "../study/run-picker.tsx";
import type { SystemTabProps } from "../systems/views.ts";
import { Row, Section, Waiting } from "../widgets/layout.tsx";
import { Select } from "../widgets/select.tsx";
import { audienceInWords } from "./audience.ts";
import { ClosedAnswers } from "./closed-answers.tsx";
import { OpenAnswers } from "./open-answers.tsx";
import { DeleteRound, ExportAnswers, RoundProgress, useFieldwork } from "./rounds.tsx";
import { SurveyDialog } from "./survey-dialog.tsx";

export function SurveysTab({ status, results, onChoose, version }: SystemTabProps) {
  const { data: fieldwork, error } = useFieldwork(status.id);
  const [isFielding, setFielding] = useState(false);
  const [picked, setPicked] = useState<string>();
  const [key, setKey] = useState<string>();
  if (!fieldwork || error) return <Waiting error={error} />;

  const sources = [
    ...fieldwork.waves.map((wave) => ({
      ...wave,
      round: undefined,
      audience: wave.entry,
      title: `${wave.title} · on the timeline as ${wave.source}`,
    })),
    ...fieldwork.surveys.map((round) => {
      const { questionnaire, run, time } = round.order;
      return {
        ...round,
        round,
        audience: round.order,
        title: `Round ${round.id} · ${questionnaire.title} · ${runName(status, results, run)} · ${moment(time)}`,
      };
    }),
  ];
  const shown = sources.find(({ source }) => source === picked) ?? sources[0];
  const ask = shown && (shown.asks.find((each) => each.key === key) ?? shown.asks[0]!);
  const readAt = shown?.round?.answers ?? version;
  const add = (
    <Button
      variant="contained"
      startIcon={<AddIcon />}
      disabled={begunRuns(status).length === 0}
      onClick={() => setFielding(true)}
    >
      Field a survey
    </Button>
  );
  return (
    <>
      <Section
        title="Surveys"
        subtitle={
          shown
            ? `Asked of ${audienceInWords(shown.audience)}.`
            : "None yet. Put a questionnaire to any group of agents, as of any moment of a run."
        }
        actions={add}
      >
        {shown && (
          <Row wrap>
            <Select
              label="Survey"
              value={shown.source}
              options={sources.map(({ source, title }) => [source, title])}
              onChange={setPicked}
              sx={{ flex: "1 1 240px", minWidth: 0 }}
            />
            <Select
              label="Question"
              value={ask!.key}
              options={shown.asks.map((each) => [each.key, each.title])}
              onChange={setKey}
              sx={{ flex: "1 1 240px", minWidth: 0 }}
            />
            <ExportAnswers study={status.id} source={shown.source} />
            {shown.round && <DeleteRound round={shown.round.id} />}
          </Row>
        )}
        {shown?.round && <RoundProgress round={shown.round} />}
      </Section>
      {ask?.type === "text" && (
        <OpenAnswers
          results={results}
          fieldwork={fieldwork}
          question={{ source: shown!.source, key: ask.key }}
          title={ask.title}
          version={readAt}
          onChoose={onChoose}
        />
      )}
      {ask && ask.type !== "text" && (
        <ClosedAnswers
          key={shown.source}
          results={results}
          source={shown.source}
          ask={ask}
          others={shown.asks.filter((each) => each !== ask)}
          mind={shown.round?.mind}
          version={readAt}
        />
      )}
      {isFielding && (
        <SurveyDialog
          status={status}
          results={results}
          fieldwork={fieldwork}
          onClose={() => setFielding(false)}
          onStart={(round) => {
            setPicked(`round:${round}`);
            setFielding(false);
          }}
        />
      )}
    </>
  );
}
