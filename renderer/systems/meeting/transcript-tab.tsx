import { Box, Pagination, PaginationItem, Stack, Typography } from "@mui/material";
import { useState } from "react";
import { csvBlob, saveFile } from "../../api/files.ts";
import { useEngine } from "../../api/queries.ts";
import { percent } from "../../app/format.ts";
import { runName } from "../../study/results.ts";
import { RunPicker, useRunChoice } from "../../study/run-picker.tsx";
import { ExportMenu } from "../../widgets/export-menu.tsx";
import { Hint, Row, Section, Waiting } from "../../widgets/layout.tsx";
import { NameLink } from "../../widgets/name-link.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";
import type { SystemTabProps } from "../views.ts";
import {
  asRows,
  asText,
  audienceOf,
  byRound,
  deedOf,
  verdictOf,
  type Remark,
  type Transcript,
} from "./minutes.ts";

interface Props {
  transcript: Transcript;
  onChoose: (agent: number) => void;
}

function Members({ transcript: { members, remarks, hasAnswers, instructions }, onChoose }: Props) {
  const spoken = remarks.filter(({ act }) => act !== "closing").length;
  const hasStakes = members.some(({ favours }) => favours !== null);
  const polls = hasAnswers
    ? ["Before any talk", ...instructions.map((_, round) => `After round ${round + 1}`)]
    : [];
  const words = ["Member", "Role", ...(hasStakes ? ["Gains from"] : []), ...polls];
  return (
    <PlainTable
      label="Members and their views"
      headings={[...words, "Share of remarks"]}
      wordColumns={words.length}
      rows={members.map((member) => [
        <NameLink key="name" onClick={() => onChoose(member.agent)}>
          {member.name}
        </NameLink>,
        member.role,
        ...(hasStakes ? [member.favours ?? "–"] : []),
        ...polls.map((_, round) => member.views[round] ?? "–"),
        percent(member.remarks / (spoken || 1)),
      ])}
    />
  );
}

function Line({ transcript, remark, onChoose }: Props & { remark: Remark }) {
  return (
    <Box
      role="article"
      aria-label="Remark"
      sx={{ typography: "body2", overflowWrap: "anywhere", maxWidth: 820 }}
    >
      <Row wrap>
        <NameLink onClick={() => onChoose(remark.agent)}>{remark.name}</NameLink>
        <Hint>
          {[remark.role, deedOf(remark), audienceOf(transcript, remark)].filter(Boolean).join(" · ")}
        </Hint>
      </Row>
      {remark.text !== "" && <div>{remark.text}</div>}
      {remark.facts.map(({ id, text }) => (
        <Box key={id} sx={{ mt: 0.5, pl: 1.5, borderLeft: 2, borderColor: "divider" }}>
          {text}
        </Box>
      ))}
    </Box>
  );
}

export function TranscriptTab({ status, results, chosen, onChoose, version }: SystemTabProps) {
  const armOf = (id: string) => results.arms.find((arm) => arm.id === id)!;
  const choice = useRunChoice(
    { runs: status.runs.filter(({ arm }) => "meeting" in armOf(arm).systems) },
    chosen?.run,
  );
  const { run } = choice;
  const [group, setGroup] = useState(0);
  const { data: transcript, error } = useEngine(
    "minutes",
    { run: run?.id ?? "", group },
    { enabled: run !== undefined, version },
  );
  if (run === undefined) return <Hint>The transcript appears when the first run has begun.</Hint>;
  if (!transcript || error) return <Waiting error={error} />;

  const open = (agent: number) => onChoose({ run: run.id, agent });
  const source = `${runName(status, results, run.id)}, group ${transcript.group}. Decisions by ${armOf(run.arm).mind}.`;
  const name = `transcript-group-${transcript.group}`;
  const exports = {
    Text: () => saveFile(`${name}.txt`, new Blob([asText(transcript, source)], { type: "text/plain" })),
    CSV: () => saveFile(`${name}.csv`, csvBlob(asRows(transcript, run.id))),
  };
  return (
    <>
      <Row wrap>
        <RunPicker {...choice} run={run} results={results} />
        <Hint>Group</Hint>
        <Pagination
          size="small"
          aria-label="Group"
          count={transcript.groups}
          page={transcript.group + 1}
          onChange={(_, page) => setGroup(page - 1)}
          renderItem={(item) => <PaginationItem {...item} page={item.page! - 1} />}
          getItemAriaLabel={(type, page) =>
            type === "page" ? `Group ${page! - 1}` : `Go to the ${type} group`
          }
        />
      </Row>
      <Section title={`Group ${transcript.group}`} subtitle={transcript.task}>
        <Typography>{verdictOf(transcript)}</Typography>
        <Members transcript={transcript} onChoose={open} />
      </Section>
      <Section title="Transcript" subtitle={source} actions={<ExportMenu items={exports} />}>
        {byRound(transcript).map(([round, remarks]) => (
          <Stack key={round} spacing={1.25}>
            <Typography variant="h3">
              Round {round}: {transcript.instructions[round - 1]}
            </Typography>
            {remarks.map((remark, index) => (
              <Line key={index} transcript={transcript} remark={remark} onChoose={open} />
            ))}
          </Stack>
        ))}
        <Hint>
          {transcript.remarks.every(({ text }) => text === "") &&
            "Rules write no words, so remarks show only their views and facts. "}
          Whoever passed their turn is not listed. The export has every group of every run.
        </Hint>
      </Section>
    </>
  );
}
