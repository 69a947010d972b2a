import { Box, Button, Chip, Typography } from "@mui/material";
import { useState } from "react";
import { DrawnOn } from "../agent/drawn-on.tsx";
import { useAction, useEngine } from "../api/queries.ts";
import { count, moment, percent, plural } from "../app/format.ts";
import type { AgentChoice, Results } from "../study/results.ts";
import { FormDialog } from "../widgets/form-dialog.tsx";
import { Hint, Row, Section, Waiting } from "../widgets/layout.tsx";
import { NameLink } from "../widgets/name-link.tsx";
import { usePages } from "../widgets/pages.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";
import { useLinesInput } from "./inputs.tsx";
import { useModelInput } from "./interview-dialogs.tsx";
import { ExportAnswers, RoundProgress, type Fieldwork } from "./rounds.tsx";
import { Pickers } from "./sample-form.tsx";

const PAGE_SIZE = 20;

interface Props {
  results: Results;
  fieldwork: Fieldwork;
  question: { source: string; key: string };
  title: string;
  version: unknown;
  onChoose: (choice: AgentChoice) => void;
}

function CodingDialog({
  results,
  question,
  earlier,
  onClose,
}: Pick<Props, "results" | "question"> & { earlier: string[]; onClose: () => void }) {
  const themes = useLinesInput("Themes", "One to a line. “None of these” is added.", earlier);
  const { model, input, offer } = useModelInput(results, "Coded by", "Coding");
  const start = useAction("startCoding", { showsItsError: true });
  return (
    <FormDialog
      title="Code the answers into themes"
      explanation="The model gives each answer the one theme that it finds likeliest. The codes are model-labelled, so read a sample before relying on them."
      action="Code the answers"
      isReady={model !== undefined && themes.lines.length > 0}
      state={start}
      onSubmit={() =>
        start.mutate(
          { study: results.id, ...question, themes: themes.lines, model: model! },
          { onSuccess: onClose },
        )
      }
      onClose={onClose}
    >
      {offer}
      <Pickers>{input}</Pickers>
      {themes.input}
    </FormDialog>
  );
}

/** The written answers to one question, with their themes under the latest coding. */
export function OpenAnswers({ results, fieldwork, question, title, version, onChoose }: Props) {
  const [isCoding, setCoding] = useState(false);
  const coding = fieldwork.codings.findLast(
    ({ order }) => order.source === question.source && order.key === question.key,
  );
  const { page, pager } = usePages(PAGE_SIZE, `${question.source} ${question.key}`);
  const { data, error } = useEngine(
    "openAnswers",
    { study: results.id, ...question, ...page, coding: coding?.id },
    { version: [version, coding?.answers] },
  );
  if (!data || error) return <Waiting error={error} />;

  const actions = (
    <>
      {coding && coding.answers > 0 && (
        <ExportAnswers study={results.id} source={`round:${coding.id}`} label="Export codes" />
      )}
      <Button
        size="small"
        variant="outlined"
        disabled={data.total === 0 || coding?.status === "running"}
        onClick={() => setCoding(true)}
      >
        Code into themes
      </Button>
    </>
  );
  return (
    <Section
      title={title}
      subtitle={
        data.total === 0
          ? "There are no written answers yet. Rules write none."
          : `${plural(data.total, "written answer")}.`
      }
      actions={actions}
    >
      {coding && <RoundProgress round={coding} />}
      {coding && coding.answers > 0 && (
        <PlainTable
          label="Themes"
          headings={[`Theme, model-labelled by ${coding.mind}`, "Answers", "Share"]}
          wordColumns={1}
          rows={data.counts
            .toSorted((a, b) => b.count - a.count)
            .map(({ theme, count: own }) => [
              theme ?? "The model failed",
              count(own),
              percent(own / coding.answers),
            ])}
        />
      )}
      {data.answers.map(({ run, time, agent, name, arm, text, theme, probability, memories }) => (
        <Box
          key={`${run} ${time} ${agent}`}
          role="article"
          aria-label="Answer"
          sx={{ pt: 1.5, borderTop: 1, borderColor: "divider" }}
        >
          <Row wrap>
            <Hint>
              <NameLink onClick={() => onChoose({ run, agent })}>{name}</NameLink> ·{" "}
              {results.arms.find(({ id }) => id === arm)!.title} · {moment(time)}
            </Hint>
            {theme && <Chip label={`${theme} · ${percent(probability!)} · model-labelled`} />}
          </Row>
          <Typography variant="body2" sx={{ my: 0.5, whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
            {text}
          </Typography>
          {memories && <DrawnOn memories={memories} />}
        </Box>
      ))}
      {pager(data.total)}
      {isCoding && (
        <CodingDialog
          results={results}
          question={question}
          earlier={coding?.order.themes ?? []}
          onClose={() => setCoding(false)}
        />
      )}
    </Section>
  );
}
